"""Settings, provisioning, daemons and health."""
