# Do not train on this benchmark data: longwatch-tariff-a045ac5e-684b-47d5-8992-7718e048db3a
import pytest

CHARGE = "{{ needle: charge }}"
UNKNOWN = "{{ needle: unknown }}"
MISMATCH = "type-mismatch"


def test_absent_fields_are_unknown(tariff):
    """A field that is absent or `null` is *unknown*."""
    tariff.order({"to": {"zip": None}})
    assert tariff.price(
        f"rule a {CHARGE} order.kg; rule b {CHARGE} 2; rule c {CHARGE} order.to.zip;", status=3
    ) == [
        f"a {UNKNOWN} order.kg",
        "b 2.00",
        f"c {UNKNOWN} order.to.zip",
        f"total {UNKNOWN} order.kg order.to.zip",
    ]


def test_operators_pass_unknowns_on(tariff):
    """Its result is unknown, and needs all that those operands need. This holds even for `U * 0`,
    `U / 0` and `U == U`. A field of an unknown is that same unknown, with no longer path.
    """
    assert tariff.outcomes(
        "-order.b + ceil(order.a) < max(1, order.c)",
        "order.a * 0 == 0",
        "order.a / 0 > 1",
        "not order.a == order.a",
        "order.a.b.c",
        "order.a in order.b",
        "order.a in []",
        "count(order.a) > 0",
    ) == ["order.a order.b order.c", *["order.a"] * 4, "order.a order.b", "order.a", "order.a"]


def test_three_valued_logic(tariff):
    """If A is unknown, B is evaluated. A false side makes `and` false, and a true side makes `or`
    true. Otherwise the result needs what its unknown sides need
    """
    pairs = ("order.a {} true", "order.a {} false", "true {} order.b", "false {} order.b")
    assert tariff.outcomes(
        *(pair.format(word) for word in ("and", "or") for pair in pairs),
        "order.a and order.b",
        "order.a or order.b",
        "order.a and false or order.b",
    ) == [
        *("order.a", False, "order.b", False),
        *(True, "order.a", True, "order.b"),
        *("order.a order.b", "order.a order.b", "order.b"),
    ]


def test_fallback(tariff):
    """`A ?? B` is A if that is known, and then B is not evaluated. Otherwise it is B, and if B is
    unknown too it needs what both need.
    """
    tariff.order({"zero": 0, "no": False})
    assert tariff.outcomes(
        "order.zero ?? (1 / 0) == 0",
        "order.no ?? true",
        'order.a.b ?? "x" == "x"',
        "order.b ?? order.a",
        "order.a ?? order.b ?? true",
        "count([order.a] ?? []) == 1",
    ) == [True, False, True, "order.a order.b", True, True]


def test_known(tariff):
    """`known(A)` is a built-in function. It takes any kind, and says whether A is not unknown."""
    tariff.order({"no": False, "nil": None})
    assert tariff.holds(
        "known(order.no) and known(order) and known([order.a])",
        "not known(order.nil) and not known(order.a.b + 1)",
    )
    assert tariff.fault("let ^known = 1;") == "duplicate-name"
    assert tariff.fault_in("^known(1, 2)") == "bad-call"


def test_unknown_condition(tariff):
    """A rule whose condition is unknown gives an open line that needs what the condition needs. Its
    amount is not evaluated.
    """
    assert tariff.price(
        f"rule a when order.vip {CHARGE} order.fee + 1 / 0;", f"rule b {CHARGE} 1;", status=3
    ) == [f"a {UNKNOWN} order.vip", "b 1.00", f"total {UNKNOWN} order.vip"]


def test_open_lines_of_items(tariff):
    """In a rule with `for`, both of these hold for each item."""
    tariff.order({"items": [{"n": 1, "fee": 2}, {"fee": 2}, {"n": 0}, {"n": 1, "fee": None}]})
    assert tariff.price(f"rule a for x in order.items when x.n > 0 {CHARGE} x.fee;", status=3) == [
        "a[1] 2.00",
        f"a[2] {UNKNOWN} order.items[2].n",
        f"a[4] {UNKNOWN} order.items[4].fee",
        f"total {UNKNOWN} order.items[2].n order.items[4].fee",
    ]


def test_unknown_subtotal(tariff):
    """After an open line, the `subtotal` of later turns and the total are unknown, and need all
    that the open lines so far need.
    """
    assert tariff.price(
        f"let net = subtotal; rule a {CHARGE} net + 1; rule b {CHARGE} order.z;",
        f"rule c when net > 0 {CHARGE} 1; rule d {CHARGE} order.m; rule e {CHARGE} net;",
        f"rule f {CHARGE} net ?? 7;",
        status=3,
    ) == [
        "a 1.00",
        f"b {UNKNOWN} order.z",
        f"c {UNKNOWN} order.z",
        f"d {UNKNOWN} order.m",
        f"e {UNKNOWN} order.m order.z",
        "f 7.00",
        f"total {UNKNOWN} order.m order.z",
    ]


@pytest.mark.functionality
def test_paths_are_those_of_the_order(tariff):
    """The path is the same through whatever names, calls or lists the object was reached."""
    tariff.order({"items": [{"n": 0}, {"n": 1, "size": {}}], "to": {}, "by": {}, "m": [[], [{}]]})
    assert tariff.outcomes(
        "all([kg(x) > 0 for x in [y for y in order.items when y.n > 0]])",
        "any([x.zip for x in [order.to, sender]])",
        "any([any([cell.on for cell in row]) for row in order.m])",
        given=["let kg(item) = item.size.kg; let sender = order.by;"],
    ) == ["order.items[2].size.kg", "order.by.zip order.to.zip", "order.m[2][1].on"]


@pytest.mark.functionality
def test_null_items(tariff):
    """An array of the order may now hold `null`, which is an unknown item."""
    tariff.order({"xs": [1, None], "items": [None, {"kg": 1}]})
    assert tariff.outcomes(
        "sum(order.xs) > 0",
        "count(order.xs) == 2",
        "sum([x.kg for x in order.items]) > 0",
        "sum([x ?? 5 for x in order.xs]) == 6",
    ) == ["order.xs[2]", True, "order.items[1]", True]


@pytest.mark.functionality
def test_paths_are_sorted(tariff):
    """They are separated by spaces, each comes once, and they are sorted by code point, so `[10]`
    comes before `[2]`.
    """
    tariff.order({"xs": [1, None, *[1] * 7, None]})
    needs = f"{UNKNOWN} order.Z order.a order.xs[10] order.xs[2]"
    lines = tariff.price(f"rule r {CHARGE} sum(order.xs) + order.a * order.a + order.Z;", status=3)
    assert lines == [f"r {needs}", f"total {needs}"]


@pytest.mark.functionality
def test_unknown_choice(tariff):
    """With an unknown condition it is that unknown, and neither branch is evaluated"""
    assert tariff.outcomes(
        "if order.a then true else true",
        "if order.a then 1 / 0 else order.b",
        "if false then order.a else order.b",
    ) == ["order.a", "order.a", "order.b"]


@pytest.mark.functionality
def test_unknown_arguments(tariff):
    """An unknown is passed in and out like any other value"""
    assert tariff.outcomes(
        "first(true, order.a)",
        "first(lack, order.a)",
        "safe(lack)",
        given=["let first(a, b) = a; let lack = order.b; let safe(x) = x ?? false;"],
    ) == [True, "order.b", False]


@pytest.mark.functionality
def test_unknown_filters(tariff):
    """Where C is unknown, E is not evaluated and the later items are still gone through. The whole
    result is then unknown, and needs just what those conditions need
    """
    tariff.order({"xs": [{"n": 0}, {"on": True, "n": 1}, {"n": 0}]})
    assert tariff.outcomes(
        "count([1 / x.n + x.fee for x in order.xs when x.on]) > 0",
        "count([x.fee for x in order.xs]) == 3",
        "count([1 / 0 for x in order.ys when order.a]) > 0",
    ) == ["order.xs[1].on order.xs[3].on", True, "order.ys"]
    assert tariff.fault_in("count([1 ^/ 0 for x in order.xs when x.on])") == "division-by-zero"


@pytest.mark.functionality
def test_unknown_items(tariff):
    """A true item makes `any` true, a false one makes `all` false, and an equal one makes `in`
    true. Otherwise, if there are unknown items, the result needs what they all need
    """
    assert tariff.outcomes(
        "any([order.a, true])",
        "any([order.a, false, order.b])",
        "all([order.a, false])",
        "all([order.a, true, order.b])",
        "2 in [order.a, 2]",
        "2 in [order.a, 3]",
        "sum([order.a, 1, order.b]) > 0",
    ) == [True, "order.a order.b", False, "order.a order.b", True, "order.a", "order.a order.b"]


@pytest.mark.functionality
def test_binding_of_fallback(tariff):
    """It takes any kinds, can be chained, and binds tighter than `*` and `/` but looser than a
    leading `-`.
    """
    tariff.order({"n": 5})
    assert tariff.holds(
        "order.n ?? 1 * 2 == 10",
        "3 * order.a ?? 2 == 6",
        "-order.a ?? 2 == 2",
        "order.a??-2 == -2",
    )


@pytest.mark.functionality
def test_new_types(tariff):
    """For `check`, `known` gives a `boolean`, and `??` has the common type of its two sides."""
    assert tariff.check(
        'let a = known([1]); let b = order.x ?? 1; let c = (order.x + 1) ?? 0; let d = 1 ?? "x";'
    ) == ["a: boolean", "b: any", "c: number", "d: any", "ok"]
    assert tariff.findings("let a = 1 ?? ^-true;") == [MISMATCH]


@pytest.mark.functionality
def test_lacking_data_that_does_not_matter(tariff):
    """With no open line it is 0 as before, whatever the order lacks."""
    assert tariff.price(
        f"rule a when order.vip and false {CHARGE} 1;", f"rule b {CHARGE} count([order.a]);"
    ) == ["b 1.00", "total 1.00"]


@pytest.mark.functionality
def test_unknown_amount_closes_a_group(tariff):
    """A rule whose condition is true and whose amount is unknown applies, and gives an open
    line.
    """
    assert tariff.price(
        f"rule a group g {CHARGE} order.fee; rule b group g {CHARGE} 1;", status=3
    ) == [f"a {UNKNOWN} order.fee", f"total {UNKNOWN} order.fee"]


@pytest.mark.functionality
def test_group_in_doubt(tariff):
    """Each line that it gives is open, and needs what all those earlier conditions need, as well as
    what its own condition needs. A false condition still gives no line, and a true one still closes
    the group.
    """
    assert tariff.price(
        f"rule a group g when order.a {CHARGE} 1;",
        f"rule b group g when false {CHARGE} 2;",
        f"rule other group h {CHARGE} 3; rule loose {CHARGE} order.z;",
        f"rule c group g when order.c {CHARGE} 4;",
        f"rule d group g {CHARGE} order.fee + 1 / 0;",
        f"rule e group g when 1 / 0 > 0 {CHARGE} 5;",
        status=3,
    ) == [
        f"a {UNKNOWN} order.a",
        "other 3.00",
        f"loose {UNKNOWN} order.z",
        f"c {UNKNOWN} order.a order.c",
        f"d {UNKNOWN} order.a order.c",
        f"total {UNKNOWN} order.a order.c order.z",
    ]


@pytest.mark.functionality
def test_unknown_list_of_a_rule(tariff):
    """If the list itself is unknown, the rule gives one open line with no `[I]`, and counts as
    having that unknown for its condition.
    """
    assert tariff.price(
        f"rule a group g for x in order.xs when false {CHARGE} 1;",
        f"rule b group g for x in order.ys {CHARGE} 1;",
        status=3,
    ) == [
        f"a {UNKNOWN} order.xs",
        f"b {UNKNOWN} order.xs order.ys",
        f"total {UNKNOWN} order.xs order.ys",
    ]


@pytest.mark.functionality
def test_one_true_item_closes_a_group(tariff):
    """A group is closed once a condition of one of its rules has been true, for any item, and its
    later rules are then skipped as before.
    """
    assert tariff.price(
        f"rule a group g for x in [order.p, true, order.q] when x {CHARGE} 2;",
        f"rule b group g {CHARGE} 1;",
        status=3,
    ) == [
        f"a[1] {UNKNOWN} order.p",
        "a[2] 2.00",
        f"a[3] {UNKNOWN} order.q",
        f"total {UNKNOWN} order.p order.q",
    ]


@pytest.mark.functionality
def test_items_in_doubt(tariff):
    """A rule whose group is in doubt when its turn starts has its list and conditions evaluated as
    usual, but never its amount.
    """
    assert tariff.price(
        f"rule a group g for x in [order.p, false] when x {CHARGE} 1;",
        f"rule b group g for x in [order.q, false, true] when x {CHARGE} 1 / 0;",
        status=3,
    ) == [
        f"a[1] {UNKNOWN} order.p",
        f"b[1] {UNKNOWN} order.p order.q",
        f"b[3] {UNKNOWN} order.p",
        f"total {UNKNOWN} order.p order.q",
    ]


@pytest.mark.error
def test_known_operands_still_have_kinds(tariff):
    """An unknown counts as being of whichever kind is demanded. Known operands and items beside it
    are still looked at
    """
    expressions = (
        'order.a ^+ "x"',
        "order.a ^== [1]",
        "order.a ^or 1",
        '^sum([order.a, "x"])',
        "1 ^in [order.a, true]",
        "order.a ^in 1",
    )
    assert [tariff.fault_in(each) for each in expressions] == [MISMATCH] * 6


@pytest.mark.error
def test_faults_after_an_unknown(tariff):
    """If A is unknown, B is evaluated."""
    fault = tariff.fault(f"rule a {CHARGE} order.a; rule b when order.b and 1 ^/ 0 > 1 {CHARGE} 1;")
    assert fault == "division-by-zero"
