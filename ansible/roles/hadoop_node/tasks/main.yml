---
- name: Make the cluster's folders
  ansible.builtin.import_tasks: folders.yml

- name: Write the configuration
  ansible.builtin.import_tasks: configure.yml

# Last of the files: it records that all the others are in place.
- name: Record the plan
  ansible.builtin.copy:
    content: "{{ hlab_plan.plan_text | string }}"
    dest: "{{ hlab_plan.paths.plan_file }}"
    mode: "0644"
  register: hadoop_node_planned

- name: Note whether the node differs from its plan
  ansible.builtin.set_fact:
    hadoop_node_is_changing: "{{ hadoop_node_planned is changed or hadoop_install_step is changed }}"

- name: Link the jars, the launchers and the jobs' Python
  ansible.builtin.command:
    argv: "{{ hlab_node_step + ['link'] }}"
  register: hadoop_node_linked
  check_mode: false
  changed_when: hadoop_node_linked.stdout == 'changed'
  when: hlab_node_is_ready
