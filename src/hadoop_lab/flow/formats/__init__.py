"""Parquet and Avro, as a step's `records` and as the job's output."""
