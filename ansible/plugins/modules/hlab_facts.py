DOCUMENTATION = """
module: hlab_facts
short_description: Look at a host, and take its settings for the plan
description:
  - Reads the host's memory, disks, ports, names and last plan, with a Python of 3.10 or later that
    it finds there. It changes nothing.
  - A host that cannot be reached does not fail here; hlab_plan lists every host's faults together.
author: hadoop-lab
options:
  home:
    description: The folder of the host's state.
    type: str
  cache:
    description: The folder of downloads and runtimes.
    type: str
  address:
    description: The host's hlab_address, which must be in the inventory.
    type: str
  memory:
    description: The host's budget for daemons and jobs, such as 4g.
    type: raw
  port_offset:
    description: A number that is added to every port.
    type: raw
  properties:
    description: Hadoop properties by name. A number reaches Hadoop as it was typed, 077 as 077.
    type: dict
  users:
    description: A list of further HDFS users.
    type: raw
  allow:
    description: A list of further addresses and networks that may connect.
    type: raw
  with:
    description: A list of add-ons.
    type: raw
  hadoop:
    description: The release of Hadoop.
    type: raw
"""

EXAMPLES = """
- name: Look at the host
  hadoop_lab.kit.hlab_facts:
    memory: 4g
    properties:
      dfs.blocksize: 16m
"""
