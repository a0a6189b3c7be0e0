---
# For hlab logs: copies the logs of hlab_logs (a master's daemon, or daemon@host) to hlab_logs_folder.
- name: Prepare the controller
  hosts: localhost
  gather_facts: false
  roles:
    - hadoop_controller

- name: Fetch the logs
  hosts: master:workers
  gather_facts: false
  tasks:
    - name: Fetch a daemon's log
      ansible.builtin.fetch:
        src: "{{ hlab_node_home }}/logs/{{ item.split('@')[0] }}.log"
        dest: "{{ hlab_logs_folder }}/{{ item }}.log"
        flat: true
        validate_checksum: false  # it grows while it is read
      loop: "{{ hlab_logs }}"
      when: (item.split('@')[1:] or groups.master) == [inventory_hostname]
