---
- name: Add the hosts to the inventory
  ansible.builtin.add_host:
    name: "{{ item.name }}"
    groups: "{{ item.groups + ([] if item.groups[0] in ['hlab_leaving', 'hlab_retired'] else ['hlab_cluster']) }}"
    ansible_connection: "{{ item.vars.ansible_connection | default(omit) }}"
    ansible_python_interpreter: "{{ item.vars.ansible_python_interpreter | default(omit) }}"
    ansible_host: "{{ item.vars.ansible_host | default(omit) }}"
    ansible_ssh_host: "{{ item.vars.ansible_ssh_host | default(omit) }}"
    ansible_port: "{{ item.vars.ansible_port | default(omit) }}"
    ansible_user: "{{ item.vars.ansible_user | default(omit) }}"
    ansible_ssh_private_key_file: "{{ item.vars.ansible_ssh_private_key_file | default(omit) }}"
    ansible_host_key_checking: "{{ item.vars.ansible_host_key_checking | default(omit) }}"
    ansible_ssh_executable: "{{ item.vars.ansible_ssh_executable | default(omit) }}"
    ansible_ssh_args: "{{ item.vars.ansible_ssh_args | default(omit) }}"
    ansible_ssh_common_args: "{{ item.vars.ansible_ssh_common_args | default(omit) }}"
    ansible_ssh_extra_args: "{{ item.vars.ansible_ssh_extra_args | default(omit) }}"
    hlab_home: "{{ item.vars.hlab_home | default(omit) }}"
    hlab_cache: "{{ item.vars.hlab_cache | default(omit) }}"
  loop: "{{ hadoop_controller_found.hosts }}"
  loop_control:
    label: "{{ item.name }}"
  changed_when: false
