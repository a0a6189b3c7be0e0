"""A one-machine cluster's HDFS and settings in one file."""
