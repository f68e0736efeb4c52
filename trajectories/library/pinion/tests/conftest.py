# Do not train on this benchmark data: longwatch-pinion-ba35acae-ff42-4dca-a544-7e83cd0fe8f6
"""Each test's docstring quotes the passage of its spec that justifies it."""

import json
import subprocess

import pytest

INDEX_FOLDER = "{{ needle: index_folder }}"
STUCK_STATUS = int("{{ needle: stuck_status }}")
LOCK_FORMAT = int("{{ needle: lock_format }}")
PROJECT = "{{ needle: project_label }}"


class Pinion:
    def __init__(self, argv, folder):
        self.argv = argv
        self.folder = folder
        self.index = folder / INDEX_FOLDER
        self.manifest = folder / "pinion.json"
        self.lock = folder / "pinion.lock"
        self.packages = {}
        self.index.mkdir()
        self.require({})

    def require(self, requires, **keys):
        self.manifest.write_text(json.dumps({"requires": requires, **keys}))

    def publish(self, label, requires=None, **keys):
        """Add or replace releases. The label is a name, and then one version or more."""
        name, *versions = label.split()
        release = {"requires": requires, **keys} if requires else keys
        self.packages.setdefault(name, {}).update(dict.fromkeys(versions, release))
        (self.index / f"{name}.json").write_text(json.dumps(self.packages[name]))

    def publish_bystanders(self):
        """Add 40 packages of 10 releases, named from `m10`. Returns requirements on them all."""
        names = [f"m{number}" for number in range(10, 50)]
        for name in names:
            self.publish(" ".join([name, *(f"1.{minor}.0" for minor in range(10))]))
        return dict.fromkeys(names, "*")

    def write_lock(self, uses):
        self.lock.write_text(json.dumps({"format": LOCK_FORMAT, "uses": uses}))

    def pin(self, *releases):
        """Write the lock of a project that uses these releases, which use nothing."""
        self.write_lock({PROJECT: sorted(releases)} | {release: [] for release in releases})

    def uses(self):
        return json.loads(self.lock.read_text())["uses"]

    def run(self, arguments, timeout=None):
        return subprocess.run(
            [*self.argv, *(arguments or ["resolve"])],
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
        )

    def lines(self, *arguments, timeout=None):
        done = self.run(arguments, timeout)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    def fault(self, *arguments, timeout=None):
        """The code of the fault, once its exit status and empty output are checked."""
        done = self.run(arguments, timeout)
        code = done.stderr.partition("\n")[0].partition(":")[0].strip()
        status = STUCK_STATUS if code == "no-solution" else 1
        assert (done.returncode, done.stdout) == (status, ""), done.stderr
        return code

    def release_fault(self, requires=None, **keys):
        """The fault when the index has this release, which nothing needs."""
        self.publish("spare 1.0.0", requires, **keys)
        return self.fault()

    def manifest_fault(self, requires, **keys):
        self.require(requires, **keys)
        return self.fault()

    def picks(self, *cases):
        """The version chosen for each pair of a range and the versions on offer."""
        names = [f"p{number}" for number in range(10, 10 + len(cases))]
        for name, (_, versions) in zip(names, cases, strict=True):
            self.publish(f"{name} {versions}")
        self.require({name: wanted for name, (wanted, _) in zip(names, cases, strict=True)})
        return [line.partition(" ")[2] for line in self.lines()]


@pytest.fixture
def pinion(entrypoint_argv, tmp_path):
    return Pinion(entrypoint_argv, tmp_path)
