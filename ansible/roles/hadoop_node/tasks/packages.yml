---
- name: Pack them on the controller
  ansible.builtin.command:
    argv: "{{ hlab_node_step + ['pack'] }}"
  when: hlab_is_controller
  register: hadoop_node_packed
  check_mode: false
  changed_when: hadoop_node_packed.stdout.startswith('changed')

- name: Copy them
  ansible.builtin.copy:
    src: "{{ hlab_decided.packages }}"
    dest: "{{ hlab_plan.paths.tmp }}/"
    mode: "0644"
  when: hlab_plan.needs_packages

- name: Unpack them
  ansible.builtin.command:
    argv: "{{ hlab_node_step + ['unpack'] }}"
  when: hlab_plan.needs_packages
  register: hadoop_node_unpacked
  check_mode: false
  changed_when: hadoop_node_unpacked.stdout.startswith('changed')
