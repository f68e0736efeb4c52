"""A run's folder: its manifest, and a ledger and snapshots for each trial."""
