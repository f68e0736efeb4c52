"""A git history, read without checking anything out."""
