---
# Stops every process of the cluster and keeps its data. No inventory is needed.
- name: Prepare the controller
  hosts: localhost
  gather_facts: false
  roles:
    - hadoop_controller

- name: Stop the daemons
  hosts: hlab_cluster
  gather_facts: false
  roles:
    - role: hadoop_daemons
      hadoop_daemons_state: stopped
