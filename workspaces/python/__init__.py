"""Python for jobs: interpreters, requirements and cached environments."""
