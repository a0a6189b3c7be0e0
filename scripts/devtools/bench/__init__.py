"""Times the kit beside stock Hadoop in one run, and compares their outputs."""
