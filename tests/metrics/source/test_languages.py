import textwrap

import pytest

from metrics import measure
from metrics.source import sections
from metrics.source.analysis import examine
from metrics.source.profiles import STRICT
from tests.support.commands import longwatch
from tests.support.files import write

# Each `f` has five branches, so its complexity is 6.
FUNCTIONS = {
    ".js": """
        // note
        function f(a) {
          if (a && a.b) { return a ? 1 : 2; }
          for (const x of a) { log(`${x}
          `); }
          switch (a) { case 1: break; default: break; }
        }
    """,
    ".ts": """
        export const f = (a: Row): number => {
          try { return a.b ?? 0; }
          /* note */
          catch (e) { while (a || e) { go(); } }
          do { go(); } while (a);
        };
    """,
    ".tsx": """
        const f = (a: Row) => {
          if (a || b) { return null; }
          const c = a.b ? 1 : 2;
          return <p>{a && b && c}</p>;
        };
    """,
    ".go": """
        func f(a int) int {
            if a > 1 && a < 5 { return 1 } else if a == 7 { return 2 }
            // note
            for range a { a++ }
            switch a { case 1: return 3; default: return 4 }
        }
    """,
    ".rs": """
        /// note
        fn f(a: Option<i32>) -> i32 {
            let g = || 1;
            if a.is_some() || g() > 0 { return 1; }
            match a { Some(n) if n > 1 => n, None => 0, _ => 1 }
        }
    """,
    ".java": """
        class A { int f(int a) {
            if (a > 1 || a < 0) { return a > 2 ? 1 : 2; }
            for (int b : c) { go(b); }
            switch (a) { case 1: return 1; default: return 0; }
        } }
    """,
}


@pytest.mark.parametrize("suffix", FUNCTIONS)
def test_lines_and_complexity(suffix):
    function = examine(FUNCTIONS[suffix].encode(), suffix, STRICT).units[0]
    assert (function.name.rpartition(".")[2], function.complexity) == ("f", 6)
    assert function.sloc == (6 if suffix == ".js" else 5)


@pytest.mark.parametrize("suffix", FUNCTIONS)
def test_clones_survive_new_names_and_parentheses_but_no_new_operator(suffix, tmp_path):
    code = FUNCTIONS[suffix]
    twin = code.replace("f(a", "other(a").replace("return 1", "return (9)")
    assert measure(write(tmp_path, {f"a{suffix}": code})).clone_lines == 0
    result = measure(write(tmp_path, {f"b{suffix}": twin}))
    assert (result.clone_lines, result.verbosity) == (result.sloc, 1)
    changed = code.replace("||", "&&") if "a ||" in code or suffix == ".java" else None
    changed = changed or code.replace("&&", "||").replace(") ||", ") &&")
    assert measure(write(tmp_path, {f"b{suffix}": changed})).clone_lines == 0


def test_languages_are_pooled_and_reported_apart(tmp_path):
    tangle = "func f(a int) {\n" + "if a > 1 { a-- }\n" * 10 + "}\n"
    files = {"a.go": tangle, "a_test.go": tangle, "b.py": "x = 1\n", "c.d.ts": "let a: 1;\n"}
    result = measure(write(tmp_path, files))
    assert (result.sloc, result.test_sloc, result.worn_lines) == (13, 12, 12)
    assert {name: each.erosion for name, each in result.languages.items()} == {"go": 1, "python": 0}
    assert result.languages["go"].maintainability is None
    assert measure(tmp_path, profile="scbench").sloc == 1
    assert "Outside Python" in longwatch("measure", tmp_path).stdout


def test_a_wrapper_is_not_charged_with_the_functions_inside_it(tmp_path):
    inner = "".join(f"function f{n}(a) {{ if (a) go({n}); }}\n" for n in range(12))
    assert measure(write(tmp_path, {"a.js": f"(function () {{\n{inner}}})();\n"})).erosion == 0


def test_endless_type_arguments_are_refused_before_the_parser_sees_them():
    unread = examine(b"class A { int x = " + b"a<" * 2000, ".java", STRICT)
    assert unread.reason == "angle brackets nested 100 deep at line 1"


def test_rusts_inline_tests_are_apart(tmp_path):
    code = "fn f() {}\n#[cfg(test)]\nmod tests {\n    fn t() {}\n}\n"
    result = measure(write(tmp_path, {"lib.rs": code}))
    assert (result.sloc, result.test_sloc) == (1, 4)


def test_a_small_template_is_listed_and_a_large_one_fails_the_command(tmp_path):
    write(tmp_path, {"page.js": "{% if a %} go({\n", "a.py": "x = 1\n" * 200})
    assert "page.js: syntax error at line 1" in longwatch("measure", tmp_path).stdout
    longwatch("measure", write(tmp_path, {"a.py": "x = 1\n"}), code=3)


@pytest.mark.parametrize(
    ("check", "complexity", "is_clone"),
    [
        ("if err != nil {\nreturn err\n}\n", 1, False),
        ('if err := g(); err != nil {\n// why\nreturn 0, fmt.Errorf("%w", err)\n}\n', 1, False),
        ("if dbErr != nil {\nlog(dbErr)\nundo()\nos.Exit(1)\n}\n", 13, False),
        ("if err != nil {\nlog(err)\nundo()\nwait()\nos.Exit(1)\n}\n", 13, True),
        ("if user != nil {\nreturn user\n}\n", 13, False),
        ("if err != nil {\nreturn err\n} else {\ng()\n}\n", 13, False),
    ],
)
def test_gos_error_checks(check, complexity, is_clone, tmp_path):
    code = f"func f() {{\n{check * 12}}}\n"
    assert examine(code.encode(), ".go", STRICT).units[0].complexity == complexity
    assert bool(measure(write(tmp_path, {"a.go": code})).clone_lines) == is_clone


@pytest.mark.parametrize(
    ("suffix", "code"),
    [
        (".java", "class A {\n@Override\nA set(int a) {\nthis.a = a;\nreturn this;\n}\n}\n"),
        (".rs", "fn read(\n&self,\ncx: &mut Context,\n) -> Poll {\nself.io.read(cx)\n}\n"),
        (".ts", "if (a) {\nthrow new Error(\n'no',\n)\n}\n"),
    ],
)
def test_boilerplate_is_no_clone(suffix, code, tmp_path):
    assert measure(write(tmp_path, {f"a{suffix}": code, f"b{suffix}": code})).clone_lines == 0


def test_one_long_statement_is_a_clone(tmp_path):
    code = "const A = () => (\n<ul>\n" + "<li id={a}>{b}</li>\n" * 8 + "</ul>\n);\n"
    assert measure(write(tmp_path, {"a.jsx": code, "b.jsx": code})).clone_lines == 24


@pytest.mark.parametrize(
    ("suffix", "code", "names"),
    [
        (".go", "var cmd = &cobra.Command{Run: func() { g(func() {}) }}\n", ["cmd.Run"]),
        (".go", "func (s *Store[T]) Close() {}\n", ["Store.Close"]),
        (".js", "const api = { get: () => 1 };\n", ["api.get"]),
        (".js", "function f(a) { a.map(b => b); }\n", ["f", "f.<map callback>"]),
        (".java", "class A { static { g(); } Runnable r = () -> {}; }\n", ["A.<static>", "A.r"]),
        (".rs", "impl<T> Queue<T> { fn pop() {} }\n", ["Queue.pop"]),
    ],
)
def test_each_function_has_a_name_to_search_for(suffix, code, names):
    assert [unit.name for unit in examine(code.encode(), suffix, STRICT).units[:-1]] == names


def test_rusts_tests_are_apart_under_further_conditions(tmp_path):
    code = "fn f() {}\n#[cfg(all(test, unix))]\n#[allow(unused)]\nmod t {\n    fn t() {}\n}\n"
    other = "#[cfg(not(test))]\nmod u {}\n"
    result = measure(write(tmp_path, {"lib.rs": code + other}))
    assert (result.sloc, result.test_sloc) == (3, 5)


@pytest.mark.parametrize("suffix", [".js", ".go", ".rs"])
@pytest.mark.parametrize("between", ["", "/*\n}\n\nif x\n*/\n"], ids=["plain", "cut in a comment"])
def test_a_file_read_in_sections_equals_one_read_whole(suffix, between):
    loose = {".js": "x = a && b\n", ".go": "var x = a && b\n", ".rs": "static X: bool = a && b;\n"}
    block = loose[suffix] * 4 + textwrap.dedent(FUNCTIONS[suffix]).strip() + "\n\n" + between
    cut, whole = block * 3, block.replace("\n}\n", "\n }\n") * 3
    assert (len(sections.cut(cut.encode())) >= 3, len(sections.cut(whole.encode()))) == (True, 1)
    ours, theirs = (examine(code.encode(), suffix, STRICT) for code in (cut, whole))
    assert ours._replace(units=ours.units[:-1]) == theirs._replace(units=theirs.units[:-1])
    assert ours.units[-1][:-1] == theirs.units[-1][:-1]
    assert ours.units[-1].complexity == 13
