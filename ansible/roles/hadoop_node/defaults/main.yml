---
# meta/argument_specs.yml describes them. An empty value leaves the choice to the kit.
hlab_home: ""
hlab_cache: ""
hlab_address: ""
hlab_memory: ""
hlab_port_offset: ""
hlab_properties: {}
hlab_users: []
hlab_allow: []
hlab_with: []
hlab_hadoop: ""
hlab_ha: ""
