---
# Deletes the cluster on every host, with all its data. It asks first, unless -e hlab_confirm=yes.
- name: Ask first
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Ask
      ansible.builtin.pause:
        prompt: Delete the cluster, with every file in its HDFS? [y/N]
      register: hlab_asked
      when: hlab_confirm is undefined

    - name: Go no further without a yes
      ansible.builtin.assert:
        that: hlab_confirm | default(hlab_asked.user_input) | string | lower in ['y', 'yes', 'true']
        fail_msg: "Nothing was deleted. To delete without being asked: -e hlab_confirm=yes"
        quiet: true

- name: Stop the cluster
  ansible.builtin.import_playbook: stop.yml

# The controller goes last, since its settings are how a second try would find the others.
- name: Delete the cluster
  hosts: master:workers:hlab_clients:hlab_leaving:hlab_retired
  gather_facts: false
  tasks:
    - name: Delete what the kit made on the other hosts
      ansible.builtin.import_role:
        name: hadoop_node
        tasks_from: destroy
      when: not hlab_is_controller

    - name: Delete what the kit made on the controller
      ansible.builtin.import_role:
        name: hadoop_node
        tasks_from: destroy
      when: hlab_is_controller and ansible_play_hosts_all | difference(ansible_play_hosts) | length == 0
