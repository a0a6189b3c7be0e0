---
- name: Pack them on the controller
  hlab_step:
    step: pack
  when: hadoop_node_this.is_controller
  any_errors_fatal: true

- name: Send and unpack them
  hlab_step:
    step: unpack
  when: hadoop_node_this.needs_packages
  any_errors_fatal: true
