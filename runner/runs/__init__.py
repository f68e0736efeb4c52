"""Start, resume and regrade runs: the checkpoint loop, and all that it needs."""
