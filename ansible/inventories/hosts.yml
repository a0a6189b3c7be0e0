---
# A cluster of SSH hosts. Copy this file, put in your own hosts, and run one of:
#   hlab up -i hosts.yml
#   ansible-playbook -i hosts.yml ansible/site.yml
# Each host needs x86-64 Linux, Python 3.10 or later, and your SSH key. It needs no root and no
# internet. This machine becomes the cluster's client. localhost.yml shows the other settings.
all:
  vars:
    ansible_user: student
    # Hadoop believes whatever user name a caller gives, so list only machines that you trust.
    # The cluster's own hosts and this machine are always let in.
    # hlab_allow: [192.0.2.64/28]
    # hlab_ha: true   # then give the group master two hosts
  children:
    master:
      hosts:
        head:
          ansible_host: 192.0.2.10
    workers:
      hosts:
        # The master may be listed here too.
        worker1:
          ansible_host: 192.0.2.11
        worker2:
          ansible_host: 192.0.2.12
          # hlab_address: 198.51.100.12   # where Hadoop listens, if not where SSH does
          # hlab_memory: 12g              # this host's own budget
          # hlab_properties: {dfs.datanode.data.dir: /disk2/hdfs}
          # hlab_home: /data/hadoop-lab   # default: ~/.local/share/hadoop-lab on that host
