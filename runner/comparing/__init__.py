"""Set two runs side by side."""
