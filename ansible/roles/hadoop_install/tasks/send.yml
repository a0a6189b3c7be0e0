---
- name: Make the host's cache
  ansible.builtin.file:
    path: "{{ hlab_plan.cache }}"
    state: directory
    mode: "0755"

- name: Copy the bundle
  ansible.builtin.copy:
    src: "{{ hlab_decided.bundle }}"
    dest: "{{ hadoop_install_arrival }}"
    mode: "0644"

- name: Verify the bundle and link its runtime in place
  ansible.builtin.command:
    argv:
      - "{{ ansible_python_interpreter }}"
      - -I
      - "{{ hadoop_install_arrival }}"
      - --node
      - "--cache={{ hlab_plan.cache }}"
  changed_when: true

- name: Remove the bundle
  ansible.builtin.file:
    path: "{{ hadoop_install_arrival }}"
    state: absent
