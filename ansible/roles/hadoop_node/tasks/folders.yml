---
- name: Make the state folder, for its owner alone
  ansible.builtin.file:
    path: "{{ hlab_plan.home }}"
    state: directory
    mode: "0700"

# First of the files: it marks the folder as the kit's, and holds any hand edits to the site files.
- name: Save the settings
  ansible.builtin.copy:
    content: "{{ hlab_plan.settings_text | string }}"
    dest: "{{ hlab_plan.paths.settings_file }}"
    mode: "0644"

- name: Make its subfolders
  ansible.builtin.file:
    path: "{{ hlab_plan.paths[item] }}"
    state: directory
    mode: "0755"
  loop: [conf, kit, logs, run, tmp]

- name: Link the runtime and the kit's package
  ansible.builtin.file:
    src: "{{ hlab_plan.built[item.target] }}"
    path: "{{ item.link }}"
    state: link
    follow: false
    force: true
  loop:
    - {target: runtime, link: "{{ hlab_plan.paths.runtime }}"}
    - {target: package, link: "{{ hlab_plan.paths.kit }}/hadoop_lab"}
  loop_control:
    label: "{{ item.target }}"

- name: Install the launcher
  ansible.builtin.copy:
    src: launcher
    dest: "{{ hlab_plan.paths.hadoop }}/libexec/"
    mode: "0755"
