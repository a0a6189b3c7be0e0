---
- name: Wait until every node has joined and HDFS is writable
  ansible.builtin.command:
    argv: "{{ hlab_node_step + ['await_usable'] }}"
  when: hlab_node_is_ready
  register: hadoop_node_settled
  check_mode: false
  changed_when: hadoop_node_settled.stdout.startswith('changed')

- name: Say what to do next
  ansible.builtin.debug:
    msg:
      - "HDFS: {{ hlab_plan.pages.namenode }}  YARN: {{ hlab_plan.pages.resourcemanager }}"
      - "Put hlab and Hadoop on your PATH: eval $({{ hlab_plan.paths.hlab }} env)"
  when: hlab_is_controller and not ansible_check_mode
