---
- name: Start the worker's daemons, or restart those whose settings changed
  ansible.builtin.command:
    argv: "{{ hlab_node_step + ['start', 'workers'] }}"
  when: hlab_node_is_ready
  register: hadoop_worker_started
  check_mode: false
  changed_when: hadoop_worker_started.stdout.startswith('changed')
