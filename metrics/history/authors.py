"""Whose work a commit is: an agent's, a bot's or a person's, and for a merge its branch's."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from metrics.history.repository import Commit
from metrics.history.selection import main_line

Group = TypeVar("Group")

# Each is an address or an account, since Claude, Devin and Jules are people's names too.
_AGENT = re.compile(
    r"<(noreply|claude)@anthropic\.com>|<(noreply|codex)@openai\.com>|<cursoragent@cursor\.com>"
    r"|<amp@ampcode\.com>|@aider\.chat>|\(aider\)|<openhands@all-hands\.dev>|@opencode\.ai>"
    r"|<qwen-coder@|<crush@charm\.land>|<agent@warp\.dev>|<junie@jetbrains\.com>"
    r"|[<+](copilot|claude|codex)@(users\.noreply\.)?github\.com>"
    r"|^(claude( code| (opus|sonnet|haiku)\b[^<]*)?|(github )?copilot|(openai )?codex( agent)?"
    r"|cursor( agent)?|gemini([ -]cli)?) <"
    r"|\b(claude|copilot-swe-agent|chatgpt-codex-connector|devin-ai-integration|google-labs-jules"
    r"|gemini-code-assist|cursor|factory-droid|opencode-agent|amazon-q-developer)\[bot\]",
    re.IGNORECASE,
)
_AGENTS = r"\[?(claude|codex|copilot|cursor|gemini|aider|amp|opencode|crush|devin|openhands)\b"
_AGENT_NOTE = re.compile(
    rf"^\W*((amp-thread-id|claude-session):|(generated|assisted|made)[- ](by|with):? *{_AGENTS})",
    re.IGNORECASE | re.MULTILINE,
)
_BOT = re.compile(
    r"\[bot\]|[ _-]bot <|<(bot|actions?|github-actions)@"
    r"|^(dependabot|renovate|github[ -]actions)\b",
    re.IGNORECASE,
)


def is_by_agent(commit: Commit) -> bool:
    """Whether a commit names a known coding agent, as an author or in its message."""
    return any(map(_AGENT.search, commit.people)) or bool(_AGENT_NOTE.search(commit.body))


def is_by_bot(commit: Commit) -> bool:
    """Whether a commit is by a program that is no agent, such as a formatter or a release job."""
    return bool(_BOT.search(commit.people[0])) and not is_by_agent(commit)


def merged_branches(commits: Sequence[Commit]) -> dict[str, list[Commit]]:
    """By each merge on the main line, the commits that it brought in, less other merges."""
    line = main_line(commits)
    unseen = {commit.sha: commit for commit in commits}
    branches = {}
    for commit in line:
        del unseen[commit.sha]
        pending, brought = commit.parents[1:], []
        while pending:
            if each := unseen.pop(pending.pop(), None):
                brought.append(each)
                pending += each.parents
        if own := [each for each in brought if len(each.parents) < 2]:
            branches[commit.sha] = own
    return branches


def shares_of(
    branch: Iterable[Commit],
    group_of: Callable[[Commit], Group],
    lines: Mapping[str, int],
) -> dict[Group, float]:
    """Each group's share in a branch, by the source `lines` that its commits added.

    A bot has none beside others, since what it commits is often undone before the merge.
    """
    commits = list(branch)
    commits = [each for each in commits if not is_by_bot(each)] or commits
    has_lines = any(lines.get(each.sha) for each in commits)
    weights: Counter[Group] = Counter()
    for commit in commits:
        weights[group_of(commit)] += lines.get(commit.sha, 0) if has_lines else 1
    return {group: weight / weights.total() for group, weight in weights.items() if weight}
