"""Planting in JavaScript and TypeScript."""
