---
- name: Install the runtime, Hadoop and Pydoop in the controller's cache  # noqa: run-once[task]
  ansible.builtin.command:
    argv: "{{ hlab_controller + ['install', hlab_decided.cache, item] }}"
  loop: "{{ hlab_decided.install }}"
  loop_control:
    label: "{{ hadoop_install_steps[item] }}"
  delegate_to: localhost
  run_once: true
  register: hadoop_install_step
  when: hadoop_install_step | default({}) is not failed
  changed_when: hadoop_install_step.stdout.startswith('changed')

- name: Send it to a host that has no copy
  ansible.builtin.import_tasks: send.yml
  when: hlab_plan.needs_bundle and not ansible_check_mode
