---
# Each part is skipped when the planner has seen that it is in place.
- name: Make the state folder, for its owner alone
  ansible.builtin.file:
    path: "{{ hlab_plan.home }}"
    state: directory
    mode: "0700"
  when: hlab_plan.pending.layout

# First of the files: it marks the folder as the kit's, and holds any hand edits to the site files.
- name: Save the settings
  ansible.builtin.copy:
    content: "{{ hlab_plan.settings_text | string }}"
    dest: "{{ hlab_plan.paths.settings_file }}"
    mode: "0644"
  when: hlab_plan.pending.settings

- name: Lay out the folders
  ansible.builtin.import_tasks: folders.yml
  when: hlab_plan.pending.layout

- name: Write the configuration
  ansible.builtin.import_tasks: configure.yml

# Last of the files: it records that all the others are in place.
- name: Record the plan
  ansible.builtin.copy:
    content: "{{ hlab_plan.plan_text | string }}"
    dest: "{{ hlab_plan.paths.plan_file }}"
    mode: "0644"
  when: hlab_plan.pending.plan

- name: Link the jars, the launchers and the jobs' Python
  ansible.builtin.command:
    argv: "{{ hlab_node_step + ['link'] }}"
  when: hlab_node_is_ready
  register: hadoop_node_linked
  check_mode: false
  changed_when: hadoop_node_linked.stdout.startswith('changed')

- name: Bring the packages of hlab pip install to the other hosts
  ansible.builtin.import_tasks: packages.yml
  when: hlab_decided.sends_packages and not ansible_check_mode
