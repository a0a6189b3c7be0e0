DOCUMENTATION = """
module: hlab_install
short_description: Fill a host's cache with the JDK, Python, Hadoop and Pydoop
description:
  - The controller downloads and builds what is missing or corrupt, so run it there first.
  - Any other host whose copy is not whole is sent the controller's bundle, and needs no network.
author: hadoop-lab
"""

EXAMPLES = """
- name: Install on the controller
  hadoop_lab.kit.hlab_install:
  when: plan.nodes[inventory_hostname].is_controller
"""

RETURN = """
installed:
  description: The parts that had to be installed.
  returned: success
  type: list
  elements: str
"""
