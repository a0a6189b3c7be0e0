---
- name: Make the subfolders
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

- name: Write the files that are the user's from then on
  ansible.builtin.template:
    src: "{{ playbook_dir }}/../hadoop-conf/{{ item }}.j2"
    dest: "{{ hlab_plan.paths.conf }}/{{ item }}"
    mode: "0644"
    force: false
  loop: [hadoop-env.sh, log4j.properties, dfs.exclude]
