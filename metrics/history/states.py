"""A tree's figures at one commit. Code that cannot be read must never look like an improvement."""

from collections.abc import Collection
from dataclasses import dataclass

from metrics.source.results import Figures, Skipped, Unparsed
from metrics.source.tree import Tree
from metrics.source.unparsed import hiding_wear

MAX_UNREAD_SHARE = 0.01


@dataclass(frozen=True)
class State:
    """The figures of a tree at one commit."""

    figures: Figures
    test_sloc: int | None
    skipped: tuple[Skipped, ...]
    unparsed: tuple[Unparsed, ...]

    @classmethod
    def of(cls, tree: Tree, paths: Collection[str] | None = None) -> "State":
        """With `paths`, the figures are of those files alone."""
        figures = tree.totals.figures() if paths is None else tree.totals.figures_of(paths)
        return cls(figures, tree.test_sloc, tree.skipped(figures.sloc), tree.unparsed)

    @property
    def unread(self) -> dict[str, Skipped]:
        return {file.path: file for file in self.skipped if not file.is_test}

    def why_doubtful(self, before: "State | None") -> str | None:
        """Why a fall in wear since an earlier state may be none."""
        if before is None:
            return None
        said = hiding_wear((before.figures, before.unparsed), (self.figures, self.unparsed))
        # As plain text, a shared report leaves all of it out, like a commit's other reasons.
        return said and str(said)

    def why_unknown(self, before: "State | None") -> str | None:
        unread = self.unread
        new = [file for path, file in unread.items() if before and path not in before.unread]
        shares = [1 if file.share is None else file.share for file in unread.values()]
        if not new and sum(shares) <= MAX_UNREAD_SHARE:
            return None
        file = (new or list(unread.values()))[0]
        more = f", and {len(unread) - 1} more" if len(unread) > 1 else ""
        return f"the analyser cannot read {file.path} ({file.reason}){more}"
