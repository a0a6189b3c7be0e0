"""The engine of --local, which needs no cluster."""
