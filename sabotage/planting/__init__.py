"""Find edits that make a canary fail, and prove them."""
