DOCUMENTATION = """
module: hlab_hosts
short_description: Install hlab on the controller, and list the hosts of this run
description:
  - The hosts are the inventory's groups master and workers, or else those of the last run, or else
    this machine. Workers of the last run that the inventory lacks are listed as leaving.
  - It runs on the controller, before the collection's other modules.
  - In check mode it installs nothing, and the run plans with the Python that runs Ansible.
author: hadoop-lab
options:
  python:
    description: A Python that has hadoop-lab installed. By default hlab is put into HLAB_CACHE.
    type: path
"""

EXAMPLES = """
- name: Install hlab, and find the hosts of this run
  hadoop_lab.kit.hlab_hosts:
  register: found
"""

RETURN = """
hosts:
  description: The name, groups and vars of each host, for ansible.builtin.add_host.
  returned: success
  type: list
  elements: dict
"""
