---
- name: Make the daemons {{ hadoop_daemons_state }}
  ansible.builtin.include_tasks: "{{ hadoop_daemons_state }}.yml"
