---
# Hand edits and changed settings are taken in before any start, so starting is the whole site.yml.
# It skips what is already in place.
- name: Start the cluster
  ansible.builtin.import_playbook: site.yml
