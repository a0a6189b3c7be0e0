"""What runs in a map or reduce task, under Pydoop's API. Every task imports it: keep it light."""
