"""The Docker form: what this machine does to its containers, and what runs inside them."""
