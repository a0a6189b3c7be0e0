---
# The variables by which a host is found again when no inventory names it. No password is among them.
hadoop_controller_remembered:
  - ansible_connection
  - ansible_host
  - ansible_port
  - ansible_user
  - ansible_python_interpreter
  - ansible_ssh_private_key_file
  - ansible_ssh_common_args
  - ansible_ssh_extra_args
  - hlab_address
  - hlab_home
  - hlab_cache

hadoop_controller_nodes: "{{ groups.master | default([]) | union(groups.workers | default([])) | sort }}"

# An inventory's folders are the controller's own only if it is among the nodes.
hadoop_controller_self: >-
  {{ hadoop_controller_nodes | map('extract', hostvars)
     | selectattr('ansible_connection', 'defined') | selectattr('ansible_connection', '==', 'local')
     | map(attribute='inventory_hostname') | list
     or (['localhost'] if hadoop_controller_nodes in [[], ['localhost']] else []) }}
hadoop_controller_home: >-
  {{ hostvars[hadoop_controller_self[0]].hlab_home | default('') if hadoop_controller_self else '' }}
hadoop_controller_cache: >-
  {{ hostvars[hadoop_controller_self[0]].hlab_cache | default('') if hadoop_controller_self else '' }}
