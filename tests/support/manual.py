"""Read the manual, and do as it says.

A block marked `sh` needs no key and no data, and its `longwatch` lines are run. `# exits N` gives a
line's exit code. A `python` block that imports from Longwatch is run too.
"""

import re
import shlex
import shutil
import subprocess
import sys
import zipfile

from tests.support.commands import longwatch
from tests.support.files import ROOT, write
from tests.support.projects import PROJECT, git, repository

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
# Its commands run the whole bundled library.
VENDOR_TEST = "vendor-test.md"
# Its commands are one shell script, which begins by installing Longwatch.
TUTORIAL = "tutorial.md"


def blocks(page, language=r"\w*"):
    found = re.findall(r"(?ms)^```(\w*)\n(.*?)^```$", PAGES[page].read_text("utf-8"))
    return [text for kind, text in found if re.fullmatch(language, kind)]


def commands(page, language=r"\w*"):
    lines = "".join(blocks(page, language)).replace("\\\n", "").splitlines()
    return [line for line in lines if line.startswith("longwatch ")]


def readers_project(folder):
    """A repository with a release, and a branch that has left main."""
    repository(folder, PROJECT)
    git(folder, "tag", "v2.0")
    for branch in ("main", "feature"):
        git(folder, "checkout", "--quiet", "-B", branch)
        write(folder, {f"src/till/{branch}.py": "RATE = 1\n"})
        git(folder, "add", "--all")
        git(folder, "commit", "--quiet", "-m", "More")
    shutil.copytree(ROOT / "docs/examples", folder / "docs/examples")
    with zipfile.ZipFile(folder / "work.zip", "w") as work:
        work.writestr("tally.py", "print(0)\n")
    return folder


def follow(page, folder):
    readers_project(folder)
    for line in commands(page, "sh"):
        code = re.search(r"# exits (\d)", line)
        longwatch(
            *shlex.split(line, comments=True)[1:], cwd=folder, code=int(code[1]) if code else 0
        )
    for program in blocks(page, "python"):
        if program.startswith("from runner "):
            subprocess.run([sys.executable, "-c", program], cwd=folder, check=True)
