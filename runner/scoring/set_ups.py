"""How two runs were made differently, in words."""

from collections.abc import Collection, Iterator, Mapping

from metrics.wording import Sentence, short_list
from runner.scoring.stored_run import StoredRun
from runner.store.config import RunConfig
from runner.store.differences import Mismatch, mismatches

_FILES = {"home_files": "HOME", "workspace_files": "workspace"}
# What is said of the one that has it.
_SWITCHES = {
    "remove_instructions": "works without the repository's own instruction files",
    "start_from": "begins each amendment from the reference's code",
    "keep_conversation": "goes on in one conversation",
    "follow_up": "has a follow-up turn",
}
_OTHERS = {
    "follow_up": "follow-up's prompt",
    "agent_digest": "agent's own files",
    "base_url": "endpoint",
    "settings": "model's settings",
    "context_window": "context window",
    "allowed_hosts": "hosts that they may reach",
    "tools": "tools",
}


def set_up_mismatches(a: RunConfig, b: RunConfig) -> list[Mismatch]:
    """What may differ between two runs and still leave them comparable, where it does."""
    found = mismatches(_settings(a), _settings(b))
    has_one_agent = a.agent == b.agent
    return [
        each for each in found if has_one_agent or each.name not in ("agent_digest", "base_url")
    ]


def _settings(config: RunConfig) -> dict[tuple[str, str], object]:
    values = dict(config) | dict(config.connection) | dict(config.set_up)
    values["start_from"] = config.set_up.start_from == "reference"
    names = ("agent", "model", *_FILES, *_SWITCHES, *_OTHERS)
    own = {("", name): values[name] for name in names if name in values}
    return own | {(each.name, "agent_digest"): each.agent_digest for each in config.trajectories}


def set_up_differences(runs: Mapping[str, StoredRun], tested: Collection[str]) -> list[str]:
    """A sentence for each difference. The conditions in `tested` differ too."""
    (first, a), (second, b) = runs.items()
    found = set_up_mismatches(a.config, b.config)
    said = [text for each in found for text in _worded(each, first, second)]
    said += [Sentence("They differ in their {field}.", field=field) for field in sorted(tested)]
    if not said and not a.manifest.imported and a.config.agent != "manual":
        return [Sentence("The two are set up alike.")]
    return list(dict.fromkeys(said))


def _worded(mismatch: Mismatch, first: str, second: str) -> Iterator[Sentence]:
    _, name, ours, theirs = mismatch
    if name in _FILES:
        yield from _of_files(mismatch, first, second)
    elif name in ("agent", "model"):
        said = f"{{arm}} has the {name} {{{name}}}, and {{control}} {{other_{name}}}."
        values = {name: ours or "none", f"other_{name}": theirs or "none"}
        yield Sentence(said, arm=first, control=second, **values)
    elif name in _SWITCHES and not (ours and theirs):
        yield Sentence(f"Only {{arm}} {_SWITCHES[name]}.", arm=first if ours else second)
    else:
        yield Sentence(f"They differ in the {_OTHERS[name]}.")


def _of_files(mismatch: Mismatch, first: str, second: str) -> Iterator[Sentence]:
    ours, theirs, place = set(mismatch.first), set(mismatch.second), _FILES[mismatch.name]
    for arm, names in ((first, ours - theirs), (second, theirs - ours)):
        if names:
            said = f"Only {{arm}} gets {{files}} in its {place}."
            yield Sentence(said, arm=arm, files=short_list(sorted(names)))
    if names := ours & theirs & set(mismatch.keys):
        said = f"They get different versions of {{files}} in their {place}."
        yield Sentence(said, files=short_list(sorted(names)))
