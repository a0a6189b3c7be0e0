"""Jobs without a cluster: the local runner and the pytest plug-in."""
