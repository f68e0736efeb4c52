"""Ask an installer on the host for its settings."""

import json
import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from typing import Any

from workspaces.errors import WorkspaceError
from workspaces.files import scratch_folder


def ask_installer(argv: Sequence[str], env: Mapping[str, str]) -> dict[str, Any]:
    """The JSON object that a command prints, or an empty one if its program is not installed."""
    if shutil.which(argv[0]) is None:
        return {}
    # In an empty project, so that no project's own settings are taken for the user's.
    with scratch_folder() as nowhere:
        (nowhere / "package.json").write_text("{}", encoding="utf-8")
        try:
            printed = subprocess.check_output(
                argv,
                stdin=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=nowhere,
                env={**os.environ, **env},
                timeout=60,
            )
            return dict(json.loads(printed))
        except (OSError, ValueError, subprocess.SubprocessError):
            # Its own complaint could quote a credential.
            raise WorkspaceError(f"`{' '.join(argv)}` cannot read its settings") from None
