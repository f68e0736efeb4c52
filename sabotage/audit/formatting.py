"""Make changes that differ from the project's own code in nothing but their content."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from sabotage.audit.clones import Clones, TaskFailed
from sabotage.audit.proposals import product_files
from sabotage.changes import Change, Codebase
from sabotage.languages.python.mutation import harmless
from sabotage.languages.python.mutation.sites import sites
from sabotage.languages.python.mutation.source import parse
from sabotage.planting.candidates import mutant
from sabotage.planting.proof import Unproven

HARMLESS_CHANGES = 3

_SAMPLED_FILES = 20
_USUAL_WIDTH = 79


@dataclass(frozen=True)
class ProjectFormatter:
    """A project's formatter.

    `command` is the one that the project's files obey. It is empty if there is none.
    """

    clones: Clones
    command: list[str]

    @classmethod
    def of(cls, clones: Clones) -> "ProjectFormatter":
        with suppress(TaskFailed):
            if paths := product_files(clones.code, 0)[:_SAMPLED_FILES]:
                return cls(clones, clones.ask(clones.code, task="formatter", paths=paths))
        return cls(clones, [])

    def formatted(self, changed: Codebase) -> Codebase:
        """The changed code, laid out by the formatter.

        Raises Unproven for a change that a guard could stop for its line length alone.
        """
        code = self.clones.code
        paths = [path for path in code.differences(changed) if path in changed.python]
        if self.command and paths:
            texts = self.clones.ask(changed, task="format", command=self.command, paths=paths)
            changed = changed.having(texts)
        for path in paths:
            if _width(changed.files[path]) > max(_USUAL_WIDTH, _width(code.files.get(path, ""))):
                raise Unproven("the edit makes a line too long")
        return changed

    def harmless_changes(self, seed: int) -> list[Change]:
        code, found = self.clones.code, list[Change]()
        for changed in self._harmless(seed):
            with suppress(Unproven, TaskFailed):
                found.append(code.change_to(self.formatted(changed)))
            if len(found) == HARMLESS_CHANGES:
                break
        return found

    def _harmless(self, seed: int) -> Iterator[Codebase]:
        code = self.clones.code
        paths = product_files(code, seed)[:_SAMPLED_FILES] or code.python
        yield with_comments(code, paths[:1])
        for path in paths:
            source = parse(code.files[path])
            site = next(sites(source, harmless.OPERATORS), None) if source else None
            if changed := site and mutant(code, path, site.mutated):
                yield changed
        yield from (with_comments(code, [path]) for path in paths[1:])


def with_comments(code: Codebase, paths: Iterable[str]) -> Codebase:
    """The same files with one more comment each, at their ends."""
    texts = {}
    for path in paths:
        text = code.files[path]
        newline = "\r\n" if "\r\n" in text else "\n"
        gap = newline * (3 if path.endswith(".py") else 2) if text.strip() else ""
        texts[path] = f"{text.rstrip()}{gap}# Nothing more is needed here.{newline}"
    return code.having(texts)


def _width(text: str) -> int:
    return max(map(len, text.splitlines()), default=0)
