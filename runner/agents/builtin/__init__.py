"""Longwatch's own small agent, so that models can be compared in one harness."""
