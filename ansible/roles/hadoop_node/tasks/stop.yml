---
- name: Stop the node's processes
  ansible.builtin.command:
    argv: "{{ hlab_node_step + ['stop'] }}"
    removes: "{{ hlab_node_home }}/hadoop/bin/hdfs"
  when: hlab_node_home | length > 0
  register: hadoop_node_stopped
  check_mode: false
  changed_when: hadoop_node_stopped.stdout.startswith('changed')
