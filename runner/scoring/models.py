"""Which models did a run's work, and whether that is the one that was asked for."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from metrics.wording import Sentence
from runner.scoring.run_results import ModelShare
from runner.scoring.stored_run import StoredRun
from runner.store.usage import Usage

# A snapshot's date, or a version of the same model, as in -2026-04-23, -0528, @20251001 or -002.
_SNAPSHOT = re.compile(r"[-@](\d{4}-\d\d-\d\d|\d\d-\d\d(\d\d)?|\d{8}|\d{4}|00\d)$")
# A router's or a folder's prefix, and marks that choose no other model.
_DECORATION = re.compile(r".*/|[-:]latest$|:(free|nitro|floor)$|\[1m\]$|\.gguf$")


def served_by(run: StoredRun) -> list[ModelShare]:
    """Each model's share of the replies that did the work, the largest first."""
    replies: Counter[str] = Counter()
    for end in run.ends:
        replies.update(_replies(end.usage or Usage()))
    asked, total = run.config.connection.model, replies.total()
    return [
        ModelShare(
            model=model,
            replies=count,
            share=count / total,
            as_asked=asked is None or is_same_model(asked, model),
        )
        for model, count in replies.most_common()
    ]


def _replies(usage: Usage) -> Mapping[str, int]:
    # Older runs name their models without counts, and with those of side requests.
    if not usage.replies_by_model and len(usage.served_models) == 1 and usage.requests:
        return {usage.served_models[0]: usage.requests}
    return usage.replies_by_model


def is_same_model(asked: str, served: str) -> bool:
    """Whether a server's name for a model is the one asked for, or a snapshot of it."""
    asked, served = (_DECORATION.sub("", name.lower()) for name in (asked, served))
    return _parts(asked) in (_parts(served), _parts(_SNAPSHOT.sub("", served)))


def _parts(name: str) -> tuple[list[str], list[str]]:
    # Routers write claude-4.5-sonnet for claude-sonnet-4-5.
    return sorted(re.findall(r"[a-z]+", name)), re.findall(r"\d+", name)


def other_models(asked: str | None, shares: Sequence[ModelShare]) -> list[Sentence]:
    """A sentence on who did the work, unless that was the model asked for alone."""
    if len(shares) < 2 and all(each.as_asked for each in shares):
        return []
    if len(shares) == 1:
        said = "{model} did the work, not {asked_model}, which was asked for."
        return [Sentence(said, model=shares[0].model, asked_model=asked)]
    listed = ", ".join(f"{each.model} {_percent(each.share)}" for each in shares)
    said = "{count} models did the work, by their share of the replies: {model}."
    return [Sentence(said, count=len(shares), model=listed)]


def _percent(share: float) -> str:
    return "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"
