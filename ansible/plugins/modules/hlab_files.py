DOCUMENTATION = """
module: hlab_files
short_description: Make a host's folders, links and files what the plan says
description:
  - Whatever was changed, deleted or given another mode is put right. Check and diff mode work.
  - The content of hadoop-env.sh, log4j.properties and dfs.exclude is yours, and so are jars that
    you add.
author: hadoop-lab
"""

EXAMPLES = """
- name: Write the folders, links and files
  hadoop_lab.kit.hlab_files:
"""

RETURN = """
paths:
  description: Those that differed from the plan.
  returned: success
  type: list
  elements: str
"""
