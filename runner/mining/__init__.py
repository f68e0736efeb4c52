"""The work of `mine`: a git history becomes trajectories that the project's own suite grades."""
