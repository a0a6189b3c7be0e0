---
argument_specs:
  main:
    short_description: Start, stop or delete the cluster
    description:
      - Run it on the whole group hlab_cluster, after hadoop_controller and, to start, hadoop_node.
    options:
      hadoop_daemons_state:
        type: str
        default: started
        choices: [started, stopped, absent]
        description:
          - With started, it restarts the daemons whose settings changed, and ends when the cluster is usable.
          - With absent, it deletes every file in HDFS, and does not ask.
