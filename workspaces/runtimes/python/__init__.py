"""Python: what a project asks for, the cached environments that hold it, and pytest."""
