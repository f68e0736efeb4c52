"""Where untrusted commands run. `Sandbox` is the extension point."""

from workspaces.mounts import Mount
from workspaces.sandboxes.bubblewrap import Bubblewrap, why_no_bubblewrap
from workspaces.sandboxes.container import Container
from workspaces.sandboxes.protocol import WORKSPACE, Job, Sandbox
from workspaces.sandboxes.unconfined import Unconfined

__all__ = [
    "WORKSPACE",
    "Bubblewrap",
    "Container",
    "Job",
    "Mount",
    "Sandbox",
    "Unconfined",
    "why_no_bubblewrap",
]
