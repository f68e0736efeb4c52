"""Turn the jobs of any CI into guards: one for each check, with the steps that it rests on."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from sabotage.audit.calls import with_called
from sabotage.audit.discovery import commands
from sabotage.audit.discovery.found import Discovery, without_versions
from sabotage.audit.discovery.task_runners import split
from sabotage.audit.guards import CANNOT_RUN, Stage
from sabotage.changes import Codebase

ONLY_INSTALLS = "it only installs, which the audit's set-up does in its place"

_READ_VARIABLES = 'while IFS= read -r line; do export "$line"; done < "$GITHUB_ENV"'
_UNINSTALLS = re.compile(r"\bpip3? uninstall\b")


@dataclass(frozen=True)
class Step:
    """One script of a job. `env` holds words of the shell's, and `options` are for its `set`.

    `why_not` says why it cannot run here. A step that `may_fail` stops nothing.
    """

    name: str
    script: str = ""
    env: Mapping[str, str] = field(default_factory=dict)
    folder: str = ""
    options: str = ""
    why_not: str | None = None
    may_fail: bool = False

    @property
    def text(self) -> str:
        lines = [f"export {name}={word}" for name, word in self.env.items()]
        lines += [f"cd {shlex.quote(self.folder)}"] if self.folder else []
        lines += [f"set {self.options}"] if self.options else []
        return "\n".join([*lines, self.script])


@dataclass(frozen=True)
class CiJob:
    """A job, with one choice from its matrix. It gets the files of its `sources`."""

    place: str
    stage: Stage
    steps: Sequence[Step]
    paths: tuple[str, ...] = ()
    python: str | None = None
    sources: Sequence["CiJob"] = ()


@dataclass
class JobReader:
    """The source of guards from jobs. Of those that differ only in a version, the first counts."""

    code: Codebase
    found: Discovery
    _seen: set[object] = field(default_factory=set)

    def offer(self, job: CiJob) -> None:
        earlier = list(self._inherited(job))
        reports: list[Step] = []
        for step in self._prepared(job, job.steps):
            if step.why_not:
                self._leave_out(job, step, step.why_not)
            elif step.may_fail:
                self._leave_out(job, step, "it may fail, by continue-on-error or allow_failure")
            elif commands.reads_coverage(step.script, self.code):
                reports.append(step)
            else:
                self._offer_step(job, step, earlier)
            earlier += [] if step.why_not or step in reports else [step]
        self._offer_reports(job, reports, earlier)

    def _inherited(self, job: CiJob) -> Iterator[Step]:
        """The steps of each job whose files it gets, with one choice of their matrix."""
        ranked = sorted(job.sources, key=lambda each: each.python == self.found.python)
        for source in {each.place: each for each in ranked}.values():
            yield from (step for step in self._prepared(source, source.steps) if not step.why_not)

    def _offer_step(self, job: CiJob, step: Step, earlier: Sequence[Step]) -> None:
        if commands.reads_the_tree(step.script):
            self._add(job, step.name, [], [*earlier, step])
        elif commands.is_check(step.script):
            self._add(job, step.name, [each for each in earlier if _prepares(each)], [step])
        else:
            self._leave_out(job, step, commands.UNKNOWN)

    def _offer_reports(self, job: CiJob, reports: Sequence[Step], earlier: Sequence[Step]) -> None:
        """The steps that read coverage are one guard, since each may need the one before."""
        settings = (
            self.code.files.get(n, "") for n in ("pyproject.toml", ".coveragerc", "tox.ini")
        )
        texts = [with_called(step.script, self.code) for step in reports]
        if reports and re.search("fail.under", "\n".join([*texts, *settings])):
            self._add(job, "coverage threshold", earlier, reports)
            return
        for step in reports:
            self._leave_out(job, step, "it reports coverage, and has no threshold to fail on")

    def _prepared(self, job: CiJob, steps: Sequence[Step]) -> Iterator[Step]:
        """The steps without their installs, with each task of a task runner on its own."""
        changed = None
        for step in steps:
            installs = commands.installs_in(step.script)
            self.found.installs += [e for e in installs if self._is_new(without_versions(e))]
            script = commands.without_installs(step.script)
            if _UNINSTALLS.search(script):
                changed = f"{CANNOT_RUN} its job removes a package from the environment"
            why = step.why_not or changed or (None if script.strip(" :\n") else ONLY_INSTALLS)
            bare = replace(step, script=script, why_not=why)
            yield from [bare] if why else self._tasks(bare, job.python or self.found.python)

    def _tasks(self, step: Step, python: str | None) -> Iterator[Step]:
        tasks = {} if "TOXENV" in step.env else split(step.script, self.code, python)
        for name, script in (tasks or {step.name: step.script}).items():
            why = commands.why_unsafe(script if tasks else f"{name}\n{script}", self.code)
            yield replace(step, name=name, script=script, why_not=why)

    def _add(self, job: CiJob, name: str, before: Sequence[Step], steps: Sequence[Step]) -> None:
        run = _script(before, steps)
        if self._is_new(job.place, job.stage, job.paths, without_versions(run)):
            self.found.add(name, job.stage, run, paths=job.paths)

    def _leave_out(self, job: CiJob, step: Step, why: str) -> None:
        if self._is_new(job.place, why, without_versions(step.name)):
            self.found.leave_out(f"{job.place}, {step.name}", why)

    def _is_new(self, *key: object) -> bool:
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new


def _prepares(step: Step) -> bool:
    return commands.is_build(step.script) or not commands.is_check(step.script)


def _script(before: Sequence[Step], steps: Sequence[Step]) -> str:
    """Steps, each in a shell of its own. Those `before` earn the guard nothing by failing."""
    if not before and len(steps) == 1:
        return steps[0].text
    lines = []
    for step in (*before, *steps):
        is_excused = step in before or step.may_fail
        lines.append(f"(\n{step.text}\n){' >/dev/null 2>&1 || true' if is_excused else ''}")
        lines += [_READ_VARIABLES] if "GITHUB_ENV" in step.script else []
    return "\n".join(lines)


def name_of(script: str) -> str:
    """A name for a step that has none."""
    first = (commands.without_installs(script) or script).strip().partition("\n")[0]
    return " ".join(first.split())[:60] or "a step"
