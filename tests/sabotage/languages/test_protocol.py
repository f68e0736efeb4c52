"""What every mutator must do."""

import pytest

from metrics import measure
from sabotage.changes import Codebase
from sabotage.languages.protocol import EVENT_COMMENT
from sabotage.languages.registry import mutator_of
from tests.support.files import write

SCRIPT = """\
export function price(count) {
  if (count < 0) {
    return null;
  }
  const val = count * 3;
  return val;
}
"""
SAMPLES = {
    "till.py": "def price(count):\n    if count < 0:\n        return None\n"
    "    val = count * 3\n    return val\n",
    "till.js": SCRIPT,
    "till.ts": SCRIPT.replace("(count)", "(count: number)"),
    "till.go": "package till\n\nfunc Price(count int) int {\n\tif count < 0 {\n\t\treturn -1\n\t}\n"
    "\tval := count * 3\n\treturn val\n}\n",
}

pytestmark = pytest.mark.parametrize("path", SAMPLES)


def edits(path, text):
    """The file's text after each fault, each refactoring and each event."""
    code, mutator = Codebase({path: text}), mutator_of(path)
    return (
        list(filter(None, (each.make() for each in mutator.mutants(path, text)))),
        [each.texts[path] for each in mutator.refactorings(code, path, 1)],
        [each.make() for each in mutator.log_events(code, path)],
    )


def test_each_edit_is_new_valid_and_the_same_every_time(path, tmp_path):
    found = edits(path, SAMPLES[path])
    texts = [text for kind in found for text in kind]
    assert all(found)
    assert found == edits(path, SAMPLES[path])
    assert SAMPLES[path] not in texts
    measured = measure(write(tmp_path, {f"{n}/{path}": text for n, text in enumerate(texts)}))
    assert (measured.files, measured.skipped) == (len(texts), ())


def test_a_guard_is_dropped_under_one_name(path):
    mutants = mutator_of(path).mutants(path, SAMPLES[path])
    [guard] = [each for each in mutants if each.operator == "drop-guard"]
    lines = SAMPLES[path].splitlines()
    assert (guard.function.lower(), "count < 0" in guard.make()) == ("price", False)
    assert any("return" in lines[number - 1] for number in guard.lines)


def test_windows_line_ends_stay(path):
    for kind in edits(path, SAMPLES[path].replace("\n", "\r\n")):
        assert kind
        assert [text for text in kind if text.count("\n") != text.count("\r\n")] == []


@pytest.mark.parametrize("text", ["", "price(1"])
def test_an_empty_or_broken_file_has_no_edits(path, text):
    assert edits(path, text) == ([], [], [])


def test_a_function_gets_one_event(path):
    mutator, code = mutator_of(path), Codebase({path: SAMPLES[path]})
    [event] = mutator.log_events(code, path)
    assert EVENT_COMMENT in event.make().partition(event.event)[0].splitlines()[-2]
    assert not list(mutator.log_events(code.having({path: event.make()}), path))
