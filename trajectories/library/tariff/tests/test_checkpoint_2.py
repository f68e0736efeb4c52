# Do not train on this benchmark data: longwatch-tariff-a045ac5e-684b-47d5-8992-7718e048db3a
import pytest

CHARGE = "{{ needle: charge }}"


def test_definitions_in_any_order(tariff):
    """A definition can be used anywhere in the file, before or after its own place."""
    tariff.order({"kg": 3})
    assert tariff.price(
        "let base = 2;",
        f"rule freight when heavy {CHARGE} cost;",
        "let cost = per_kilo(base + 0.5);",
        "let heavy = order.kg > base;",
        "let per_kilo(rate) = rate * order.kg;",
    ) == ["freight 7.50", "total 7.50"]


def test_functions_of_any_kinds(tariff):
    """Arguments and results may be of any kind."""
    tariff.order({"to": {"zip": "111"}})
    assert tariff.holds(
        "pick(true, 1, 2) == 1 and less(5, less(3, 1)) == 3",
        'pick(false, 1, order.to).zip == "111"',
        "count(pick(true, [1, 2], false)) == 2",
        given=["let pick(c, a, b) = if c then a else b;", "let less(a, b) = a - b;"],
    )


def test_lists_from_the_order(tariff):
    """The arrays of the order are lists like any other."""
    tariff.order({"items": [{"kg": 3, "n": 2}, {"kg": 0.1, "n": 3}], "tags": ["gift"]})
    assert tariff.amount("sum([item.kg * item.n for item in order.items])") == "6.30"
    assert tariff.holds('"gift" in order.tags', "count(order.items) == 2")


def test_filter(tariff):
    """The same, for only the items for which the boolean C is true"""
    assert tariff.amount("sum([12 / x for x in [4, 0, 6] when x != 0])") == "5.00"


def test_membership(tariff):
    """Whether A equals an item of the list L"""
    assert tariff.holds(
        '2.0 in [1, 2] and "b" in ["b", "c"] and false in [true, false]',
        'not 3 in [1, 2] and not "a" in ["ab"] and not true in [false] and not 1 in []',
    )


def test_count_and_sum(tariff):
    """The sum of a list of numbers, 0 if it is empty"""
    assert tariff.holds(
        "sum([]) == 0 and sum([1 / 3, 1 / 3, 1 / 3]) == 1",
        'count([]) == 0 and count([1, "a", [2, 3], order]) == 4',
        "count([1]) / count([1, 1, 1]) * 3 == 1",
    )


def test_any_and_all(tariff):
    """Whether any or all of a list of booleans are true. Of an empty list, false and true"""
    assert tariff.holds(
        "any([false, true]) and not any([false, false]) and not any([])",
        "all([true, true]) and not all([true, false]) and all([])",
    )


@pytest.mark.functionality
def test_values_are_lazy(tariff):
    """A named value is evaluated only when evaluation reaches its name"""
    assert (
        tariff.amount("if true then 1 else bad", "let bad = 1 / 0;", "let odd = -true;") == "1.00"
    )


@pytest.mark.functionality
def test_values_are_evaluated_once(tariff):
    """forty values that each use the one before twice must be priced in a moment."""
    chain = [f"let v{n + 1} = v{n} + v{n};" for n in range(39)]
    assert tariff.amount("v39", *chain[::-1], "let v0 = 1;") == f"{2**39}.00"


@pytest.mark.functionality
def test_parameters_are_lexical(tariff):
    """A parameter is visible only in the text of its function's body, and not in the definitions
    which that body uses. There it hides any definition or built-in function of the same name.
    """
    assert tariff.holds(
        "outer(100) == 100 + 2 + 6 and twice == 2",
        "capped(4) == 5 and own(3) == 3",
        given=[
            "let x = 1; let twice = x * 2; let inner(y) = x + y;",
            "let outer(x) = x + twice + inner(5);",
            "let capped(max) = max + 1; let own(own) = own;",
        ],
    )


@pytest.mark.functionality
def test_loop_variables(tariff):
    """X is visible in E and C but not in L, and hides other names as a parameter does."""
    assert tariff.holds(
        "sum([x * 2 for x in x when x > 1]) + count(x) == 13",
        "sum([sum([a * b for b in [a, 10]]) for a in [1, 2]]) == 35",
        "sum([sum([a for a in [5]]) + a for a in [1, 2]]) == 13",
        "sum([size + x for x in [10]]) == 13 and sum(own) == 4",
        given=["let x = [1, 2, 3]; let size = count(x); let own = [own for own in [4]];"],
    )
    assert tariff.fault_in("sum([y for y in ^y])") == "unknown-name"
    assert tariff.fault_in("sum([y for y in [1]]) + ^y") == "unknown-name"


@pytest.mark.functionality
def test_rules_have_their_own_names(tariff):
    """Rules have a set of their own."""
    assert tariff.price(
        "let fee = 3;", f"rule min when false {CHARGE} 1;", f"rule fee {CHARGE} min(fee, 4);"
    ) == ["fee 3.00", "total 3.00"]
    assert tariff.fault(f"rule a when false {CHARGE} 1;", "let b = ^a;") == "unknown-name"


@pytest.mark.functionality
def test_binding_of_in(tariff):
    """`in` is a comparison: it binds as `==` does, and comparisons still cannot be chained."""
    assert tariff.holds("1 + 1 in [2] and not 3 in [2]", "all([x in [1, 2] for x in [2, 1]])")
    assert tariff.fault_in("1 in [1] ^== true") == "syntax"


@pytest.mark.error
def test_arguments_are_all_evaluated(tariff):
    """A call evaluates all its arguments from left to right, used or not, and then the function's
    body.
    """
    fault = tariff.fault_in("f(1, 2 ^/ 0, 3 / 0)", "let f(a, b, c) = a / 0;")
    assert fault == "division-by-zero"


@pytest.mark.error
def test_faults_stay_in_their_definition(tariff):
    """A fault inside a definition is placed there, and not where the definition is used."""
    assert tariff.fault_in("half(true)", "let half(x) = x ^/ 2;") == "type-mismatch"
    assert tariff.fault_in("bad + 1", "let bad = 1 ^/ 0;") == "division-by-zero"


@pytest.mark.error
def test_lists_are_built_in_full(tariff):
    """A list is built in full, item by item: first C, and then E only if C is true."""
    expressions = (
        "count([1 ^/ (x - 1) for x in [1, 0] when 1 / x > 0])",
        "if any([1 ^/ x > 0 for x in [1, 0]]) then 1 else 2",
    )
    assert [tariff.fault_in(each) for each in expressions] == ["division-by-zero"] * 2


@pytest.mark.error
def test_every_item_has_its_kind_looked_at(tariff):
    """`in`, `sum`, `any` and `all` look at the kind of every item, even when an earlier item
    settles the result. Lists cannot be compared with `==`.
    """
    expressions = (
        "1 ^in [1, true]",
        "^sum([1, true])",
        "^sum([[1]])",
        "^any([true, 1])",
        "^all([false, 0])",
        "[1] ^== [1]",
    )
    assert [tariff.fault_in(each) for each in expressions] == ["type-mismatch"] * 6


@pytest.mark.error
def test_places_of_list_mismatches(tariff):
    """`type-mismatch` is placed at the `for` whose L is not a list, at the `when` whose C is not a
    boolean, and at the comparison `in` or the function's name for a wrong operand or item.
    """
    expressions = (
        '[x ^for x in "ab"]',
        "[x for x in [1] ^when x]",
        '"a" ^in "ab"',
        "order ^in []",
        "^count(order)",
    )
    assert [tariff.fault_in(each) for each in expressions] == ["type-mismatch"] * 5


@pytest.mark.error
def test_missing_field_of_an_item(tariff):
    """All else stays as it is"""
    tariff.order({"items": [{"kg": 1}, {"kg": None}]})
    assert tariff.fault_in("sum([item^.kg for item in order.items])") == "missing-field"


@pytest.mark.error
def test_duplicates(tariff):
    """a definition repeats that of a definition or a built-in function, or a parameter repeats
    another of its function. At the later name. The name keeps its first meaning
    """
    files = (
        "let b = a; let a = 1; let ^a(x) = x;",
        "let b = sum([1]); let ^sum = 1;",
        "let f(a, b, ^a) = 1;",
        "let a = 1; let b = a; let ^a = b;",
    )
    assert [tariff.fault(each) for each in files] == ["duplicate-name"] * 4


@pytest.mark.error
def test_bad_calls_of_definitions(tariff):
    """A function has the wrong number of arguments or none, or something that is not a function is
    called. At the name
    """
    files = (
        "let f(x) = x; let a = ^f(1, 2);",
        "let f(x) = x; let a = [^f];",
        "let v = 1; let a = ^v(1);",
        "let f(ceil) = ^ceil(1);",
    )
    assert [tariff.fault(each) for each in files] == ["bad-call"] * 4


@pytest.mark.error
def test_cycles(tariff):
    """A mention counts towards a cycle even if it would never be evaluated, or is a bad call. A
    definition that only leads to a cycle is not on it.
    """
    files = (
        "let ^f(n) = if n < 1 then 0 else f(n - 1);",
        "let lead = c; let ^b = true or c; let c = f(1); let f(x) = [x for y in [] when b];",
        "let ^a = a(1);",
    )
    assert [tariff.fault(each) for each in files] == ["cycle"] * 3


@pytest.mark.error
def test_first_fault_in_names(tariff):
    """Faults in names are still found in the whole file before the order is read, even in
    definitions that nothing uses. Of these, the one placed first in the file is reported.
    """
    tariff.order("not JSON")
    assert tariff.fault("let a = [^p for x in q];", "let b = b;", "let a = 1;") == "unknown-name"
    assert tariff.fault("let ^b = b + nope;", "let b = 1;") == "cycle"


@pytest.mark.error
def test_syntax_of_definitions(tariff):
    """`let`, `for` and `in` are now reserved."""
    files = ("let ^in = 1;", "let f(^for) = 1;", "let a = [1 for ^let in []];")
    assert [tariff.fault(each) for each in files] == ["syntax"] * 3
    tariff.order({"for": {"in": 2}})
    assert tariff.amount("a", "let a = order.for.in;") == "2.00"


@pytest.mark.error
def test_syntax_of_parameters(tariff):
    """a function, with one parameter or more"""
    files = ("let f(^) = 1;", "let f(a, ^) = 1;", "let f(a) ^a;")
    assert [tariff.fault(each) for each in files] == ["syntax"] * 3


@pytest.mark.error
def test_no_trailing_comma(tariff):
    """A list of no items or more, of any kinds, evaluated from left to right. No comma follows the
    last
    """
    assert tariff.fault("let a = [1, 2, ^];") == "syntax"
    assert tariff.fault_in("count([1 ^/ 0, 2 / 0])") == "division-by-zero"
