---
# Blocks move while the cluster still runs as it was, so this comes before any file is written.
- name: Start the master as it was
  ansible.builtin.command:
    argv: "{{ hlab_node_step + ['start', 'master'] }}"
  when: "'master' in group_names"
  register: hadoop_worker_master
  check_mode: false
  changed_when: hadoop_worker_master.stdout.startswith('changed')

- name: Start the workers as they were
  ansible.builtin.command:
    argv: "{{ hlab_node_step + ['start', 'workers'] }}"
  when: "'hlab_leaving' in group_names or hlab_plan.was_planned"
  # A host may be leaving because it is broken. Whether its blocks are safe is decided next.
  ignore_unreachable: true
  any_errors_fatal: false
  failed_when: false
  register: hadoop_worker_former
  changed_when: hadoop_worker_former.stdout.startswith('changed')

- name: Move the blocks of those that leave
  ansible.builtin.command:
    argv: "{{ hlab_node_step + ['retire', hlab_decided.staying | string] + hlab_decided.leaving }}"
  when: "'master' in group_names"
  register: hadoop_worker_retired
  check_mode: false
  changed_when: hadoop_worker_retired.stdout.startswith('changed')

- name: Stop the hosts that leave
  ansible.builtin.command:
    argv: "{{ hlab_node_step + ['stop'] }}"
  when: "'hlab_leaving' in group_names"
  ignore_unreachable: true
  any_errors_fatal: false
  register: hadoop_worker_stopped
  check_mode: false
  changed_when: hadoop_worker_stopped.stdout.startswith('changed')
