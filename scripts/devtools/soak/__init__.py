"""kill -9, round after round, on a cluster that the soak makes for itself."""
