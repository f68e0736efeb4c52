"""Read a plan, and turn each of its arms into a request for a run."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from runner.agents.registry import agent_names
from runner.errors import RunError
from runner.plans.file import ArmSection, LimitsSection, PlanFile, RuleSection
from runner.runs.requests import ExecutionRequest, RunRequest
from runner.runs.starting import load_all
from runner.scoring.metrics import ENERGY
from runner.scoring.primary import default_primary
from runner.store.plans import CONTROL, Bar
from trajectories import TrajectoryError
from trajectories.loading import locate
from trajectories.reading import suggest
from trajectories.yaml_file import YamlFile

_NULL_IS_A_WORD = ("agent", "name", "control", "arms")
_NEEDS_VIGILANCE = "nothing would be planted. Add `vigilance: true`."
_NEEDS_ENERGY = "nothing would be measured. Add `energy: true`."
_RELAY_LIMITS = {"request_limit", "token_limit", "cost_limit"}
_OF_VIGILANCE = {"plants", "loud_plants", "cover"}
_OF_THE_PLAN = {"checkpoints", "trials", "seed", "energy", "vigilance", *_OF_VIGILANCE}
_OF_THE_ARM = {
    *("model", "base_url", "key_env", "headers", "api", "settings", "prices", "context_window"),
    *("earlier_specs", "keep_conversation", "allow", "remove_instructions", "start_from"),
}
_PATHS_OF_THE_ARM = {"prompt", "home_files", "workspace_files", "follow_up"}
_FLAG = re.compile(r"(?<![\w/-])--(?!sandbox|image|out\b)([a-z-]+)")


@dataclass(frozen=True)
class Plan:
    """A plan that has been read and checked. Paths in a plan are relative to its file."""

    path: Path
    file: PlanFile
    document: YamlFile

    @classmethod
    def read(cls, path: Path) -> "Plan":
        document = YamlFile(path, null_is_a_word=_NULL_IS_A_WORD)
        plan = cls(path.resolve(), document.parse(PlanFile), document)
        if problems := list(plan._problems()):
            raise TrajectoryError(*problems)
        return plan

    @property
    def names(self) -> list[str]:
        return [arm.name for arm in self.file.arms]

    @property
    def control(self) -> str:
        return self.file.control or self.file.arms[0].name

    @property
    def trajectories(self) -> list[str]:
        return [self._beside(source) for source in self.file.trajectories]

    @property
    def primary(self) -> str:
        has_suite = any(each.suite for each in load_all(self.trajectories))
        return self.file.primary or default_primary(has_suite=has_suite)

    @property
    def bars(self) -> list[Bar]:
        """Each rule, for each arm that it holds for."""
        rules: list[tuple[Any, ...]] = [
            *((each, "bar", each.at_least, each.at_most) for each in self.file.bars),
            *((each, "kill rule", each.below, each.above) for each in self.file.kill_if),
        ]
        return [
            Bar(
                arm=arm,
                metric=rule.metric,
                kind=kind,
                side="at_most" if low is None else "at_least",
                level=high if low is None else low,
                margin=rule.margin,
                confidently=rule.confidently,
            )
            for rule, kind, low, high in rules
            for arm in rule.arms or self._held_to(CONTROL in (low, high))
        ]

    def request(self, arm: ArmSection, where: ExecutionRequest, out: Path) -> RunRequest:
        """An arm's run. `where` has what the command line decides, such as the sandbox."""
        paths = arm.model_dump(include=_PATHS_OF_THE_ARM)
        request = RunRequest.of(
            **where.model_dump(include=set(ExecutionRequest.model_fields)),
            **self.file.model_dump(include=_OF_THE_PLAN),
            **arm.model_dump(include=_OF_THE_ARM),
            **self.limits_of(arm).model_dump(exclude=set() if has_model(arm) else _RELAY_LIMITS),
            **{key: self._path(text) for key, text in paths.items() if text},
            trajectories=self.trajectories,
            agent=self._agent(arm.agent),
            out=out,
        )
        # These paths are not tidied as a user's are, since stored plans hash them as they stand.
        return request.model_copy(update={"tools": (*where.tools, *map(self._path, arm.tools))})

    def limits_of(self, arm: ArmSection) -> LimitsSection:
        return self.file.limits.model_copy(update=arm.limits.model_dump(exclude_unset=True))

    @contextmanager
    def locating_errors(self, arm: ArmSection) -> Iterator[None]:
        """A context in which errors point into the plan.

        Errors about a run's options name the arm's line, and keys in place of flags.
        """
        try:
            yield
        except (RunError, TrajectoryError) as error:
            message = _FLAG.sub(lambda flag: f"`{flag[1].replace('-', '_')}`", str(error))
            place = self.document.place(("arms", self.file.arms.index(arm)))
            raise RunError(f"{place}: {arm.name}: {message}") from error

    def _held_to(self, is_relative: bool) -> list[str]:
        """The arms that a rule holds for.

        A control that was named is the yardstick, and is held to nothing unasked.
        """
        is_spared = is_relative or self.file.control is not None
        return [arm.name for arm in self.file.arms if not (is_spared and arm.name == self.control)]

    def _path(self, text: str) -> Path:
        return self.path.parent / Path(text).expanduser()

    def _beside(self, text: str) -> str:
        return str(self._path(text)) if self._path(text).exists() else text

    def _agent(self, text: str) -> str:
        kind, colon, rest = text.strip().partition(":")
        if colon and kind.lower() in ("replay", "command"):
            return f"{kind.lower()}:{self._beside(rest) if kind.lower() == 'replay' else rest}"
        return str(self._path(text)) if text.lower().endswith((".yaml", ".yml")) else text.lower()

    def _problems(self) -> Iterator[str]:
        file = self.file
        for number, source in enumerate(self.trajectories):
            try:
                locate(source)
            except TrajectoryError as error:
                yield self._at(("trajectories", number), str(error))
        for number, arm in enumerate(file.arms):
            yield from (self._at(("arms", number, key), text) for key, text in self._of_arm(arm))
        yield from (self._at((key,), text) for key, text in self._of_choices())
        for key, rules in (("bars", file.bars), ("kill_if", file.kill_if)):
            for number, rule in enumerate(rules):
                yield from (self._at((key, number), text) for text in self._of_rule(rule))

    def _of_arm(self, arm: ArmSection) -> Iterator[tuple[str, str]]:
        agent = self._agent(arm.agent)
        if list(map(str.casefold, self.names)).count(arm.name.casefold()) > 1:
            yield "name", f"two arms are called {arm.name}. Rename one."
        if not re.search(r":|\.ya?ml$", agent, re.IGNORECASE) and agent not in agent_names():
            yield "agent", f"there is no agent '{arm.agent}'. {suggest(agent, agent_names())}"
        for tool in arm.tools:
            if not self._path(tool).exists():
                yield "tools", f"there is no {tool}. Correct the path."
        if self.file.budget.cost and has_model(arm) and not arm.prices:
            yield "prices", f"a budget in dollars needs `prices` for {arm.name}. Add them."

    def _of_choices(self) -> Iterator[tuple[str, str]]:
        if self.control not in self.names:
            yield "control", f"no arm has this name. {suggest(self.control, self.names)}"
        if not self.file.vigilance:
            idle = self.file.model_dump(include=_OF_VIGILANCE, exclude_defaults=True)
            yield from ((key, _NEEDS_VIGILANCE) for key in idle)
        yield from (("primary", text) for text in self._unmeasured(self.file.primary))

    def _of_rule(self, rule: RuleSection) -> Iterator[str]:
        is_relative = CONTROL in dict(rule).values()
        arms = rule.arms or self._held_to(is_relative)
        for name in set(arms) - set(self.names):
            yield f"there is no arm '{name}'. {suggest(name, self.names)}"
        if not arms or (is_relative and self.control in arms):
            yield "this needs an arm other than the control. Add one, or name it under `arms`."
        yield from self._unmeasured(rule.metric)

    def _unmeasured(self, metric: str | None) -> Iterator[str]:
        if metric == "vigilance" and not self.file.vigilance:
            yield _NEEDS_VIGILANCE
        if metric in ENERGY and not self.file.energy:
            yield _NEEDS_ENERGY

    def _at(self, location: tuple[str | int, ...], problem: str) -> str:
        key = next(part for part in reversed(location) if isinstance(part, str))
        return f"{self.document.place(location)}: {key}: {problem}"


def is_scripted(arm: ArmSection) -> bool:
    return arm.agent.lower().partition(":")[0] in ("reference", "null", "spam", "replay")


def has_model(arm: ArmSection) -> bool:
    """Whether its requests pass through the relay, which counts and limits them."""
    kind = arm.agent.lower().partition(":")[0]
    return not is_scripted(arm) and kind != "manual" and (kind != "command" or arm.api is not None)
