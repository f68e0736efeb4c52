"""Erosion, verbosity and size of Python source. Nothing here runs the code it reads."""
