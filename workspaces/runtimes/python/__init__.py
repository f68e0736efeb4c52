"""A Python project's requirements, and the cached environments that hold them."""
