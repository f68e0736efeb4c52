"""The language in which an audit plants, and the files that it plants in."""

from metrics.source.roles import suffix_of
from sabotage.changes import Codebase
from sabotage.languages import registry
from sabotage.seeded import seeded_key
from workspaces.runtimes.registry import RUNTIMES, SUFFIXES, RuntimeName, runtime_of

_NOT_PLANTED = (
    ".rs",
    ".java",
    ".kt",
    ".scala",
    ".cs",
    ".c",
    ".cc",
    ".cpp",
    ".rb",
    ".php",
    ".swift",
)


def language_of(code: Codebase) -> RuntimeName:
    """The project's language. A few scripts beside code of another do not make it Python."""
    name = runtime_of(code.files)
    has_manifest = any(each in code.files for each in RUNTIMES[name].manifests)
    others = sum(suffix_of(path) in _NOT_PLANTED for path in code.files)
    own = len(_shipped(code, name))
    return name if own and (has_manifest or own >= others) else "other"


def product_files(code: Codebase, seed: int) -> list[str]:
    """The source that ships, in an order that other files' coming and going does not change."""
    shipped = _shipped(code, runtime_of(code.files))
    return sorted(shipped, key=lambda path: seeded_key(seed, path))


def _shipped(code: Codebase, language: RuntimeName) -> list[str]:
    suffixes = SUFFIXES.get(language, ())
    paths = (path for path in registry.product_files(code) if path.endswith(suffixes))
    return [path for path in paths if not path.endswith("__main__.py")]
