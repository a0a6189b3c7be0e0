"""A lab kit for real Hadoop."""
