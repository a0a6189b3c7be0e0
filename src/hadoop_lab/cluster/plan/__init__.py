"""From settings and host facts to a plan. Nothing here changes a host."""
