"""Find edits that make a canary flip, and prove them."""
