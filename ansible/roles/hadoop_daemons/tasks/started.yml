---
- name: Start the JournalNodes and ZooKeeper, which the masters need
  hlab_step:
    step: start
    arguments: [quorum]
  when: hadoop_node_plan is not defined or hadoop_node_plan.nodes[inventory_hostname].has_quorum
  any_errors_fatal: true

- name: Start the master's daemons, or restart those whose settings changed
  hlab_step:
    step: start
    arguments: [master]
  when: "'master' in group_names and 'hlab_second_master' not in group_names"
  any_errors_fatal: true

# Only now, since the first may have had to format the JournalNodes.
- name: Start the second master's
  hlab_step:
    step: start
    arguments: [master]
  when: "'hlab_second_master' in group_names"
  any_errors_fatal: true

- name: Start the workers' daemons, or restart those whose settings changed
  hlab_step:
    step: start
    arguments: [workers]
  when: "'workers' in group_names"
  any_errors_fatal: true

- name: Wait until every node has joined and HDFS is writable
  hlab_step:
    step: await_usable

- name: Say what to do next
  ansible.builtin.debug:
    msg:
      - "HDFS: {{ node.pages.namenode }}  YARN: {{ node.pages.resourcemanager }}"
      - "Put hlab and Hadoop on your PATH: eval \"$({{ node.hlab | quote }} env)\""
  vars:
    node: "{{ hadoop_node_plan.nodes[inventory_hostname] }}"
  when: not ansible_check_mode and hadoop_node_plan is defined and node.is_controller
