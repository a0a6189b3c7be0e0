---
- name: Delete the node's folders
  ansible.builtin.command:
    argv: "{{ hlab_node_step + ['destroy'] }}"
    removes: "{{ hlab_node_home }}/hadoop/bin/hdfs"
  when: hlab_node_home | length > 0
  ignore_unreachable: "{{ 'hlab_retired' in group_names }}"
