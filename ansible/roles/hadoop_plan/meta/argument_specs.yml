---
argument_specs:
  main:
    short_description: Look at each host and have hlab plan it, changing nothing
    options:
      hlab_home:
        type: str
        description: The folder of the cluster's state.
      hlab_cache:
        type: str
        description: The folder of downloads and built runtimes.
      hlab_memory:
        type: str
        description: One budget for daemons and jobs, such as 4g.
      hlab_port_offset:
        type: int
        description: Added to every port.
      hlab_address:
        type: str
        description: The name or address at which the other hosts reach this one.
      hlab_allow:
        type: list
        description: Addresses and networks, besides the cluster's own, that may connect.
      hlab_properties:
        type: dict
        description: Hadoop properties by name. A key of your own is written file:name.
      hlab_users:
        type: list
        description: Further HDFS users, each of whom gets a home.
