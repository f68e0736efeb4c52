"""The way to a model: its address and key, the relay route, and what that route records."""
