---
argument_specs:
  main:
    short_description: Check, plan, install and configure every host
    description:
      - Run it on the whole group hlab_cluster, after hadoop_controller. It starts no new daemon.
      - It registers hadoop_node_plan, which is the result of the module hlab_plan.
    options: &settings
      hlab_home:
        type: str
        description: The folder of the host's state. By default its HLAB_HOME, or ~/.local/share/hadoop-lab.
      hlab_cache:
        type: str
        description: The folder of downloads and runtimes. By default its HLAB_CACHE, or ~/.cache/hadoop-lab.
      hlab_address:
        type: str
        description: The name or address at which the other hosts reach this one, if not the one of SSH.
      hlab_memory:
        type: raw
        description: The host's budget for daemons and jobs, such as 4g. By default it follows the host's size.
      hlab_port_offset:
        type: raw
        description: A number that is added to every port. The same on every host.
      hlab_properties:
        type: dict
        description: Hadoop properties by name. A key of your own is written file:name.
      hlab_users:
        type: raw
        description: A list of further HDFS users, each of whom gets a home. The same on every host.
      hlab_allow:
        type: raw
        description: A list of addresses and networks, besides the cluster's own, that may connect.
      hlab_with:
        type: raw
        description: A list of add-ons, from spark, hive, pig and jupyter. The same on every host.
      hlab_hadoop:
        type: raw
        description: The release, 2 or 3. The same on every host. With data, a change needs hlab_confirm=yes.
      hlab_ha:
        type: raw
        description: Whether to have two NameNodes and two ResourceManagers. The same on every host.
  plan:
    short_description: Check and plan, changing nothing
    options: *settings
