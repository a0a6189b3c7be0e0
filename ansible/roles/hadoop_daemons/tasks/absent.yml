---
- name: Stop the cluster
  ansible.builtin.import_tasks: stopped.yml

- name: Delete what the kit made on the other hosts
  hlab_step:
    step: destroy
  when: ansible_connection | default('') != 'local'
  ignore_unreachable: "{{ 'hlab_retired' in group_names }}"

# Last, since its settings are how a second try would find the others.
- name: Delete what the kit made on the controller
  hlab_step:
    step: destroy
  when:
    - ansible_connection | default('') == 'local'
    - ansible_play_hosts_all | difference(ansible_play_hosts) | length == 0
