"""Snapshots, sandboxes, Python environments and owned processes."""

from workspaces.errors import WorkspaceError

__all__ = ["WorkspaceError"]
