"""A finished job's history, as one offline page."""
