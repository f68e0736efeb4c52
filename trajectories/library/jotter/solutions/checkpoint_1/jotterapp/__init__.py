"""A small HTTP service for private notes."""
