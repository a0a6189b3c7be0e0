---
# They hand their logs in to the master while they stop.
- name: Stop the workers
  hlab_step:
    step: stop
  when: "'workers' in group_names and 'master' not in group_names"

- name: Stop the master and the client
  hlab_step:
    step: stop
  when: "'master' in group_names or 'hlab_clients' in group_names"
