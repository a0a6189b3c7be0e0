---
- name: Stop a check here if there is no hlab to plan with yet
  ansible.builtin.meta: end_play
  when: hlab_python | length == 0

# Failures are left to the planner, which reports every host's together.
- name: Look at the host
  ansible.builtin.command:
    argv: >-
      {{ [ansible_python_interpreter, '-I', '-', hadoop_plan_home, hadoop_plan_cache,
          (9000 + hlab_port_offset | default(0) | int) | string] + hlab_run.peers }}
    stdin: "{{ hlab_run.facts_program }}"
  register: hadoop_plan_looked
  check_mode: false
  changed_when: false
  failed_when: false
  ignore_unreachable: true
  any_errors_fatal: false

- name: Note what the planner needs of this host
  ansible.builtin.set_fact:
    hadoop_plan_values: "{{ hadoop_plan_settings }}"
    hadoop_plan_names: "{{ query('ansible.builtin.varnames', '^hlab_') }}"
    hadoop_plan_seen: >-
      {{ {'facts': hadoop_plan_looked.stdout | from_json} if hadoop_plan_looked.rc | default(1) == 0
         else {'fault': hadoop_plan_looked.stderr | default('') or hadoop_plan_looked.msg} }}

- name: Check ports, memory, disk and names, and plan  # noqa: run-once[task]
  ansible.builtin.command:
    argv: "{{ hlab_controller + ['plan'] }}"
    stdin: "{{ hadoop_plan_input | to_json }}"
  delegate_to: localhost
  run_once: true
  register: hadoop_plan_made
  check_mode: false
  changed_when: false

- name: Keep the plans  # noqa: run-once[task]
  ansible.builtin.set_fact:
    hadoop_plan_decided: "{{ hadoop_plan_made.stdout | from_json }}"
  delegate_to: localhost
  delegate_facts: true
  run_once: true
