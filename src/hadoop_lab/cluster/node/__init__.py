"""What runs on a node: link, format, start, stop and health. Every interface calls these."""
