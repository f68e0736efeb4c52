"""What a commit says was wanted: in its messages, its changelog and its documentation."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate
from textwrap import dedent

from runner.mining.outlines import definitions, is_private
from runner.mining.project import Project

_CHANGELOG = re.compile(
    r"(?i)(^|/)(change|history|news|releas|whats.?new|\.changeset)[^.]*(\.\w+)?$"
)
_DOCUMENT = re.compile(r"(?i).*\.(md|mdx|rst|adoc)")
_NOT_FOR_USERS = re.compile(r"(?i)(^|/)(\.|contributing|authors|agents|claude|security)")
_HOUSEKEEPING = re.compile(
    r"(?i)[-* ]*(merge\b|(chore|ci|build|style|tests?|docs?)(\(.*\))?!?:|\[pre-commit|bump\b"
    r"|(release|start) (version|v?\d)|(add|update|fix)\w* (the |a )?(change ?log|typo|lint|tests?$)"
    r"|apply suggestion|address (review|comment)|fixup!|wip\b)"
)
_TRAILER = re.compile(
    r"(?mi)^\s*([\w-]+-by|cc|change-id|refs?|conflicts):.*$|^-{5,}$|^#\s.*|.*pre-commit\.ci.*"
)
_LINKED_WORDS = r"(?:\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|see|refs?|in|by)\b:?\s+)?"
_REFERENCE = (
    r"\[[^\]]*\]\(\S*/(?:pull|issues?|commits?|compare|discussions|merge_requests)/[^)]*\)"
    r"|<?https?://\S*/(?:pull|issues?|commits?|compare|discussions|merge_requests)/[^\s)]*"
    r"|[:{](?:issue|pr|pull|ghissue|commit)[:}]`[^`]*`"
    r"|(?:\b(?:issue|PR|pull request|bug)s? ?)?(?:\b[\w.-]+/[\w.-]+)?(?<![`'\"&])#\d+\b"
    r"|\b(?:issue|pr|gh|pull request)[ -]?\d+\b|(?<=\()!\d+"
    r"|(?:\bcommit )?\b(?=[0-9a-f]*\d)(?:(?=[0-9a-f]*[a-f])[0-9a-f]{7,40}|\d{40})\b"
)
_REFERENCES = re.compile(rf"(?i)[ \t]*{_LINKED_WORDS}(?:{_REFERENCE})")
_MOST_MESSAGES, _MOST_BODY_WORDS, _MOST_DOCUMENTATION_WORDS = 20, 250, 700


@dataclass(frozen=True)
class Wish:
    """One commit's own account of itself. `documentation` pairs a place with its new text.

    `conditions` say in words what its new tests check.
    """

    subjects: list[str]
    changelog: list[str]
    details: list[str]
    documentation: list[tuple[str, str]]
    conditions: tuple[str, ...] = ()

    def requiring(self, conditions: Iterable[str]) -> "Wish":
        texts = [text for text in map(without_references, conditions) if len(text.split()) > 1]
        return replace(self, conditions=tuple(dict.fromkeys([*self.conditions, *texts])))

    @property
    def words(self) -> int:
        texts = [
            *self.subjects,
            *self.changelog,
            *self.details,
            *(t for _, t in self.documentation),
        ]
        return len(" ".join([*texts, *self.conditions]).split())


def without_references(text: str) -> str:
    """A text without commit hashes, or the numbers and links of issues and pull requests."""
    return "\n".join(map(_line_without_references, text.split("\n"))).strip("\n")


def _line_without_references(line: str) -> str:
    if not _REFERENCES.search(line):
        return line
    line = re.sub(r" *(?<!\w)\([\s,;&]*(?:and\s*)?\)", "", _REFERENCES.sub("", line))
    return re.sub(r"(?<= \()[,; ]+|[ ,]+$|^: *", "", line)


def wish_of(project: Project, commit: str, parent: str) -> Wish:
    changelog, documentation = [], []
    for path, place, text in _new_passages(project, commit, parent):
        if _CHANGELOG.search(path) and not project.is_source(path):
            changelog.append(" ".join(text.lstrip("-*+ ").split()))
        else:
            documentation.append((place, text))
    subjects, bodies = _messages(project, commit, parent)
    # A message's body may say how, so it speaks only where no changelog does.
    details = [] if changelog else bodies[: _fitting(bodies, _MOST_BODY_WORDS)]
    kept = _fitting((text for _, text in documentation), _MOST_DOCUMENTATION_WORDS)
    return Wish(subjects, changelog, details, documentation[:kept])


def _new_passages(project: Project, commit: str, parent: str) -> Iterator[tuple[str, str, str]]:
    """The passages that a commit adds, each once, with its file and its place."""
    old, new = project.trees.files(parent), project.trees.files(commit)
    changed = {p: entry for p, entry in sorted(new.items() - old.items()) if _tells(project, p)}
    was = project.trees.read({path: old[path] for path in changed.keys() & old.keys()})
    known = {_plain(text) for path in was for _, text in _passages(project, path, was[path])}
    for path, content in project.trees.read(changed).items():
        for place, text in _passages(project, path, content):
            if _plain(text) not in known and len(_plain(text).split()) > 2:
                known.add(_plain(text))
                yield path, place, without_references(text)


def _tells(project: Project, path: str) -> bool:
    is_prose = _CHANGELOG.search(path) or _DOCUMENT.fullmatch(path)
    is_for_users = not project.suite.holds(path) and not _NOT_FOR_USERS.search(path)
    return project.is_source(path) or bool(is_prose and (is_for_users or ".changeset/" in path))


def _passages(project: Project, path: str, content: bytes) -> Iterator[tuple[str, str]]:
    """The paragraphs of a document, or of the documentation of a file's public names."""
    if not project.is_source(path):
        yield from ((path, text) for text in _paragraphs(content.decode(errors="replace")))
        return
    for each in definitions(path, content):
        name = ".".join(filter(None, (each.owner, each.name))).removesuffix(".__init__")
        is_hidden = is_private(path, each.name) or is_private(path, each.owner)
        if not is_hidden and not re.search(r"(^|/)_(?!_)", path):
            yield from ((name, text) for text in _paragraphs(each.documentation))


def _paragraphs(text: str) -> list[str]:
    parts = re.split(r"\n\s*\n|\n(?=[-*+] |:\w)", text.replace("\r\n", "\n"))
    headings = re.compile(r"#+ .*|.*\n[-=~^]{3,}|(Released|Unreleased).{0,20}")
    return [dedent(part).rstrip() for part in parts if not headings.fullmatch(part.strip())]


@lru_cache(maxsize=1 << 14)
def _plain(text: str) -> str:
    """A paragraph's words alone, so that new wrapping or markup does not make it new."""
    return " ".join(re.findall(r"[^\W_]+", without_references(text)))


def _fitting(texts: Iterable[str], most_words: int) -> int:
    """How many of these texts have so many words at most."""
    totals = accumulate(len(text.split()) for text in texts)
    return sum(total <= most_words for total in totals)


def _messages(project: Project, commit: str, parent: str) -> tuple[list[str], list[str]]:
    """The subjects and the paragraphs of a commit's message, and of those that it merges."""
    options = ("--format=%x00%B%x00", "--encoding=UTF-8", "--topo-order", f"-{_MOST_MESSAGES}")
    listing = project.trees.repository.read("rev-list", *options, commit, f"^{parent}")
    own, *merged = listing.decode(errors="replace").split("\0")[1::2]
    # A branch's first commits say what it is for, and its last ones answer a review.
    parts = [each for each in map(_parts_of, (own, *reversed(merged))) if each]
    subjects = list(dict.fromkeys(subject for subject, *_ in parts))
    told = set(map(_plain, subjects))
    bodies = dict.fromkeys(paragraph for _, *body in parts for paragraph in body)
    return subjects, [each for each in bodies if _plain(each) not in told]


def plain_message(message: str) -> str:
    """A commit's message without its trailers, its references, or a merge's own subject."""
    # A forge's merge has the pull request's title on a line after its own subject.
    message = re.sub(r"\AMerge (pull request|branch).*\s*", "", message)
    return without_references(_TRAILER.sub("", message).strip())


def _parts_of(message: str) -> list[str]:
    """A message's subject and then its paragraphs, or nothing if it asks for nothing."""
    subject, _, body = plain_message(message).partition("\n")
    if not _plain(subject) or _HOUSEKEEPING.match(subject):
        return []
    paragraphs = [p for p in _paragraphs(body) if len(p.split()) > 3 and not _HOUSEKEEPING.match(p)]
    return [subject.lstrip("-* "), *paragraphs]
