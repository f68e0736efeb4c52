"""Which files hold a program's code, in any common language, whether or not we can parse it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from metrics.source.languages import BY_SUFFIX
from metrics.source.results import OtherLanguage
from metrics.source.roles import MINIFIED, Roles, marked_folders, suffix_of

SHELL = "Shell"
# Past this share of new lines in a language that the analyser lacks, the rest would mislead.
MOST_OTHER_SHARE = 0.1

_SUFFIXES = {
    "C or C++": ".c .h .cc .cpp .cxx .c++ .hh .hpp .hxx", "CUDA": ".cu .cuh", "Swift": ".swift",
    "Objective-C or MATLAB": ".m .mm", "C#": ".cs", "F#": ".fs .fsx", "Visual Basic": ".vb",
    "Kotlin": ".kt .kts", "Scala": ".scala", "Groovy": ".groovy", "Clojure": ".clj .cljs .cljc",
    "Vue": ".vue", "Svelte": ".svelte", "Astro": ".astro", "Ruby": ".rb", "PHP": ".php",
    "Perl": ".pl .pm", "Lua": ".lua", "R": ".r .R", "Julia": ".jl", "Tcl": ".tcl",
    "Cython": ".pyx .pxd", "CoffeeScript": ".coffee", "GDScript": ".gd", "Haskell": ".hs",
    SHELL: ".sh .bash .zsh .fish .ps1 .bat", "OCaml": ".ml .mli", "Elixir": ".ex .exs",
    "Erlang": ".erl .hrl", "Elm": ".elm", "Gleam": ".gleam", "Lisp": ".lisp .scm .rkt .el",
    "Dart": ".dart", "Zig": ".zig", "Nim": ".nim", "Crystal": ".cr", "Solidity": ".sol",
    "Pascal": ".pas", "Ada": ".adb .ads", "Fortran": ".f .F90 .f90 .f95", "COBOL": ".cob",
    "Assembly": ".asm",
}  # fmt: skip
_OTHER_LANGUAGES = {suffix: name for name, each in _SUFFIXES.items() for suffix in each.split()}
CODE_SUFFIXES = (*BY_SUFFIX, *sorted(_OTHER_LANGUAGES))


def is_other_language(path: str) -> bool:
    """Whether a file is in a programming language that the analyser does not know."""
    return suffix_of(path) in _OTHER_LANGUAGES


def as_if_parsed(path: str) -> str:
    """The path by which to find a file's role, since only languages that are parsed have roles."""
    return f"{path.rpartition('.')[0]}.py" if is_other_language(path) else path


def is_code(path: str) -> bool:
    """Whether a file is in a programming language. Lock files, data and documents are not."""
    is_named_so = suffix_of(path) in BY_SUFFIX or is_other_language(path)
    return is_named_so and not MINIFIED.fullmatch(path.rpartition("/")[2])


def other_source(paths: Sequence[str], roles: Roles) -> list[str]:
    """Those of a tree's files that would be source, if the analyser knew their language."""
    marked = marked_folders(paths)
    others = (path for path in filter(is_other_language, paths) if not roles.is_excluded(path))
    return [path for path in others if roles.of(as_if_parsed(path), marked) == "source"]


def other_languages(
    paths: Sequence[str], count_lines: Callable[[Sequence[str]], Iterable[int]]
) -> tuple[OtherLanguage, ...]:
    """The lines of such files by language, the largest first."""
    names = [_OTHER_LANGUAGES[suffix_of(path)] for path in paths]
    lines: Counter[str] = Counter()
    files: Counter[str] = Counter()
    for name, count in zip(names, count_lines(paths), strict=True):
        lines[name] += count
        files[name] += count > 0
    return tuple(OtherLanguage(name, files[name], n) for name, n in lines.most_common() if n)
