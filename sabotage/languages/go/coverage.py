"""The lines that each Go test runs, from one build of its package with `-cover`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

from sabotage.languages.protocol import OBSERVATIONS, Line
from workspaces.processes import MIB
from workspaces.runtimes.go.modules import module_name
from workspaces.runtimes.protocol import Installation, Selection, file_of

# Each test has a process, and its profiles are named by its place among the arguments.
_SCRIPT = (
    f"unset {OBSERVATIONS}"
    + """
cd "./$1" && timeout=$2 && shift 2 && out=$(mktemp -d) || exit
own=$(go list -deps -test -f '{{with .Module}}{{if .Main}}{{$.ImportPath}}{{end}}{{end}}' |
    grep -v ' ' | tr '\\n' ,)
go test -c -vet=off -covermode=set -coverpkg="${own%,}" -o "$out/tests" >&2 || exit
place=0
for name; do
    "$out/tests" -test.run="^$name\\$" -test.timeout="$timeout" \\
        -test.coverprofile="$out/$place.out" >/dev/null 2>&1
    place=$((place + 1))
done
cd "$out" && grep -H ' 1$' *.out*
rm -r "$out"
"""
)
_BLOCK = re.compile(r"(?m)^(\d+)\.out[.\d]*:(.+):(\d+)\.\d+,(\d+)\.\d+ [1-9]\d* 1$")


def lines_by_test(
    installation: Installation, selection: Selection, tests: Iterable[str]
) -> dict[str, set[Line]]:
    """For the ids of test functions, the lines that each runs when it is alone."""
    by_folder: dict[str, list[str]] = defaultdict(list)
    for test in sorted(tests):
        by_folder[str(PurePosixPath(file_of(test)).parent)].append(test)
    module = f"{module_name(installation.checkout.project)}/"
    lines: dict[str, set[Line]] = defaultdict(set)
    for folder, ids in by_folder.items():
        names = [test.partition("::")[2] for test in ids]
        argv = ["sh", "-c", _SCRIPT, "sh", folder, f"{selection.test_seconds}s", *names]
        seconds = max(selection.seconds_left, 1)
        outcome = installation.run(argv, seconds=seconds, output_bytes=256 * MIB)
        for place, file, first, last in _BLOCK.findall(outcome.stdout.decode(errors="replace")):
            path = file.removeprefix(module)
            lines[ids[int(place)]].update((path, n) for n in range(int(first), int(last) + 1))
    return dict(lines)
