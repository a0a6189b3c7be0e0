"""From a job on disk to its finished output: load, check, ship, follow and report."""
