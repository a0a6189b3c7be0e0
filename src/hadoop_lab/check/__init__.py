"""hlab check: a job against itself under other conditions, or against expected records."""
