"""Folders, locks and a host's facts. A host's own Python runs these, so they need no package."""
