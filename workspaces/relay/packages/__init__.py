"""The user's package indexes, read-only: Python's, npm's and Go's, behind one route."""

from workspaces.relay.packages.route import PackageRoute

__all__ = ["PackageRoute"]
