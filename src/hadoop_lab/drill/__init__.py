"""Break-and-repair exercises, on a cluster made for them."""
