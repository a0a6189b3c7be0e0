---
- name: Check and plan
  ansible.builtin.import_tasks: plan.yml

- name: Install and configure
  ansible.builtin.import_tasks: apply.yml
