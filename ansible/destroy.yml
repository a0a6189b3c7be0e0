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

- name: Prepare the controller
  hosts: localhost
  gather_facts: false
  roles:
    - hadoop_controller

- name: Delete the cluster
  hosts: hlab_cluster:hlab_leaving:hlab_retired
  gather_facts: false
  roles:
    - role: hadoop_daemons
      hadoop_daemons_state: absent
