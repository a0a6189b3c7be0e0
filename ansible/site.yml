---
# Installs, configures and starts Hadoop. With no inventory: the hosts of the last run, or else one
# node on this machine.
- name: Prepare the controller
  hosts: localhost
  gather_facts: false
  roles:
    - hadoop_controller

- name: Check and plan
  hosts: hlab_cluster
  gather_facts: false
  tasks:
    - name: Check and plan
      ansible.builtin.import_role:
        name: hadoop_node
        tasks_from: plan

- name: Install and configure
  hosts: hlab_cluster
  gather_facts: false
  tasks:
    - name: Install and configure
      ansible.builtin.import_role:
        name: hadoop_node
        tasks_from: apply

- name: Start the daemons
  tags: [start]
  hosts: hlab_cluster
  gather_facts: false
  roles:
    - hadoop_daemons
