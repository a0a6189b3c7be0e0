"""Commands that are typed on a machine without Hadoop, and run on the cluster's client node."""
