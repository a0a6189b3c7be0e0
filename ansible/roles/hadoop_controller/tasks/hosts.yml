---
- name: Ask hlab, which knows the hosts of the last run
  ansible.builtin.command:
    argv: "{{ hlab_controller + ['hosts', hadoop_controller_home] }}"
    stdin: "{{ lookup('ansible.builtin.template', 'hosts.j2') }}"
  register: hadoop_controller_asked
  check_mode: false
  changed_when: false

- name: Keep its answer
  ansible.builtin.set_fact:
    hadoop_controller_run: "{{ hadoop_controller_asked.stdout | from_json }}"

- name: Add the hosts that the inventory does not name
  ansible.builtin.add_host:
    name: "{{ item.name }}"
    groups: "{{ item.groups }}"
    ansible_connection: "{{ item.vars.ansible_connection | default(omit) }}"
    ansible_host: "{{ item.vars.ansible_host | default(omit) }}"
    ansible_port: "{{ item.vars.ansible_port | default(omit) }}"
    ansible_user: "{{ item.vars.ansible_user | default(omit) }}"
    ansible_python_interpreter: >-
      {{ ansible_playbook_python if item.vars.ansible_connection | default('') == 'local'
         else item.vars.ansible_python_interpreter | default('python3') }}
    # Ansible's own choice is the account's home, which may not exist whatever HOME says.
    ansible_remote_tmp: "{{ '/tmp' if item.vars.ansible_connection | default('') == 'local' else omit }}"
    ansible_ssh_private_key_file: "{{ item.vars.ansible_ssh_private_key_file | default(omit) }}"
    ansible_ssh_common_args: "{{ item.vars.ansible_ssh_common_args | default(omit) }}"
    ansible_ssh_extra_args: "{{ item.vars.ansible_ssh_extra_args | default(omit) }}"
    hlab_home: "{{ item.vars.hlab_home | default(omit) }}"
    hlab_cache: "{{ item.vars.hlab_cache | default(omit) }}"
  loop: "{{ hadoop_controller_run.hosts }}"
  loop_control:
    label: "{{ item.name }}"
  changed_when: false
