---
argument_specs:
  main:
    short_description: Install hlab on this machine, and fill the group hlab_cluster
    description:
      - Run it on localhost, in a play before the other roles.
      - The group gets the inventory's master and workers, or else those of the last run, or else
        this machine alone. This machine is always in it, as the cluster's client.
    options:
      hlab_python:
        type: str
        description: A Python that has hadoop-lab installed, to use instead of the collection's copy.
