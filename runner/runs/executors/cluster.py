"""Run trials on a Dask cluster. The coordinator stays the only writer of the run's folder."""

import asyncio
import hashlib
import logging
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, LocalCluster

from metrics import MeasureError
from runner.agents.errors import AccessRefused
from runner.agents.manual import ManualAgent
from runner.agents.scripted import ReplayAgent
from runner.errors import RunError
from runner.runs.executors import worker
from runner.runs.executors.bundles import FileBundle, names_in, pack, pack_authored, unpack
from runner.runs.executors.protocol import Task
from runner.runs.trial import Trial
from runner.store.folders import RECEIPT, TrialFolder
from runner.store.records import RECORD, Stage
from trajectories import Checkpoint, TrajectoryError
from workspaces import WorkspaceError
from workspaces.errors import Cancelled
from workspaces.files import remove, scratch_folder

_LOSSES = 3
_CONNECT_SECONDS, _WAIT_FOR_WORKERS_SECONDS = 30, 900
_FAULTS = (RunError, TrajectoryError, MeasureError, WorkspaceError, OSError)


class _WorkerLost(Exception):
    pass


@contextmanager
def open_cluster(address: str, jobs: int | None) -> Iterator["DaskExecutor"]:
    """Connect to a cluster. Without an address, it starts a cluster on this machine."""
    with ExitStack() as stack:
        place: Any = address or stack.enter_context(
            LocalCluster(
                n_workers=jobs or 1,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                local_directory=str(stack.enter_context(scratch_folder())),
                memory_limit=0,
                silence_logs=logging.CRITICAL,
            )
        )
        try:
            client = stack.enter_context(
                Client(place, timeout=_CONNECT_SECONDS, set_as_default=False)
            )
        except (OSError, ValueError) as error:
            raise RunError(f"--executor dask:{address}: no scheduler answers ({error}).") from error
        yield DaskExecutor(client, jobs or max(1, sum(client.nthreads().values())))


@dataclass
class DaskExecutor:
    client: Client
    capacity: int
    _trials_on: Counter[str] = field(default_factory=Counter)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def run_trial(self, task: Task, last: int | None = None) -> None:
        if isinstance(task.agent, ManualAgent) or task.agent.in_process:
            task.run.run_trial(task.trajectory, task.number, task.agent, last)
            return
        remote = _RemoteTrial(self, task, task.run.trial(task.trajectory, task.number))
        try:
            for checkpoint in remote.trial.checkpoints[:last]:
                if not remote.step(checkpoint):
                    return
            remote.stays = last is not None
        finally:
            remote.leave()

    def assign(self, trial: str, cancel: threading.Event) -> str:
        """The worker that has the trial already, or else the least busy."""
        deadline = time.monotonic() + _WAIT_FOR_WORKERS_SECONDS
        while not (threads := self.client.nthreads()):
            if time.monotonic() > deadline:
                raise WorkspaceError("the cluster has no worker")
            if cancel.wait(0.5):
                raise Cancelled
        holders = self.client.run(worker.holds, trial, on_error="ignore")
        with self._lock:
            address: str = min(
                threads, key=lambda a: (not holders.get(a), self._trials_on[a] / threads[a])
            )
            self._trials_on[address] += 1
        return address

    def release(self, address: str) -> None:
        with self._lock:
            self._trials_on[address] -= 1


@dataclass
class _RemoteTrial:
    """The coordinator's side of a trial on a worker.

    `stays` keeps the trial on its worker, for a later call to go on with.
    """

    executor: DaskExecutor
    task: Task
    trial: Trial
    address: str | None = None
    stays: bool = False

    def step(self, checkpoint: Checkpoint) -> bool:
        trial, task = self.trial, self.task
        # A turn that ended here just before a kill is only in this machine's workspace.
        has_receipt = (self._folder.next_turn(checkpoint.number, trial.ledger) / RECEIPT).exists()
        if has_receipt or not trial.lacks(checkpoint):
            turns = task.run.turns(task.trajectory, task.number, task.agent, trial.ledger)
            return trial.step(turns, checkpoint)
        with trial.permit_for(checkpoint) as is_permitted:
            return is_permitted and self._step_on_worker(checkpoint)

    def leave(self) -> None:
        self.task.run.progress.doing(self.trial.label, None)
        if address := self.address:
            self.address = None
            self.executor.release(address)
            client = self.executor.client
            with suppress(OSError, KeyError, TimeoutError):
                # Dask would try to reach a lost worker for half a minute.
                if not self.stays and address in client.nthreads():
                    client.run(_close, self._key, workers=[address], on_error="ignore")

    def _step_on_worker(self, checkpoint: Checkpoint) -> bool:
        trial, progress = self.trial, self.task.run.progress
        progress.doing(trial.label, f"checkpoint {checkpoint.number}: on a worker")
        try:
            trial.evaluation.inputs.require_unchanged()
            outcome = self._step_with_retries(checkpoint)
            self._record(outcome)
        except _FAULTS as error:
            stage: Stage = "turn" if trial.ledger.awaits_turn(checkpoint.number) else "grade"
            trial.attempts.record_failure(
                stage, checkpoint, WorkspaceError(f"on the cluster: {error}")
            )
            outcome = worker.StepResult()
        for warning in outcome.warnings:
            progress.warn(warning)
        trial.announce(checkpoint)
        if outcome.access_refused:
            raise AccessRefused("the endpoint refused a worker")
        return outcome.goes_on

    def _step_with_retries(self, checkpoint: Checkpoint) -> worker.StepResult:
        for _ in range(_LOSSES):
            self.address = self.address or self.executor.assign(self._key, self._cancel)
            try:
                if outcome := self._ask(checkpoint, None) or self._ask(checkpoint, self._bundle()):
                    return outcome
            except _WorkerLost:
                self.task.run.progress.warn(
                    f"{self.trial.label}: a worker was lost in checkpoint {checkpoint.number}, "
                    "which starts again on another. What that try cost is not recorded."
                )
                self.leave()
        raise WorkspaceError(f"{_LOSSES} workers were lost in this checkpoint")

    def _ask(
        self, checkpoint: Checkpoint, bundle: worker.TrialBundle | None
    ) -> worker.StepResult | None:
        client, path = self.executor.client, self._folder.path
        held = set(names_in(path, worker.is_transferred)) if path.is_dir() else set()
        # As one callable, so that Dask does not search the arguments for tasks of its own.
        call = partial(
            worker.take_step,
            self._key,
            checkpoint.number,
            self.trial.ledger.content(),
            held,
            bundle,
        )
        future = client.submit(call, workers=[self.address], pure=False)
        try:
            while not self._cancel.is_set():
                with suppress(TimeoutError):
                    outcome: worker.StepResult | None = future.result(timeout=0.5)
                    return outcome
                if self.address not in client.nthreads():
                    raise _WorkerLost
        except KilledWorker as error:
            raise _WorkerLost from error
        finally:
            future.cancel()
        raise Cancelled

    def _record(self, outcome: worker.StepResult) -> None:
        """Store what a worker sent. The objects are on disk before the lines that name them."""
        if worker.OWN_GIT in outcome.files:
            remove(self._folder.path / worker.OWN_GIT)
        unpack(outcome.files, self._folder.path, durably=True)
        for line in outcome.lines.splitlines():
            self.trial.ledger.append_line(line, RECORD)

    def _bundle(self) -> worker.TrialBundle:
        task, path = self.task, self._folder.path
        agent, files = _portable(task)
        return worker.TrialBundle(
            versions=worker.VERSIONS,
            config=task.run.config,
            label=task.run.label,
            number=task.number,
            folder_name=task.trajectory.folder.name,
            trajectory=pack_authored(task.trajectory.folder),
            agent=agent,
            agent_files=files,
            options=replace(task.options, config=task.run.config.connection, needs_key=True),
            set_up_files=task.run.files,
            scb_check=task.run.scb_check is not None,
            stored=pack(path, names_in(path, worker.is_transferred)) if path.is_dir() else {},
        )

    @property
    def _folder(self) -> TrialFolder:
        return self.task.run.folder.trial(self.task.trajectory.name, self.task.number)

    @property
    def _cancel(self) -> threading.Event:
        return self.task.run.sandbox.cancel

    @property
    def _key(self) -> str:
        """The name of this trial on its worker.

        The same when the run is resumed, so that a turn which a worker finished is not lost.
        """
        identity = (self._folder.path, self.task.run.folder.manifest().created)
        return hashlib.sha256(repr(identity).encode()).hexdigest()


async def _close(trial: str) -> None:
    await asyncio.to_thread(worker.close, trial)


def _portable(task: Task) -> tuple[str, FileBundle]:
    """The agent's description on a worker, and the files that it needs there."""
    agent = task.agent
    if isinstance(agent, ReplayAgent) and agent.name.startswith("replay:/"):
        root = agent.root(task.trajectory)
        if root.is_relative_to(task.trajectory.folder / "replays"):
            return f"replay:{root.relative_to(task.trajectory.folder / 'replays')}", {}
        return f"replay:{worker.AGENT_FILES}", pack_authored(root)
    if (file := Path(agent.name)).is_absolute():
        return f"{worker.AGENT_FILES}/{file.name}", pack(file.parent, iter([file.name]))
    return agent.name, {}
