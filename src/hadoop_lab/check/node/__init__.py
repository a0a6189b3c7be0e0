"""Runs submissions in a sandbox, on Linux and on the jobs' Python. It never gets an answer key."""
