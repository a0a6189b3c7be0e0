---
# What the plays and roles share. The settings for users are in inventories/localhost.yml.
ansible_pipelining: true

hlab_bootstrap: "{{ playbook_dir }}/../scripts/bootstrap.py"

# The controller's Python with hadoop_lab in it: hlab's own, the bootstrap's, or, when the playbook
# is inside an installed wheel, the one that runs Ansible.
hlab_python: >-
  {{ lookup('ansible.builtin.env', 'HLAB_CONTROLLER_PYTHON')
     or hostvars.localhost.hlab_bootstrapped.stdout_lines[0] | default(ansible_playbook_python) }}
hlab_controller: ["{{ hlab_python }}", -P, -m, hadoop_lab.cluster.controller]

hlab_plan: "{{ (hadoop_plan_made.stdout | from_json)[inventory_hostname] }}"
hlab_node_step:
  - env
  - "PYTHONPATH={{ hlab_plan.paths.kit }}"
  - "{{ hlab_plan.paths.runtime }}/bin/python"
  - -sPm
  - hadoop_lab.cluster.node
  - "--check={{ ansible_check_mode }}"
  - "{{ hlab_plan.home }}"

# A check cannot ask a node that the real run has yet to lay out.
hlab_node_is_ready: >-
  {{ hadoop_node_planned is defined and not (ansible_check_mode and hadoop_node_is_changing) }}
