---
# No NameNode may take a change from here on.
- name: Stop the cluster
  hlab_step:
    step: stop
  any_errors_fatal: true

- name: Stop the hosts that leave
  hlab_step:
    step: stop
  delegate_to: "{{ item }}"
  loop: "{{ groups.hlab_leaving | default([]) }}"
  when: hadoop_node_this.is_controller
  ignore_unreachable: true
  any_errors_fatal: true

# Whether enough of them run is decided next.
- name: Start the JournalNodes as they were
  hlab_step:
    step: start
    arguments: [journalnode, journalnode2, journalnode3]
  when: hadoop_node_this.had_quorum
  failed_when: false

- name: Start those of the hosts that leave
  hlab_step:
    step: start
    arguments: [journalnode2, journalnode3]
  delegate_to: "{{ item }}"
  loop: "{{ groups.hlab_leaving | default([]) }}"
  when: hadoop_node_this.is_controller
  failed_when: false
  ignore_unreachable: true

- name: Save the name space on the first master
  hlab_step:
    step: leave_ha
  when: "'master' in group_names and hadoop_node_this.had_quorum"
  any_errors_fatal: true

- name: Delete the copies, which are now out of date
  hlab_step:
    step: forget_ha
  when: hadoop_node_this.had_quorum
  any_errors_fatal: true

- name: Delete those of the hosts that leave
  hlab_step:
    step: forget_ha
  delegate_to: "{{ item }}"
  loop: "{{ groups.hlab_leaving | default([]) }}"
  when: hadoop_node_this.is_controller
  ignore_unreachable: true
