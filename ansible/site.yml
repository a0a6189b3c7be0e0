---
# Installs, configures and starts Hadoop. With no inventory: one node on this machine.
- name: Prepare the controller
  hosts: localhost
  gather_facts: false
  vars:
    ansible_pipelining: true
  tasks:
    - name: Use this machine when the inventory names no host
      ansible.builtin.add_host:
        name: this-machine
        groups: [master, workers]
        ansible_connection: local
        hlab_without_inventory: true
      when: not (groups.master | default([]) or groups.workers | default([]))
      changed_when: false

    - name: Install hlab
      ansible.builtin.command:
        argv:
          - "{{ ansible_playbook_python }}"
          - "{{ hlab_bootstrap }}"
          - "--cache={{ hlab_cache | default('') }}"
          - "--home={{ hlab_home | default('') }}"
          - "{{ '--check' if ansible_check_mode else '--link' }}"
      when: not lookup('ansible.builtin.env', 'HLAB_CONTROLLER_PYTHON') and hlab_bootstrap is file
      register: hlab_bootstrapped
      check_mode: false
      changed_when: "'changed' in hlab_bootstrapped.stdout_lines"

- name: Plan and install
  hosts: master:workers
  gather_facts: false
  any_errors_fatal: true
  pre_tasks:
    - name: Stop a check here if there is no hlab to plan with yet
      ansible.builtin.meta: end_play
      when: not hlab_python
  roles:
    - hadoop_plan
    - hadoop_install
    - hadoop_node

- name: Start the master
  tags: [start]
  hosts: master
  gather_facts: false
  any_errors_fatal: true
  roles:
    - role: hadoop_master
      when: hlab_node_is_ready

- name: Start the workers
  tags: [start]
  hosts: workers
  gather_facts: false
  any_errors_fatal: true
  roles:
    - role: hadoop_worker
      when: hlab_node_is_ready

- name: Wait for the cluster
  tags: [start]
  hosts: master
  gather_facts: false
  tasks:
    - name: Wait until the cluster is usable
      ansible.builtin.import_role:
        name: hadoop_master
        tasks_from: settle
      when: hlab_node_is_ready
