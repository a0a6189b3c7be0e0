---
# Ansible's own search can settle on a pyenv shim that does not run.
- name: On the controller itself, use the Python that runs Ansible
  ansible.builtin.set_fact:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  when: hadoop_plan_is_controller and ansible_python_interpreter is undefined

- name: Look at the host
  ansible.builtin.command:
    argv:
      - "{{ ansible_playbook_python if hadoop_plan_is_controller else 'python3' }}"
      - -I
      - "-"
      - "{{ hadoop_plan_home }}"
      - "{{ hadoop_plan_cache }}"
    stdin: "{{ lookup('ansible.builtin.file', hadoop_plan_facts_program) }}"
  register: hadoop_plan_looked
  check_mode: false
  changed_when: false

- name: Note what the planner needs of this host
  ansible.builtin.set_fact:
    hadoop_plan_host:
      name: "{{ inventory_hostname }}"
      groups: "{{ group_names }}"
      is_controller: "{{ hadoop_plan_is_controller }}"
      facts: "{{ hadoop_plan_looked.stdout | from_json }}"
      inventory: "{{ hadoop_plan_settings }}"
      has_inventory: "{{ hlab_without_inventory is undefined }}"

- name: Check ports, memory, disk and names, and plan  # noqa: run-once[task]
  ansible.builtin.command:
    argv: "{{ hlab_controller + ['plan'] }}"
    stdin: "{{ ansible_play_hosts | map('extract', hostvars, 'hadoop_plan_host') | list | to_json }}"
  delegate_to: localhost
  run_once: true
  register: hadoop_plan_made
  check_mode: false
  changed_when: false
