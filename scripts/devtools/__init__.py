"""What scripts/lock and scripts/bench run."""
