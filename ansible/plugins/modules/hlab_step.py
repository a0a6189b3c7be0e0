DOCUMENTATION = """
module: hlab_step
short_description: Start, await, stop, retire or delete what runs on a host
description:
  - These are the steps that hlab and Hadoop's sbin scripts take too. It supports check mode.
author: hadoop-lab
options:
  step:
    description:
      - start formats HDFS the first time, starts daemons, and restarts those with new settings.
      - await_usable waits until every node has joined and HDFS is writable.
      - stop ends daemons, and destroy also deletes the host's data.
      - retire, on the master, moves the blocks of DataNodes to the others.
      - pack, on the controller, and then unpack carry the packages of hlab pip install to a host.
    type: str
    required: true
    choices: [start, await_usable, stop, retire, leave_ha, forget_ha, pack, unpack, destroy]
  arguments:
    description:
      - For start and stop, names of daemons, by default all.
      - For start also quorum, master or workers.
      - For retire, how many workers stay, and then the addresses of those that leave.
    type: list
    elements: str
    default: []
"""

EXAMPLES = """
- name: Stop the NodeManager
  hadoop_lab.kit.hlab_step:
    step: stop
    arguments: [nodemanager]
"""

RETURN = """
changes:
  description: A line about each change.
  returned: when the host was asked
  type: list
  elements: str
"""
