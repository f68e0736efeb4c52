"""Progress on standard error: a line for each result, and in a terminal a live view as well."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress

from runner.progress import LISTENER
from runner.reports.document import Text
from runner.reports.render.terminal import Terminal, styled


class LiveProgress:
    def __init__(self, view: progress.Progress, unit: str) -> None:
        self._unit = unit
        self._view = view
        self._lock = threading.Lock()
        self._overall = view.add_task("", total=None)
        self._trials: dict[str, progress.TaskID] = {}
        self._warned: set[str] = set()
        self._done = self._expected = 0

    def warn(self, message: str) -> None:
        with self._lock:
            if message not in self._warned:
                self._warned.add(message)
                self._print(Text(f"Warning: {message}", "warning"))

    def note(self, message: str) -> None:
        self._print(Text(message))

    def expect(self, steps: int) -> None:
        with self._lock:
            self._expected += steps
            self._count()

    def doing(self, subject: str, activity: str | None) -> None:
        with self._lock:
            if subject in self._trials:
                self._view.remove_task(self._trials.pop(subject))
            if activity:
                self._trials[subject] = self._view.add_task(f"{subject}, {activity}", total=None)

    def done(self, subject: str, result: str | None) -> None:
        with self._lock:
            self._done += 1
            self._count()
            if result:
                self._print(Text(f"{subject}, {result}"))

    def _print(self, line: Text) -> None:
        self._view.console.print(styled(line), soft_wrap=True)

    def _count(self) -> None:
        self._view.update(
            self._overall, description=f"{self._done} of {self._expected} {self._unit}"
        )


@contextmanager
def live_progress(unit: str = "checkpoints") -> Iterator[LiveProgress]:
    """A display that also hears from the API's functions while it is open."""
    console = Terminal(stderr=True, highlight=False)
    view = progress.Progress(
        progress.SpinnerColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    listener = LiveProgress(view, unit)
    token = LISTENER.set(listener)
    try:
        with view:
            yield listener
    finally:
        LISTENER.reset(token)
