"""Audit a repository's guards: plant each defect alone in a clone, and see which check objects."""
