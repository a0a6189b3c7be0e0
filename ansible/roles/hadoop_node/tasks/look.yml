---
- name: Look at the host
  hlab_facts:
    home: "{{ hlab_home }}"
    cache: "{{ hlab_cache }}"
    address: "{{ hlab_address }}"
    memory: "{{ hlab_memory }}"
    port_offset: "{{ hlab_port_offset }}"
    properties: "{{ hlab_properties }}"
    users: "{{ hlab_users }}"
    allow: "{{ hlab_allow }}"
    with: "{{ hlab_with }}"
    hadoop: "{{ hlab_hadoop }}"
    ha: "{{ hlab_ha }}"
  any_errors_fatal: true

- name: Check ports, memory, disk and names, and plan  # noqa: run-once[task]
  hlab_plan:
  delegate_to: localhost
  run_once: true
  any_errors_fatal: true
  register: hadoop_node_plan
