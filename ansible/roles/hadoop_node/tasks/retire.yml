---
- name: Start the JournalNodes and ZooKeeper as they were
  hlab_step:
    step: start
    arguments: [quorum]
  when: hadoop_node_this.had_quorum
  any_errors_fatal: true

- name: Start the JournalNodes and ZooKeeper of those that leave
  hlab_step:
    step: start
    arguments: [quorum]
  delegate_to: "{{ item }}"
  loop: "{{ groups.hlab_leaving | default([]) }}"
  when: hadoop_node_this.is_controller
  failed_when: false
  ignore_unreachable: true

- name: Start the master as it was
  hlab_step:
    step: start
    arguments: [master]
  when: "'master' in group_names and 'hlab_second_master' not in group_names"
  any_errors_fatal: true

- name: Start the second master as it was
  hlab_step:
    step: start
    arguments: [master]
  when: "'hlab_second_master' in group_names and hadoop_node_this.had_quorum"
  any_errors_fatal: true

# A host may be leaving because it is broken. Whether the blocks are safe is decided after these.
- name: Start the workers that stay as they were
  hlab_step:
    step: start
    arguments: [workers]
  when: "'workers' in group_names and hadoop_node_this.was_planned"
  failed_when: false

- name: Start those that leave
  hlab_step:
    step: start
    arguments: [workers]
  delegate_to: "{{ item }}"
  loop: "{{ groups.hlab_leaving | default([]) }}"
  when: "'master' in group_names"
  failed_when: false
  ignore_unreachable: true

- name: Move their blocks
  hlab_step:
    step: retire
    arguments: "{{ [hadoop_node_plan.staying | string] + hadoop_node_plan.leaving }}"
  when: "'master' in group_names"
  any_errors_fatal: true

- name: Stop them
  hlab_step:
    step: stop
  delegate_to: "{{ item }}"
  loop: "{{ groups.hlab_leaving | default([]) }}"
  when: "'master' in group_names"
  ignore_unreachable: true
  any_errors_fatal: true
