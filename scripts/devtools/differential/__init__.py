"""Generated jobs, run the kit's ways and on plain Hadoop, whose answers must agree."""
