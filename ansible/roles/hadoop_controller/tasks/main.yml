---
# Ansible's own search can settle on a pyenv shim that does not run.
- name: Run here on the Python that runs Ansible
  ansible.builtin.set_fact:
    ansible_connection: local
    ansible_remote_tmp: /tmp
    ansible_python_interpreter: "{{ ansible_playbook_python }}"

- name: Install hlab
  ansible.builtin.command:
    argv:
      - "{{ ansible_playbook_python }}"
      - "{{ hlab_bootstrap }}"
      - "--cache={{ hadoop_controller_cache }}"
      - "--home={{ hadoop_controller_home }}"
      - "{{ '--check' if ansible_check_mode else '--link' }}"
  when: not lookup('ansible.builtin.env', 'HLAB_CONTROLLER_PYTHON') and hlab_bootstrap is file
  register: hadoop_controller_bootstrapped
  check_mode: false
  changed_when: "'changed' in hadoop_controller_bootstrapped.stdout_lines"

- name: Find the hosts of this run
  ansible.builtin.import_tasks: hosts.yml
  when: hlab_python | length > 0  # a check on a new machine has no hlab to ask
