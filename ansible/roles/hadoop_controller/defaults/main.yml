---
hlab_python: "{{ lookup('ansible.builtin.env', 'HLAB_CONTROLLER_PYTHON') }}"
