"""A sandbox's only way out: an HTTP server outside it, which forwards what its routes allow."""
