---
# Stops every process of the cluster and keeps its data. No inventory is needed.
- name: Prepare the controller
  hosts: localhost
  gather_facts: false
  roles:
    - hadoop_controller

# They hand their logs in to the master while they stop.
- name: Stop the workers
  hosts: workers:!master
  gather_facts: false
  tasks:
    - name: Stop the node
      ansible.builtin.import_role:
        name: hadoop_node
        tasks_from: stop

- name: Stop the master
  hosts: master:hlab_clients
  gather_facts: false
  tasks:
    - name: Stop the node
      ansible.builtin.import_role:
        name: hadoop_node
        tasks_from: stop
