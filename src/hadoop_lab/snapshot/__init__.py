"""A cluster's HDFS and settings in one file."""
