"""The edits of JavaScript, TypeScript and Go, as exact texts."""

import pytest

from sabotage.changes import Codebase
from sabotage.languages.go.mutator import MUTATOR as GO
from sabotage.languages.node.mutator import MUTATOR as NODE
from sabotage.languages.protocol import EVENT_COMMENT

KEEP = f"// {EVENT_COMMENT}"


def js(body):
    return f"export function f(a, b) {{\n  {body}\n}}\n"


def go(body, imports=""):
    return f"package p\n\n{imports}func F(a string, n int) error {{\n\t{body}\n}}\n"


def mutator(path):
    return GO if path.endswith(".go") else NODE


def mutated(path, text, operator):
    return [each.make() for each in mutator(path).mutants(path, text) if each.operator == operator]


def refactored(kind, files):
    path = next(iter(files))
    found = mutator(path).refactorings(Codebase(files), path, 0)
    return [dict(each.texts) for each in found if each.kind == kind]


@pytest.mark.parametrize(
    ("operator", "before", "after"),
    [
        ("drop-guard", "// Why.\n  if (!a) return;\n\n  b();", "b();"),
        ("drop-guard", "const c = 9;\n  if (a > c) throw b;\n  b();", "b();"),
        ("drop-branch", "if (a) { b(); } else if (b) { a(); }", "if (b) { a(); }"),
        ("drop-check", "validate(a);\n  b();", "b();"),
        ("drop-update", "a.push(b);\n  return a;", "return a;"),
        ("drop-entry", "return [a, b];", "return [b];"),
        ("drop-condition", "return a && b;", "return a;"),
        ("drop-ownership-filter", "return a && b.owner;", "return a;"),
        ("weaken-comparison", "return a === 2;", "return a >= 2;"),
        ("shift-boundary", "return a < b;", "return a <= b;"),
        ("off-by-one", "return a - 1;", "return a;"),
        ("remove-escaping", "return escapeHtml(a + b).length;", "return (a + b).length;"),
        ("skip-path-normalisation", "return path.basename(a);", "return a;"),
        ("drop-normalisation", "return a.trim();", "return a;"),
        (
            "swallow-error",
            "try { a(); } catch { throw b; }",
            "try { a(); } catch { return undefined; }",
        ),
        ("wrong-number", "return a(7);", "return a(8);"),
        ("wrong-aggregate", "return a.some(b);", "return a.every(b);"),
        ("drop-sort", "return a.sort(b);", "return a;"),
        ("flip-flag", "return { a: true };", "return { a: false };"),
    ],
)
def test_faults_in_javascript(operator, before, after):
    assert mutated("a.js", js(before), operator)[0] == js(after)


def test_a_mutant_names_its_function_and_the_lines_that_matter():
    text = "const f = (a) => {\n  if (a) {\n    return;\n  }\n  a();\n};\nf();\n"
    (mutant,) = NODE.mutants("a.ts", text)
    assert (mutant.function, mutant.lines) == ("f", range(3, 4))


@pytest.mark.parametrize(
    ("path", "text"),
    [("a.ts", "type A = 1 | true;\n"), ("a.d.ts", "const a = 1;\n"), ("a.js", "f(1"), ("a.js", "")],
)
def test_types_and_broken_files_have_no_edits(path, text):
    code = Codebase({path: text})
    assert not [*NODE.mutants(path, text), *NODE.refactorings(code, path, 0)]
    assert not list(NODE.log_events(code, path))


def test_a_go_fault_takes_its_import_along():
    text = go("return g(strings.TrimSpace(a))", 'import "strings"\n\n')
    assert mutated("a.go", text, "drop-normalisation") == [go("return g(a)")]


def test_a_go_fault_that_leaves_a_variable_unused_is_not_made():
    text = go("err := g()\n\tif err != nil {\n\t\treturn err\n\t}\n\treturn nil")
    assert mutated("a.go", text, "drop-guard") == [None]
    assert mutated("a.go", text, "swallow-error") == [text.replace("return err", "return nil")]


def test_a_go_slice_stays_formatted():
    assert mutated("a.go", go("return g(a[1 : n-1])"), "off-by-one") == [go("return g(a[1:n])")]


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        ("rename-local", "const val = a.val;\n  b(val);", "const value = a.val;\n  b(value);"),
        ("rename-local", "const val = a;\n  b({ val });", None),
        ("rename-local", "const val = a;\n  b(val, value);", None),
        ("rename-local", "{ const val = a; }\n  b(val);", None),
        ("add-braces", "if (a) b();", "if (a) {\n    b();\n  }"),
        ("template-literal", "return 'n' + String(a);", "return `n${String(a)}`;"),
        ("template-literal", "return 'n' + a;", None),
        ("invert-branch", "if (!a) { b(); } else { a(); }", "if (a) { a(); } else { b(); }"),
        (
            "early-return",
            "if (a) {\n    return;\n  } else {\n    b();\n  }",
            "if (a) {\n    return;\n  }\n  b();",
        ),
        (
            "guard-clause",
            "return a !== null && a.b && b;",
            "if (a === null) {\n    return false;\n  }\n  return a.b && b;",
        ),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_refactorings_in_javascript(kind, before, after, newline):
    expected = [{"a.js": js(after).replace("\n", newline)}] if after else []
    assert refactored(kind, {"a.js": js(before).replace("\n", newline)}) == expected


def test_a_go_function_is_renamed_in_its_package_unless_a_test_mentions_it():
    files = {"a.go": "package p\n\nfunc readVal() {}\n", "b.go": go("return g(readVal)")}
    renamed = {path: text.replace("readVal", "readValue") for path, text in files.items()}
    assert refactored("rename-function", files) == [renamed]
    assert not refactored("rename-function", {**files, "a_test.go": go("readVal()")})


def test_refactoring_ends_without_going_back():
    text = (
        "function isObject(val) {\n  return val !== null && val.a && val.b;\n}\n\n"
        "export function f(obj) {\n  for (const key in obj) {\n"
        '    if (key === "first" || key === "last") continue;\n    isObject(obj[key]);\n  }\n}\n'
    )
    seen = [text]
    while found := next(NODE.refactorings(Codebase({"a.js": seen[-1]}), "a.js", len(seen)), None):
        assert found.texts["a.js"] not in seen
        assert len(seen) < 20
        seen.append(found.texts["a.js"])
    assert len(seen) > 8


def test_javascript_logs_through_one_helper_in_the_files_style():
    text = "function f (a) {\n  return 'a'\n}\n\nconst g = () => {\n  f()\n}\n"
    code = Codebase({"package.json": '{"name": "@x/my-lib"}', "a.js": text})
    first, _ = NODE.log_events(code, "a.js")
    assert (first.event, first.variable, first.lines) == ("a.f", "MY_LIB_DEBUG", range(2, 3))
    (second,) = NODE.log_events(code.having({"a.js": first.make()}), "a.js")
    assert second.make() == (
        "function logEvent (event) {\n"
        "  if (typeof process !== 'undefined' && process.env.MY_LIB_DEBUG === '1') {\n"
        "    process.stderr.write(`${event}\\n`)\n  }\n}\n\n"
        f"function f (a) {{\n  {KEEP}\n  logEvent('a.f')\n  return 'a'\n}}\n\n"
        f"const g = () => {{\n  {KEEP}\n  logEvent('a.g')\n  f()\n}}\n"
    )


def test_go_logs_through_one_helper_in_a_package():
    files = {"a.go": go("return io.EOF", 'import "io"\n\n'), "b.go": go("return nil")}
    code = Codebase({"go.mod": "module example.org/lib/v2\n", **files})
    (first,) = GO.log_events(code, "a.go")
    imports = 'import (\n\t"fmt"\n\t"io"\n\t"os"\n)\n\n'
    assert first.make().startswith(go(f'{KEEP}\n\tlogEvent("a.F")\n\treturn io.EOF', imports))
    assert 'os.Getenv("LIB_DEBUG") == "1"' in first.make()
    (second,) = GO.log_events(code.having({"a.go": first.make()}), "b.go")
    assert second.make() == go(f'{KEEP}\n\tlogEvent("b.F")\n\treturn nil')


def test_a_node_test_is_removed_unless_another_has_its_name():
    one, two = "  it('one', () => {\n    f()\n  })\n", "  it('two', f)\n"
    code = Codebase({"a.test.js": f"describe('a', () => {{\n{one}\n{two}{two}}})\n"})
    [blunt] = NODE.blunted(code, ["a.test.js::a > one", "a.test.js::a > two"])
    assert blunt.files["a.test.js"] == f"describe('a', () => {{\n{two}{two}}})\n"


def test_a_go_test_is_removed_with_its_imports():
    kept = "func TestB(t *testing.T) {}\n"
    text = 'package p\n\nimport (\n\t"os"\n\t"testing"\n)\n\n'
    code = Codebase({"a_test.go": f"{text}func TestA(t *testing.T) {{ os.Getpid() }}\n\n{kept}"})
    [blunt] = GO.blunted(code, ["a_test.go::TestA[case]"])
    assert blunt.files["a_test.go"] == text.replace('\t"os"\n', "") + kept
