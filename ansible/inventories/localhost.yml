---
# One node on this machine, with every setting that an inventory can give.
#   ansible-playbook -i ansible/inventories/localhost.yml ansible/site.yml
all:
  vars:
    # hlab_home: /srv/lab             # the cluster's state; default: $HLAB_HOME
    # hlab_cache: /srv/lab-cache      # downloads; default: $HLAB_CACHE
    # hlab_memory: 4g                 # one budget for daemons and jobs
    # hlab_port_offset: 100           # added to every port
    # hlab_users: [alice, bob]        # further HDFS users, for HADOOP_USER_NAME
    # hlab_with: [spark, hive]        # add-ons
    # hlab_ha: true                   # two NameNodes and two ResourceManagers
    hlab_properties: {}
    #   dfs.blocksize: 16m
    #   core-site:my.key: mine        # a key of your own names its file
  children:
    master:
      hosts:
        localhost:
          ansible_connection: local
    workers:
      hosts:
        localhost:
