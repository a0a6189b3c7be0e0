"""Regenerates the files under locks/."""
