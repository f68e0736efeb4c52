"""Planting in Go."""
