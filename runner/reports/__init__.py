"""Compute a run's figures from its ledgers, and show them."""
