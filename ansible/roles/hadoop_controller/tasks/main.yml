---
- name: Install hlab, and find the hosts of this run
  hlab_hosts:
    python: "{{ hlab_python }}"
  register: hadoop_controller_found

- name: Add them to the inventory
  ansible.builtin.import_tasks: add_hosts.yml
