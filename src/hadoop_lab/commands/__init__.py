"""The Hadoop-compatible launchers: hadoop, hdfs, yarn, mapred and the sbin scripts."""
