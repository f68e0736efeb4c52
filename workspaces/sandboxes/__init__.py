"""Where untrusted commands run. `Sandbox` is the extension point."""

from workspaces.sandboxes.bubblewrap import Bubblewrap, why_no_bubblewrap
from workspaces.sandboxes.protocol import WORKSPACE, Job, Mount, Sandbox
from workspaces.sandboxes.unconfined import Unconfined

__all__ = ["WORKSPACE", "Bubblewrap", "Job", "Mount", "Sandbox", "Unconfined", "why_no_bubblewrap"]
