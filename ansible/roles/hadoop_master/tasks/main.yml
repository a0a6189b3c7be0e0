---
- name: Start the master's daemons, or restart those whose settings changed
  ansible.builtin.command:
    argv: "{{ hlab_node_step + ['start', 'master'] }}"
  when: hlab_node_is_ready
  register: hadoop_master_started
  check_mode: false
  changed_when: hadoop_master_started.stdout.startswith('changed')
