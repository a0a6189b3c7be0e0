---
hadoop_plan_is_controller: "{{ ansible_connection | default('') == 'local' }}"
# In a checkout, or else in an installed wheel.
hadoop_plan_facts_program: >-
  {{ lookup('ansible.builtin.first_found', [playbook_dir ~ '/../src/hadoop_lab/cluster/facts.py',
                                            playbook_dir ~ '/../../cluster/facts.py']) }}
