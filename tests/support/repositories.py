"""Real git repositories with chosen authors and dates."""

import os
import subprocess

from tests.support.files import write

DAY = 86_400
START = 1_700_000_000


class Repo:
    def __init__(self, path):
        self.path, self.day = path, 0
        path.mkdir(exist_ok=True)
        self.git("init", "-q", "-b", "main")

    def git(self, *words, author="dev"):
        env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        for role in ("AUTHOR", "COMMITTER"):
            env[f"GIT_{role}_NAME"], env[f"GIT_{role}_EMAIL"] = author, f"{author}@example.org"
            env[f"GIT_{role}_DATE"] = f"{START + self.day * DAY} +0000"
        done = subprocess.run(["git", *words], cwd=self.path, env=env, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode().strip()

    def commit(self, files=(), message="Work", *, days=1, author="dev"):
        """A file whose content is None is deleted."""
        self.day += days
        files = dict(files)
        for name in [name for name, content in files.items() if content is None]:
            (self.path / name).unlink()
            del files[name]
        write(self.path, files)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message, author=author)
        return self.git("rev-parse", "HEAD")


def tangle(name="tangle", branches=10):
    """A function whose complexity is one more than its branches."""
    return f"def {name}(x):\n" + "".join(f"    if x == {n}: x += {n}\n" for n in range(branches))


def tidy(lines, name="v"):
    return "".join(f"{name}{n} = {n}\n" for n in range(lines))
