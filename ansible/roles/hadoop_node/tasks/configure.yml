---
- name: Write the site files
  ansible.builtin.template:
    src: site.xml.j2
    dest: "{{ hlab_plan.paths.conf }}/{{ item }}"
    mode: "0644"
  loop: "{{ hlab_plan.pending.site_files }}"

- name: Write the template that tutorials copy, so that the copy changes nothing
  ansible.builtin.template:
    src: site.xml.j2
    dest: "{{ hlab_plan.paths.conf }}/{{ item }}.template"
    mode: "0644"
  loop: "{{ hlab_plan.pending.site_files | intersect(['mapred-site.xml']) }}"

- name: List the daemons for the supervisor, and the addresses for the agent
  ansible.builtin.template:
    src: "{{ item }}.j2"
    dest: "{{ hlab_plan.paths.hadoop }}/etc/{{ item }}"
    mode: "0644"
  loop: "{{ hlab_plan.pending.node_files }}"
