"""An agent's own side of a turn: what it did, what it says it used, and how it ended."""

from collections import Counter
from dataclasses import dataclass, field

from runner.agents.endpoints.endings import FAULTS, Ending, Problem, rule_for
from runner.agents.endpoints.error_bodies import one_line
from runner.agents.protocol import TurnContext
from runner.store.records import StopReason, ToolCallCounts
from runner.store.usage import Tokens
from trajectories.transcript import Step, ToolCall
from workspaces.files import write_atomically
from workspaces.processes import Limit, Outcome

# How a turn ended whose last reply ended so.
LAST_REPLIES: dict[Ending | None, tuple[StopReason, str]] = {
    "overflow": ("context_limit", "the conversation outgrew the model's context"),
    "refused": ("refused", "the model, or its provider's filter, refused to go on"),
    "truncated": ("truncated", "the model's last reply was cut off at its length limit"),
    "malformed": ("malformed_tool_calls", "the model's last tool call was malformed"),
}


@dataclass
class TurnLog:
    """An agent's own record of a turn.

    `limit` is the sandbox's limit that ended it. `unknown` keeps what no reader understood.
    `models` has the model of each reply, by the reply's id.
    """

    agent: str
    version: str | None = None
    steps: list[Step] = field(default_factory=list)
    tokens: Tokens | None = None
    cost: float | None = None
    conduct: ToolCallCounts | None = None
    stop_reason: StopReason = "finished"
    detail: str | None = None
    endpoint_error: Problem | None = None
    exit_code: int | None = None
    limit: Limit | None = None
    unknown: list[object] = field(default_factory=list)
    models: dict[str, str] = field(default_factory=dict)

    @property
    def replies_by_model(self) -> dict[str, int]:
        return Counter(self.models.values())

    @property
    def has_acted(self) -> bool:
        """Whether its events show a model at work. Plain text may be a banner or a complaint."""
        return bool(self.tokens and self.tokens.total) or any(step.calls for step in self.steps)

    def say(self, message: str = "", reasoning: str = "") -> Step:
        """Add to the agent's current step. A tool's result closes a step."""
        if not self.steps or any(call.result is not None for call in self.steps[-1].calls):
            self.steps.append(Step())
        step = self.steps[-1]
        step.message += message
        step.reasoning += reasoning
        return step

    def call(self, call_id: object, name: object, arguments: object) -> None:
        named = arguments if isinstance(arguments, dict) else {"input": arguments}
        self.say().calls.append(ToolCall(str(call_id), str(name), named))

    def answer(self, call_id: object, result: object, **extra: object) -> None:
        """Add a result to its tool call. Raises KeyError for a call that was never made."""
        call = {call.id: call for step in self.steps for call in step.calls}[str(call_id)]
        call.result = str(result or "")
        call.extra = {name: value for name, value in extra.items() if value is not None}

    def stop(self, reason: StopReason, detail: object = None) -> None:
        self.stop_reason = reason
        self.detail = None if detail is None else one_line(str(detail))

    def note_endpoint_error(self, said: object, status: object = None) -> None:
        """Take the agent's word that its request failed, for when no relay saw it."""
        message = one_line(str(said))
        rule = rule_for(status if isinstance(status, int) else 0, (), message)
        if rule.ending in FAULTS:
            self.endpoint_error = Problem(rule.ending, message, rule.advice)
        else:
            self.stop(*LAST_REPLIES[rule.ending])

    def note_exit(self, outcome: Outcome) -> None:
        self.exit_code = outcome.exit_code
        self.limit = outcome.limit if outcome.exit_code != 0 else None
        if outcome.exit_code and self.stop_reason == "finished":
            said = f"the agent exited with code {outcome.exit_code}: {last_words(outcome)}"
            self.stop("crashed", said.removesuffix(": "))

    def note_usage_limit(self, outcome: Outcome) -> None:
        """Read a crashed agent's last lines, which may be all that tells of its login's limit."""
        if self.stop_reason == "crashed" and not self.endpoint_error:
            for said in (self.detail or "", _last_line(outcome.stdout), last_words(outcome)):
                if not said.startswith("{") and rule_for(0, (), said).ending == "stop":
                    self.note_endpoint_error(said)


def last_words(outcome: Outcome) -> str:
    return outcome.errors.rpartition("\n")[2][:200]


def _last_line(output: bytes) -> str:
    return output.rstrip().rpartition(b"\n")[2][:200].decode(errors="replace")


def keep_output(turn: TurnContext, outcome: Outcome) -> None:
    write_atomically(turn.records / "stdout.txt", outcome.stdout)
    write_atomically(turn.records / "stderr.txt", outcome.stderr)
