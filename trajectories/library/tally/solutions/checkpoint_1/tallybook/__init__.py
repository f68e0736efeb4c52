"""Shared expenses: sources are parsed into entries, posted to a ledger, and reported."""
