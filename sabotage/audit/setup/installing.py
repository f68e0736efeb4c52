"""The set-up of guards: install what each needs, in the sandbox, and show it to them."""

import os
import shutil
import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import mkdtemp

from sabotage.audit import outputs
from sabotage.audit.calls import with_called
from sabotage.audit.clones import Clones, Network
from sabotage.audit.guards import BEFORE_PUBLISH, Guard
from sabotage.audit.repository import AuditedRepository
from sabotage.audit.setup.finding import Needs
from sabotage.audit.setup.need import STORE, Need
from workspaces.files import mirror
from workspaces.mounts import Mount
from workspaces.runtimes.cache import INSTALL_LIMITS, CachedFolder, failed_install
from workspaces.runtimes.protocol import Tools

# uv trusts only its own certificates, unless it is told of the machine's.
_BEFORE = """exec >&2
trusted=/etc/ssl/certs/ca-certificates.crt
[ ! -f $trusted ] || export SSL_CERT_FILE=$trusted
"""


class SetupFailed(Exception):
    """A guard's set-up failed. The message has its command, and `output` what that printed."""

    def __init__(self, need: Need, output: str) -> None:
        super().__init__(f"`{need.script.splitlines()[-1]}` failed to set up {need.what}")
        self.output = output


@dataclass
class _Store:
    """Where a need was installed. `free` has the copies that no guard is writing."""

    result: Path | SetupFailed | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)
    free: SimpleQueue[Path] = field(default_factory=SimpleQueue)


@dataclass
class Setup:
    """The installs for an audit's guards, each made once. Without `needs`, none is made."""

    clones: Clones
    repository: AuditedRepository
    needs: Needs | None
    _stores: defaultdict[str, _Store] = field(default_factory=lambda: defaultdict(_Store))
    _planned: dict[Guard, list[Need]] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def needs_of(self, guard: Guard) -> list[Need]:
        if self.needs and guard not in self._planned:
            is_hook = guard.stage in BEFORE_PUBLISH and ".git/hooks/" in guard.run
            text = f"{guard.run}\n{self.repository.hook_text(guard.stage) if is_hook else ''}"
            self._planned[guard] = list(self.needs.of(with_called(text, self.clones.code)))
        return self._planned.get(guard, [])

    @contextmanager
    def tools_for(self, guard: Guard) -> Iterator[Tools]:
        """What one run of a guard needs. Raises SetupFailed."""
        if self.needs is None:
            with self._lock:
                tools = self._users_hooks
            yield tools
            return
        earlier = using = Tools(env={"LONGWATCH_SET_UP": "1"})
        with ExitStack() as stack:
            for need in self.needs_of(guard):
                folder = self._provide(need, earlier)
                earlier += self._shown(need, folder, {}, writable=False)
                own = (
                    stack.enter_context(self._own_copy(need, folder)) if need.is_written else folder
                )
                using += self._shown(need, own, need.using, writable=need.is_written)
            yield using

    def _provide(self, need: Need, earlier: Tools) -> Path:
        with self._lock:
            store = self._stores[need.key]
        with store.lock:
            if store.result is None:
                try:
                    store.result = self._installed(need, earlier)
                except SetupFailed as failure:
                    store.result = failure
        if isinstance(store.result, SetupFailed):
            raise store.result
        return store.result

    def _installed(self, need: Need, earlier: Tools) -> Path:
        clones, install = self.clones, partial(self._install, need, earlier)
        if self._can_move:
            python = clones.environment
            inputs = [clones.sandbox.isolation, str(python.mount.source), python.packages]
            inputs += [python.interpreter.version, need.key, *earlier.path]
            return CachedFolder.provide("setup", inputs, install).folder
        install(folder := Path(mkdtemp(dir=clones.folder)))
        self._stores[need.key].free.put(folder)
        return folder

    def _install(self, need: Need, earlier: Tools, folder: Path) -> None:
        for name, text in need.files.items():
            (folder / name).write_text(text, encoding="utf-8")
        env = {"STORE": STORE, "PYTHONDONTWRITEBYTECODE": "", **need.installing}
        own = self._shown(need, folder, env, writable=True)
        tools = earlier + own + Tools(tuple(map(Mount.in_place, need.mirrors)))
        argv = ["sh", "-ec", _BEFORE + need.script]
        with self.clones.job(self.clones.code, argv, tools) as job:
            job = replace(job, env={**job.env, **own.env}, limits=INSTALL_LIMITS)
            outcome = self.clones.run(job, Network(need.hosts, index=True))
        if outcome.exit_code != 0:
            raise SetupFailed(need, outputs.plain(failed_install(outcome).output.encode()))

    def _shown(self, need: Need, folder: Path, more: Mapping[str, str], *, writable: bool) -> Tools:
        mount = Mount(folder, f"/opt/setup/{need.key}", writable)
        place = self.clones.sandbox.locate(mount)
        env = {name: text.replace(STORE, place) for name, text in {**need.env, **more}.items()}
        return Tools((mount,), (f"{place}/bin",), env)

    @contextmanager
    def _own_copy(self, need: Need, folder: Path) -> Iterator[Path]:
        """A folder that no other run writes. Where it cannot be moved, runs wait for their turn."""
        free = self._stores[need.key].free
        try:
            copy = free.get(block=not self._can_move)
        except Empty:
            mirror(folder, copy := Path(mkdtemp(dir=self.clones.folder), "copy"))
        try:
            yield copy
        finally:
            free.put(copy)

    @property
    def _can_move(self) -> bool:
        """Whether the sandbox shows any folder at one path, which installed programs name."""
        return self.clones.sandbox.isolation != "none"

    @cached_property
    def _users_hooks(self) -> Tools:
        """The hooks that the user's pre-commit has installed. They are shown read-only."""
        caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        cache = Path(os.environ.get("PRE_COMMIT_HOME") or caches / "pre-commit").resolve()
        store = Mount(self.clones.folder / "pre-commit", "/opt/pre-commit", writable=True)
        store.source.mkdir()
        mounts = [store]
        if (cache / "db.db").is_file():
            shutil.copy(cache / "db.db", store.source)
            mounts.append(Mount.in_place(cache))
        return Tools(tuple(mounts), env={"PRE_COMMIT_HOME": self.clones.sandbox.locate(store)})
