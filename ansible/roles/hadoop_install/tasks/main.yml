---
- name: Install the runtime, Hadoop and Pydoop in the cache  # noqa: run-once[task]
  ansible.builtin.command:
    argv: "{{ hlab_controller + ['install', '--check=' ~ ansible_check_mode, hlab_plan.cache, item.step] }}"
  loop:
    - {step: runtime, what: Fetch and link JDK 8 and Python 3.11}
    - {step: jars, what: Fetch Hadoop's jars}
    - {step: wheels, what: Build Pydoop}
    - {step: packages, what: Install Pydoop into the runtime}
    - {step: java, what: Compile the kit's Java}
  loop_control:
    label: "{{ item.what }}"
  delegate_to: localhost
  run_once: true
  register: hadoop_install_step
  when: hadoop_install_step | default({}) is not failed
  check_mode: false
  changed_when: hadoop_install_step.stdout == 'changed'
