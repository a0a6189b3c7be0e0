DOCUMENTATION = """
module: hlab_plan
short_description: Check every host, and plan the cluster
description:
  - Run it once, after hlab_facts has run on every host. It changes nothing, and fails with all the
    faults that it finds.
  - Edits to the controller's site files become settings, which hlab_files saves.
author: hadoop-lab
"""

EXAMPLES = """
- name: Plan
  hadoop_lab.kit.hlab_plan:
  run_once: true
  register: plan
"""

RETURN = """
moved:
  description:
    - Hosts that share a home folder, and have just been given folders of their own.
    - If there are any, nothing was planned. Run hlab_facts and this module again.
  returned: success
  type: list
  elements: str
nodes:
  description: By host, its home, hadoop_home, java_home, hlab and pages, and is_controller.
  returned: unless a host has moved
  type: dict
leaving:
  description: The addresses of the DataNodes to retire.
  returned: unless a host has moved
  type: list
  elements: str
leaves_ha:
  description: Whether JournalNodes go or move, so that their edits must first be saved.
  returned: unless a host has moved
  type: bool
staying:
  description: How many of the last run's workers stay.
  returned: unless a host has moved
  type: int
"""
