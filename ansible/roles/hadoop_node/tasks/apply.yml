---
# Blocks move while the cluster still runs as it was, so this comes before any file is written.
- name: Retire the workers that leave
  tags: [shrink]
  ansible.builtin.include_tasks: retire.yml
  when: hadoop_node_plan.leaving | length > 0

- name: Save the edits of the JournalNodes that go or move
  tags: [shrink]
  ansible.builtin.include_tasks: leave_ha.yml
  when: hadoop_node_plan.leaves_ha

- name: Install the runtime, Hadoop and Pydoop on the controller
  hlab_install:
  when: hadoop_node_this.is_controller
  any_errors_fatal: true

- name: Send them to the hosts that have no whole copy
  hlab_install:
  when: not hadoop_node_this.is_controller
  any_errors_fatal: true

- name: Write the folders, links and files
  hlab_files:
  any_errors_fatal: true

- name: Bring the packages of hlab pip install to the other hosts
  ansible.builtin.include_tasks: packages.yml
  when: hadoop_node_plan.nodes.values() | selectattr('needs_packages') | list | length > 0
