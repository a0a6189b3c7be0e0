---
- name: Look and plan
  ansible.builtin.import_tasks: look.yml

- name: Look again, where hosts that share a home have got folders of their own
  ansible.builtin.include_tasks: look.yml
  when: hadoop_node_plan.moved | length > 0
