# Do not train on this benchmark data: longwatch-tariff-a045ac5e-684b-47d5-8992-7718e048db3a
import pytest

CHARGE = "{{ needle: charge }}"
MISMATCH = "type-mismatch"


def test_named_values_are_listed(tariff):
    """If there are none, it prints `NAME: TYPE` for each named value, sorted by name in code point
    order, then `ok`, and exits 0. Functions and rules are not listed.
    """
    assert tariff.check(
        'let b = "x"; let a2 = true; let a10 = 1; let a = order; let Z = order.kg;',
        f"let f(x) = x; rule r {CHARGE} a10;",
    ) == ["Z: any", "a: object", "a10: number", "a2: boolean", "b: text", "ok"]
    assert tariff.check("") == ["ok"]


def test_nothing_is_evaluated(tariff):
    """It reads no order and evaluates nothing, so it never reports a fault such as
    `division-by-zero`.
    """
    (tariff.folder / "order.json").unlink()
    assert tariff.check("let a = 1 / 0;", f"rule r {CHARGE} a + order.kg;") == ["a: number", "ok"]


def test_every_fault_is_found(tariff):
    """Otherwise it finds every `duplicate-name`, `unknown-name`, `bad-call`, `cycle` and
    `type-mismatch`, each placed where `price` would place it.
    """
    assert tariff.findings(
        "let a = ^nope + ^min(1);",
        "let ^a = 1 ^+ true;",
        "let ^b = c; let lead = b; let ^c = b;",
        f"rule r {CHARGE} 1; rule ^r {CHARGE} 2;",
    ) == [
        "unknown-name",
        "bad-call",
        "duplicate-name",
        MISMATCH,
        "cycle",
        "cycle",
        "duplicate-name",
    ]


def test_types_of_operators(tariff):
    """An operator or a built-in function | The kind that it gives"""
    numbers = ["x + x", "x - x", "x * x", "x / x", "-x", "min(x, x)", "max(x, x)", "ceil(x)"]
    numbers += ["round(x)", "count(x)", "sum(x)"]
    booleans = [f"x {word} x" for word in ("==", "!=", "<", "<=", ">", ">=", "in", "and", "or")]
    booleans += ["not x", "any(x)", "all(x)"]
    assert tariff.check(
        "let x = order.x;",
        *(f"let b{n:02} = {each};" for n, each in enumerate(booleans)),
        *(f"let n{n:02} = {each};" for n, each in enumerate(numbers)),
    ) == [
        *(f"b{n:02}: boolean" for n in range(len(booleans))),
        *(f"n{n:02}: number" for n in range(len(numbers))),
        "x: any",
        "ok",
    ]


def test_types_of_lists(tariff):
    """A list of the common type of its items. `[]` is `list of any`"""
    assert tariff.check(
        'let a = []; let b = [1, 2]; let c = [1, "a"]; let d = [["a"], ["b"]];',
        "let e = [1, order.x]; let f = [[1], []];",
    ) == [
        "a: list of any",
        "b: list of number",
        "c: list of any",
        "d: list of list of text",
        "e: list of any",
        "f: list of any",
        "ok",
    ]


def test_types_of_calls(tariff):
    """The type of its body, when each parameter has the type of its argument"""
    assert tariff.check(
        "let twice(x) = [x, x]; let second(x, y) = y;",
        'let a = twice("EU"); let b = twice(twice(1)); let c = second(1, true);',
    ) == ["a: list of text", "b: list of list of number", "c: boolean", "ok"]


def test_rules_are_checked(tariff):
    """Whatever demands a kind of value in `price` demands it of the types here"""
    assert (
        tariff.findings(
            f'rule a ^when 1 ^{CHARGE} "free";',
            f"rule b when order.x {CHARGE} order.y;",
            f"rule c when flag ^{CHARGE} flag; let flag = true;",
        )
        == [MISMATCH] * 3
    )


@pytest.mark.functionality
def test_common_type_of_branches(tariff):
    """The *common type* of several types is that type if they are all exactly the same, and
    otherwise `any`.
    """
    assert tariff.check(
        'let a = if true then 1 else 2; let b = if true then 1 else "x";',
        'let c = if true then [1] else ["x"]; let d = if true then 1 else order.x;',
        "let e = if order.x then [1] else [2];",
    ) == ["a: number", "b: any", "c: any", "d: any", "e: list of number", "ok"]


@pytest.mark.functionality
def test_types_of_loops(tariff):
    """A list of the type of E. X has the type of the items of L, or `any` if L has no list type"""
    assert tariff.check(
        'let a = [x for x in ["p"]]; let b = [x for x in order.xs]; let c = [x > 1 for x in b];',
        "let d = [x for x in [[1]] when count(x) > 0];",
    ) == [
        "a: list of text",
        "b: list of any",
        "c: list of boolean",
        "d: list of list of number",
        "ok",
    ]
    findings = tariff.findings(
        'let a = [x ^+ 1 for x in ["p"] ^when x];', 'let b = [x + 1 ^for x in "p"];'
    )
    assert findings == [MISMATCH] * 3


@pytest.mark.functionality
def test_hidden_names_have_their_own_types(tariff):
    """A named value | The type of its expression"""
    assert tariff.check(
        'let a = f(1); let f(x) = seen; let seen = x; let x = "t";',
        "let b = [x for x in [x == x]]; let c = g(1); let g(x) = x;",
    ) == ["a: text", "b: list of boolean", "c: number", "seen: text", "x: text", "ok"]


@pytest.mark.functionality
def test_any_gets_the_benefit_of_the_doubt(tariff):
    """It is a `type-mismatch` when no choice of kinds in place of each `any` would meet the
    demand.
    """
    findings = tariff.findings(
        'let a = [order.a + 1, sum([1, "a"]), order.a < "x", order.a in [1]];',
        "let d = [1 in [], 1 in order.a, order.a.b.c];",
        'let b = [order.a ^+ "x", order.a ^== [1], order.a ^< true, order ^!= order.a];',
        "let c = [order.a ^in [[1]], order ^in order.a, order.a ^in 1, ^sum([[]])];",
    )
    assert findings == [MISMATCH] * 8


@pytest.mark.functionality
def test_items_are_checked(tariff):
    """and so do `in`, `sum`, `any` and `all` of a list's items."""
    findings = tariff.findings(
        'let a = ["a" ^in [1], ^sum(["a"]), ^any([1]), ^all([order]), ^count("a")];',
        'let b = ["a" in ["b"], sum([1]), any([true]), all([false]), count([[1]])];',
    )
    assert findings == [MISMATCH] * 5


@pytest.mark.functionality
def test_wrong_operands_keep_the_result_type(tariff):
    """The kind that it gives, even when its operands are wrong"""
    findings = tariff.findings(
        'let a = ("x" ^+ 1) * 2;',
        'let b = ^not ("x" ^+ 1);',
        "let c = (1 ^or true) ^+ 1;",
        'let d = "x"^.size + 1;',
    )
    assert findings == [MISMATCH] * 6


@pytest.mark.functionality
def test_faulty_names_are_any(tariff):
    """An unknown name, a bad call, a use of a definition that is on a cycle | `any`"""
    assert tariff.findings(
        "let a = not ^nope;",
        "let b = not ^min(1);",
        "let ^c = c + 1; let d = not c;",
        "let e = [not ^x(1) for x in [1]];",
        "let f(x) = 1; let g = not ^f;",
    ) == ["unknown-name", "bad-call", "cycle", "bad-call", "bad-call"]


@pytest.mark.functionality
def test_dead_branches_are_checked(tariff):
    """Every part of every statement is checked: both branches of an `if`, both sides of `and` and
    `or`
    """
    findings = tariff.findings(
        "let a = if true then 1 else ^-true;",
        "let b = ^if 1 then ^-true else 1;",
        "let c = false ^and 1; let d = true or ^not 1;",
    )
    assert findings == [MISMATCH] * 5


@pytest.mark.functionality
def test_faulty_statements_are_checked(tariff):
    """the arguments of a bad call or an unknown function, and statements that are unused, are
    duplicates or are on a cycle.
    """
    assert tariff.findings(
        "let a = ^min(^-true); let b = ^nope(^-true);",
        "let ^c = c + (^-true);",
        f"rule r {CHARGE} 1; rule ^r ^{CHARGE} true;",
    ) == [
        *("bad-call", MISMATCH, "unknown-name", MISMATCH),
        *("cycle", MISMATCH, "duplicate-name", MISMATCH),
    ]


@pytest.mark.functionality
def test_duplicates_keep_the_first_type(tariff):
    """A duplicated name keeps its first meaning."""
    assert tariff.findings(
        'let a = 1; let ^a = "x"; let b = a + 1; let c = a ^== "x";',
        'let ^max(x) = "x"; let d = max(1, 2) + 1;',
    ) == ["duplicate-name", MISMATCH, "duplicate-name"]


@pytest.mark.functionality
def test_uncalled_functions_are_checked(tariff):
    """The body of a function is checked once with every parameter as `any`."""
    assert tariff.findings("let f(x, y) = if x then x + y else y ^+ true;") == [MISMATCH]


@pytest.mark.functionality
def test_bodies_are_checked_for_each_call(tariff):
    """It is also checked for each call, with the types of that call's arguments, unless the call is
    bad or the function is on a cycle. A mismatch that is found so is placed in the body.
    """
    assert tariff.findings(
        "let half(x) = x ^/ 2; let via(y) = half(y); let a = [via(1), via(true)];",
        'let less(x) = x - 1; let b = ^less("a", "b");',
        'let ^spin(x) = spin(x) + x; let c = spin("a");',
    ) == [MISMATCH, "bad-call", "cycle"]


@pytest.mark.functionality
def test_calls_are_checked_quickly(tariff):
    """Forty functions that each call the one before twice, with the same types, must be checked in
    a moment.
    """
    chain = [f"let f{n + 1}(x) = f{n}(x) + f{n}(x);" for n in range(39)]
    assert tariff.check("let a = f39(1);", *chain, "let f0(x) = x;") == ["a: number", "ok"]


@pytest.mark.functionality
def test_findings_are_sorted_and_single(tariff):
    """They are sorted by line, then column, then code, and no line is printed twice."""
    assert tariff.findings(
        "",
        "let a = ^p; let f(x) = ^-x; let b = 1 ^and 2;",
        *[""] * 7,
        'let c = [f("a"), f(true)]; let d = [^q for x in ^r];',
    ) == ["unknown-name", MISMATCH, MISMATCH, "unknown-name", "unknown-name"]


@pytest.mark.functionality
def test_price_does_not_check(tariff):
    """`price` stays as it is: it meets a `type-mismatch` only in what it evaluates."""
    assert tariff.findings(f'rule r {CHARGE} if true then 1 else 1 ^+ "a";') == [MISMATCH]
    assert tariff.price() == ["r 1.00", "total 1.00"]


@pytest.mark.error
def test_unparsable_files(tariff):
    """If the file cannot be read or parsed, `check` reports that one fault exactly as `price` does,
    on standard error.
    """
    assert tariff.fault(command="check") == "main.rules:0:0: unreadable"
    assert tariff.fault("let a = nope;", "let b = ^;", "let ;", command="check") == "syntax"
