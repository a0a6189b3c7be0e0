"""Hadoop's own shell tests, testHDFSConf.xml, replayed through the kit's hdfs command."""
