"""Measure the panel of packages again: `python -m tests.benchmarks.panel`.

Each is installed from your index into a scratch folder, and only its figures are kept.
"""

import json
import subprocess
import sys

from metrics import measure
from metrics.history.panel import PANEL
from metrics.source.profiles import ANALYSER_VERSION
from workspaces.files import scratch_folder
from workspaces.interpreters import uv_program

PACKAGES = (
    *("aiohttp==3.11.11", "anyio==4.7.0", "attrs==24.3.0", "black==24.10.0", "click==8.1.7"),
    *("coverage==7.6.9", "django==5.1.4", "fastapi==0.115.6", "flask==3.0.3", "httpx==0.27.2"),
    *("jinja2==3.1.5", "jsonschema==4.23.0", "marshmallow==3.23.2", "packaging==24.2"),
    *("pluggy==1.5.0", "pydantic==2.10.4", "pytest==8.3.4", "requests==2.32.3", "rich==13.9.4"),
    *("starlette==0.41.3", "structlog==24.4.0", "trio==0.27.0", "urllib3==2.3.0"),
    "werkzeug==3.1.3",
)
FIGURES = ("sloc", "sound_share", "erosion", "verbosity", "maintainability")


def figures_of(package):
    install = [uv_program(), "pip", "install", "-q", "--python", sys.executable, "--no-deps"]
    with scratch_folder() as folder:
        subprocess.run([*install, "--target", folder, package], check=True)
        result = measure(folder, exclude=["/bin/", "_tests/"])
    assert not [file for file in result.skipped if file.path.endswith(".py")], result.skipped
    return {name: round(getattr(result.languages["python"], name), 4) for name in FIGURES}


if __name__ == "__main__":
    rows = ",\n".join(f'  "{name}": {json.dumps(figures_of(name))}' for name in PACKAGES)
    PANEL.write_text(f'{{"analyser": "{ANALYSER_VERSION}", "packages": {{\n{rows}\n}}}}\n')
