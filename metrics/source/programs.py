"""Which files hold a program's code, in any common language, whether or not we can parse it."""

from metrics.source.languages import BY_SUFFIX
from metrics.source.roles import MINIFIED, suffix_of

_OTHER_LANGUAGES = {
    "C and C++": ".c .h .cc .cpp .cxx .c++ .hh .hpp .hxx .cu .cuh",
    "Apple": ".swift .m .mm",
    ".NET": ".cs .fs .fsx .vb",
    "JVM": ".kt .kts .scala .groovy .clj .cljs .cljc",
    "components": ".vue .svelte .astro",
    "scripting": ".rb .php .pl .pm .lua .r .R .jl .tcl .pyx .pxd .coffee .gd",
    "shells": ".sh .bash .zsh .fish .ps1 .bat",
    "functional": ".hs .ml .mli .ex .exs .erl .hrl .elm .gleam .lisp .scm .rkt .el",
    "others": ".dart .zig .nim .cr .sol .pas .adb .ads .f .F90 .f90 .f95 .cob .asm",
}
_UNPARSED = frozenset(" ".join(_OTHER_LANGUAGES.values()).split())
CODE_SUFFIXES = (*BY_SUFFIX, *sorted(_UNPARSED))


def is_unparsed_code(path: str) -> bool:
    """Whether a file is in a programming language that the analyser does not know."""
    return suffix_of(path) in _UNPARSED


def as_if_parsed(path: str) -> str:
    """The path by which to find a file's role, since only languages that are parsed have roles."""
    return f"{path.rpartition('.')[0]}.py" if is_unparsed_code(path) else path


def is_code(path: str) -> bool:
    """Whether a file is in a programming language. Lock files, data and documents are not."""
    is_named_so = suffix_of(path) in BY_SUFFIX or is_unparsed_code(path)
    return is_named_so and not MINIFIED.fullmatch(path.rpartition("/")[2])
