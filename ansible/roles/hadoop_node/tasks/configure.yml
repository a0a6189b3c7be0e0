---
- name: Write the site files
  ansible.builtin.template:
    src: site.xml.j2
    dest: "{{ hlab_plan.paths.conf }}/{{ item }}"
    mode: "0644"
  loop: "{{ hlab_plan.site_files | list }}"

- name: Write the template that tutorials copy, so that the copy changes nothing
  ansible.builtin.template:
    src: site.xml.j2
    dest: "{{ hlab_plan.paths.conf }}/{{ item }}.template"
    mode: "0644"
  loop: [mapred-site.xml]

- name: Write the files that are the user's from then on
  ansible.builtin.template:
    src: "{{ playbook_dir }}/../hadoop-conf/{{ item }}.j2"
    dest: "{{ hlab_plan.paths.conf }}/{{ item }}"
    mode: "0644"
    force: false
  loop: [hadoop-env.sh, log4j.properties]

- name: List the daemons for the supervisor
  ansible.builtin.template:
    src: supervisord.conf.j2
    dest: "{{ hlab_plan.paths.supervisor_conf }}"
    mode: "0644"
