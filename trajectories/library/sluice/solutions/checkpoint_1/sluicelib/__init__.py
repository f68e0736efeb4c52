"""A typed data pipeline over CSV and JSON Lines."""
