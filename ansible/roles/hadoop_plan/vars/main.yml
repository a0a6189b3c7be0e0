---
hadoop_plan_input:
  hosts: "{{ hlab_run.hosts }}"
  has_inventory: "{{ hlab_run.has_inventory }}"
  values: >-
    {{ dict(ansible_play_hosts | zip(ansible_play_hosts | map('extract', hostvars, 'hadoop_plan_values'))) }}
  names: "{{ ansible_play_hosts | map('extract', hostvars, 'hadoop_plan_names') | flatten | unique }}"
  looked: >-
    {{ dict(ansible_play_hosts | zip(ansible_play_hosts | map('extract', hostvars, 'hadoop_plan_seen'))) }}
