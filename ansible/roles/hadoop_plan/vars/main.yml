---
# In a checkout, or else in an installed wheel.
hadoop_plan_facts_program: >-
  {{ lookup('ansible.builtin.first_found', [playbook_dir ~ '/../src/hadoop_lab/cluster/facts.py',
                                            playbook_dir ~ '/../../cluster/facts.py']) }}
hadoop_plan_input:
  hosts: "{{ hlab_run.hosts }}"
  has_inventory: "{{ hlab_run.has_inventory }}"
  values: >-
    {{ dict(ansible_play_hosts | zip(ansible_play_hosts | map('extract', hostvars, 'hadoop_plan_values'))) }}
  names: "{{ ansible_play_hosts | map('extract', hostvars, 'hadoop_plan_names') | flatten | unique }}"
  looked: >-
    {{ dict(ansible_play_hosts | zip(ansible_play_hosts | map('extract', hostvars, 'hadoop_plan_seen'))) }}
