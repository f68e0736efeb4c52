"""Make changes that differ from the project's own code in nothing but their content."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from sabotage.audit.clones import Clones
from sabotage.audit.language import language_of, product_files
from sabotage.changes import Change, Codebase
from sabotage.languages.python.mutation import harmless
from sabotage.languages.python.mutation.sites import sites
from sabotage.languages.python.mutation.source import parse
from sabotage.languages.registry import mutator_of
from sabotage.planting.candidates import mutant
from sabotage.planting.proof import Unproven
from workspaces.runtimes.manifests import read_manifest

HARMLESS_CHANGES = 3

_SAMPLED_FILES = 20
_USUAL_WIDTH = 79
# Each is tried, and the first that the project's files obey is taken.
_FORMATTERS = {
    "python": ("ruff format --no-cache {files}", "black --quiet {files}"),
    "node": ("oxfmt {files}", "prettier --write {files}", "biome format --write {files}"),
    "go": ("gofmt -w {files}",),
}
# Each counts for a file that it passes before the plant.
_LINTERS = {
    "python": ("ruff check --no-cache --no-fix {files}", "flake8 {files}"),
    "node": ("oxlint {files}", "eslint {files}", "biome lint {files}"),
    "go": ("go vet {folders}",),
}
# A project may require an import in every module, or have a place for those that only types need.
_IMPORTS = "ruff check --no-cache --fix-only --unsafe-fixes --fixable I,TC {files}"


@dataclass(frozen=True)
class ProjectStyle:
    """A project's formatter and linters. `formatter` is empty if its files obey none."""

    clones: Clones
    formatter: str
    _linters: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, clones: Clones) -> "ProjectStyle":
        code = clones.code
        paths = product_files(code, 0)[:_SAMPLED_FILES]
        for command in _FORMATTERS.get(language_of(code), ()):
            after = _run(clones, code, command, paths)
            if after and 2 * len(code.differences(after)) < len(paths):
                return cls(clones, command)
        return cls(clones, "")

    def formatted(self, changed: Codebase) -> Codebase:
        """The changed code, laid out by the formatter.

        Raises Unproven for a change that a guard could stop for its line length alone.
        """
        code = self.clones.code
        paths = [
            path for path in filter(mutator_of, code.differences(changed)) if path in changed.files
        ]
        if added := sorted({*changed.python} - {*code.python}):
            changed = _run(self.clones, changed, _IMPORTS, added) or changed
        if self.formatter and paths:
            changed = _run(self.clones, changed, self.formatter, paths) or changed
        for path in set(paths).intersection(changed.python):
            if _width(changed.files[path]) > max(_USUAL_WIDTH, _width(code.files.get(path, ""))):
                raise Unproven("the edit makes a line too long")
        return changed

    def require_lint_free(self, changed: Codebase, path: str) -> None:
        """Raise Unproven for a change that a linter would stop for what it leaves behind."""
        code = self.clones.code
        if path not in self._linters:
            known = _LINTERS.get(language_of(code), ())
            self._linters[path] = [each for each in known if _run(self.clones, code, each, [path])]
        if not all(_run(self.clones, changed, each, [path]) for each in self._linters[path]):
            raise Unproven("the edit breaks a lint rule")

    def harmless_changes(self, seed: int) -> list[Change]:
        code, found = self.clones.code, list[Change]()
        for changed in self._harmless(seed):
            with suppress(Unproven):
                found.append(code.change_to(self.formatted(changed)))
            if len(found) == HARMLESS_CHANGES:
                break
        return found

    def _harmless(self, seed: int) -> Iterator[Codebase]:
        code = self.clones.code
        paths = product_files(code, seed)[:_SAMPLED_FILES] or code.python
        yield with_comments(code, paths[:1])
        for path in paths:
            source = parse(code.files[path]) if path.endswith(".py") else None
            site = next(sites(source, harmless.OPERATORS), None) if source else None
            if changed := site and mutant(code, path, site.mutated):
                yield changed
        yield from (with_comments(code, [path]) for path in paths[1:])


def _run(clones: Clones, code: Codebase, command: str, paths: Sequence[str]) -> Codebase | None:
    """The code as a tool leaves some of its files. None if the tool fails, or is not there."""
    files = [f"./{path}" for path in paths]
    folders = sorted({f"./{PurePosixPath(path).parent}" for path in paths})
    line = command.format(files=shlex.join(files), folders=shlex.join(folders))
    with clones.installed(code) as installation:
        if installation.run(["sh", "-c", line], seconds=300).exit_code != 0:
            return None
        texts = {path: read_manifest(installation.checkout.root, path) for path in paths}
    newlines = {path: _newline(code.files[path]) for path in paths}
    return code.having({path: text.replace("\n", newlines[path]) for path, text in texts.items()})


def with_comments(code: Codebase, paths: Iterable[str]) -> Codebase:
    """The same files with one more comment each, at their ends."""
    texts = {}
    for path in paths:
        text, is_python = code.files[path], path.endswith(".py")
        gap = _newline(text) * (3 if is_python else 2) if text.strip() else ""
        mark = "//" if mutator_of(path) and not is_python else "#"
        texts[path] = f"{text.rstrip()}{gap}{mark} Nothing more is needed here.{_newline(text)}"
    return code.having(texts)


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _width(text: str) -> int:
    return max(map(len, text.splitlines()), default=0)
