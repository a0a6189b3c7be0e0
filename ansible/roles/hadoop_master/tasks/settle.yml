---
- name: Wait until every node has joined and HDFS is writable
  ansible.builtin.command:
    argv: "{{ hlab_node_step + ['settle'] }}"
  register: hadoop_master_settled
  check_mode: false
  changed_when: hadoop_master_settled.stdout == 'changed'

- name: Say what to do next
  ansible.builtin.debug:
    msg:
      - "HDFS: {{ hlab_plan.pages.namenode }}  YARN: {{ hlab_plan.pages.resourcemanager }}"
      - "Put hlab and Hadoop on your PATH: eval $({{ hlab_plan.paths.hadoop }}/bin/hlab env)"
