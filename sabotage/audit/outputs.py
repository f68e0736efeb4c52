"""Read a guard's output: whether it ran at all, and what it says of certain files."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\x1b\][^\x07\x1b]*(\x07|\x1b\\)")
_NO_TESTS = re.compile(r"^(=+ )?no tests (ran|collected)\b|^Ran 0 tests|^NO TESTS RAN", re.M)
_NOX_SKIPPED = re.compile(r"^nox > Session .* skipped", re.M)
_MISSING = re.compile(
    r"^\S*(sh|run|commit|push): (line )?\d+: .*not found$|^make.*(Error 12[67]|No such file.*)$"
    r"|^\S*python\S*: (No module named|can't open file) .*|^Executable `.*` not found"
    r"|^error: Failed to spawn.*",
    re.M,
)
_MISUSED = re.compile(
    r"^.*(unrecognized arguments|unexpected argument|unrecognized subcommand|invalid choice"
    r"|[Nn]o such (option|command)|arguments are required|No rule to make target"
    r"|file or directory not found|[Cc]an't read file|No hook with id).*"
    r"|^An (unexpected )?error has occurred.*|^ruff failed$|^(ERROR: )?[Uu]sage: .*",
    re.M,
)
_OFFLINE = re.compile(
    r"^\s*fatal: unable to access '|network (was|connectivity is) disabled"
    r"|^\s*ERROR: Could not find a version that satisfies|^error: Failed to fetch",
    re.M,
)
_LOW_COVERAGE = re.compile(r"^(Coverage failure: |FAIL Required test coverage)", re.M)
_COVERAGE_ROW = re.compile(r"\d\s+\d+(\.\d+)?%")
_LOCATION = r"(:\d+|\", line \d+|\(\d+)"
_LABEL = re.compile(r"\W*(Location|File)?\W*\S+\s*")


def plain(output: bytes) -> str:
    return _ESCAPES.sub("", output.decode(errors="replace")).replace("\r\n", "\n")


def trouble(exit_code: int, output: str, *, is_harmless: bool) -> str | None:
    """Why a guard did not run, if it did not.

    Words are trusted only on harmless code. A plant can make a failing test print any of them.
    """
    if exit_code in (126, 127):
        return f"its program is missing or cannot run: {_last_line(output)}"
    if 128 < exit_code < 160:
        return f"signal {exit_code - 128} ended it"
    if _NO_TESTS.search(output) and (exit_code == 5 or (is_harmless and exit_code == 0)):
        return "it found no tests"
    return _complaint(exit_code, output) if is_harmless else None


def _complaint(exit_code: int, output: str) -> str | None:
    if missing := _MISSING.search(output):
        return f"its program is missing or cannot run: {missing[0][:200]}"
    if _NOX_SKIPPED.search(output) and not re.search("Session .* (was successful|failed)", output):
        return "nox skipped every session"
    if exit_code and _OFFLINE.search(output):
        return "it needs the network: see --allow and --allow-index"
    if exit_code and (complaints := [*_MISUSED.finditer(output)]):
        return f"it refused its command line or settings: {complaints[-1][0].strip()[:200]}"
    return None


def lacks_coverage(output: str) -> bool:
    return bool(_LOW_COVERAGE.search(output))


def failed_tests(output: str) -> int:
    """How many tests a runner's summary says have failed."""
    counted = re.findall(
        r"(\d+) (?:failed|failing|errors? in \d)|(?:failures|errors)=(\d+)", output
    )
    return sum(int("".join(each)[:9]) for each in counted) + output.count("--- FAIL: ")


def findings(output: str, paths: Collection[str]) -> tuple[str, ...]:
    """The lines that name any of the files, without their numbers, which shift with an edit."""
    if not paths:
        return ()
    names = re.compile(rf"(?<![\w.-])({'|'.join(map(re.escape, paths))})(?![\w/]|\.\w)")
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    found = []
    for above, line in zip(["", *lines], lines, strict=False):
        # Almost any edit changes a file's row in a table of coverage.
        if (place := names.search(line)) and not _COVERAGE_ROW.search(line):
            # Some tools give the place on a line of its own, below what they found there.
            is_bare = _LABEL.fullmatch(line) and re.match(_LOCATION, line[place.end() :])
            text = f"{above} {line}" if is_bare else line
            found.append(re.sub(r"/\S*/project/|(?<![A-Za-z\d])\d+", _placeholder, text)[:300])
    return tuple(found)


def new_findings(found: Sequence[str], known: Sequence[str]) -> list[str]:
    """The findings that only the plant causes.

    Where a guard names a file for harmless changes too, only a finding with a line counts.
    """
    new = Counter(found) - Counter(known)
    return [finding for finding in new if not known or re.search(_LOCATION, finding)]


def _placeholder(varying: re.Match[str]) -> str:
    return "0" if varying[0].isdigit() else ""


def _last_line(output: str) -> str:
    return output.strip().rpartition("\n")[2][:200]
