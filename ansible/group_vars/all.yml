---
# What the plays and roles share. The settings for users are in inventories/.
ansible_pipelining: true

hlab_bootstrap: "{{ playbook_dir }}/../scripts/bootstrap.py"

# The controller's Python with hadoop_lab in it: hlab's own, the bootstrap's, or, when the playbook
# is inside an installed wheel, the one that runs Ansible.
hlab_python: >-
  {{ lookup('ansible.builtin.env', 'HLAB_CONTROLLER_PYTHON')
     or hostvars.localhost.hadoop_controller_bootstrapped.stdout_lines[0]
        | default(ansible_playbook_python) }}
hlab_controller: ["{{ hlab_python }}", -P, -m, hadoop_lab.cluster.forms.controller]
hlab_is_controller: "{{ ansible_connection | default('') == 'local' }}"

# The hosts of this run, and what hlab has decided for them.
hlab_run: "{{ hostvars.localhost.hadoop_controller_run }}"
hlab_decided: "{{ hostvars.localhost.hadoop_plan_decided }}"
hlab_is_planned: "{{ hostvars.localhost.hadoop_plan_decided is defined }}"
hlab_plan: "{{ hlab_decided.plans[inventory_hostname] }}"

hlab_node_home: >-
  {{ hadoop_plan_seen.facts.home | default(hlab_run.homes[inventory_hostname] | default("")) }}
hlab_node_step:
  - env
  - "PYTHONPATH={{ hlab_node_home }}/kit"
  - "{{ hlab_node_home }}/runtime/bin/python"
  - -sPm
  - hadoop_lab.cluster.node
  - "--check={{ ansible_check_mode }}"
  - "{{ hlab_node_home }}"

# A check cannot ask a node that the real run has yet to lay out.
hlab_node_is_ready: >-
  {{ hlab_is_planned
     and not (ansible_check_mode and (hlab_plan.pending.plan or hlab_plan.pending.node_files | length > 0
                                      or hlab_decided.install | length > 0)) }}
