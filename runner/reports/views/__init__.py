"""For each kind of result, the documents and tidy tables that show it."""
