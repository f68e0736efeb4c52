"""Estimators and intervals, as pure functions."""
