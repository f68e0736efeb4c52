"""Pricing rules: files are parsed into statements, bound into a program, and evaluated."""
