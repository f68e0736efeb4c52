"""A branch to put before the gate, and code that it should refuse."""

import json

from tests.support.commands import longwatch
from tests.support.repositories import Repo, tangle, tidy

TWIN = "def twin(a):\n    a.go()\n    return a\n"


def steps(name, lines):
    """A function of so many lines and no branch."""
    return f"def {name}(a):\n" + "".join(f"    a = a{'.b' * n}\n" for n in range(1, lines))


def branch_of(folder, files=()):
    """A repository on a branch, whose base has two tangles and has moved on."""
    repo = Repo(folder)
    base = {"a.py": tangle("old") + tidy(20), "b.py": tangle("growing", 11) + TWIN}
    repo.commit(base | dict(files))
    repo.git("branch", "topic")
    repo.commit({"later.py": tangle("not_ours", 30)})
    repo.git("checkout", "-q", "topic")
    return repo


def gate(repo, *options, code):
    base = () if "--staged" in options else ("--base", "main")
    words = ["gate", repo.path, *base, *options, "--format", "json"]
    return json.loads(longwatch(*words, code=code).stdout)


def violated(result):
    return [(each["rule"], each["function"]) for each in result["violations"]]
