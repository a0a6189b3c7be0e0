---
# Installs, configures and starts Hadoop. With no inventory: the hosts of the last run, or else one
# node on this machine.
- name: Prepare the controller
  hosts: localhost
  gather_facts: false
  roles:
    - hadoop_controller

- name: Check and plan
  hosts: master:workers:hlab_clients
  gather_facts: false
  any_errors_fatal: true
  roles:
    - hadoop_plan

- name: Retire the workers that leave
  tags: [shrink]
  hosts: master:workers:hlab_leaving
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Move their blocks, and stop them
      ansible.builtin.include_role:
        name: hadoop_worker
        tasks_from: retire
      when: not ansible_check_mode and hlab_decided.leaving | length > 0

- name: Install and configure
  hosts: master:workers:hlab_clients
  gather_facts: false
  any_errors_fatal: true
  pre_tasks:
    - name: Stop a check here if there was no hlab to plan with
      ansible.builtin.meta: end_play
      when: not hlab_is_planned
  roles:
    - hadoop_install
    - hadoop_node

- name: Start the master
  tags: [start]
  hosts: master
  gather_facts: false
  any_errors_fatal: true
  roles:
    - hadoop_master

- name: Start the workers
  tags: [start]
  hosts: workers
  gather_facts: false
  any_errors_fatal: true
  roles:
    - hadoop_worker

- name: Wait for the cluster
  tags: [start]
  hosts: master:workers:hlab_clients
  gather_facts: false
  tasks:
    - name: Wait until the cluster is usable
      ansible.builtin.import_role:
        name: hadoop_node
        tasks_from: settle
