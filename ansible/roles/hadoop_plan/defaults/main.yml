---
# An empty folder means the host's own HLAB_HOME or HLAB_CACHE, or else the default.
hadoop_plan_home: "{{ hlab_home | default('') }}"
hadoop_plan_cache: "{{ hlab_cache | default('') }}"
hadoop_plan_settings:
  memory: "{{ hlab_memory | default('') }}"
  port_offset: "{{ hlab_port_offset | default('') }}"
  properties: "{{ hlab_properties | default({}) }}"
  users: "{{ hlab_users | default([]) }}"
  allow: "{{ hlab_allow | default([]) }}"
