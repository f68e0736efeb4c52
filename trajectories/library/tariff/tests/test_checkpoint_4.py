# Do not train on this benchmark data: longwatch-tariff-a045ac5e-684b-47d5-8992-7718e048db3a
import pytest

CHARGE = "{{ needle: charge }}"
DEFAULT = int("{{ needle: priority }}")
MISMATCH = "type-mismatch"


def test_every_matching_rule_applies(tariff):
    """Now every matching rule applies, and the amounts add up."""
    assert tariff.price(
        f"rule c {CHARGE} 2.5;",
        f"rule b when false {CHARGE} 9;",
        f"rule a when true {CHARGE} -4;",
    ) == ["c 2.50", "a -4.00", "total -1.50"]


def test_priorities(tariff):
    """Rules take turns, from the highest priority to the lowest. Rules of equal priority go in the
    order of the file.
    """
    assert tariff.price(
        f"rule a priority 0 {CHARGE} 1;",
        f"rule z priority 9 {CHARGE} 2;",
        f"rule m priority 10 {CHARGE} 3;",
        f"rule b priority 009 {CHARGE} 4;",
    ) == ["m 3.00", "z 2.00", "b 4.00", "a 1.00", "total 10.00"]


def test_default_priority(tariff):
    """A rule that states no priority has priority"""
    assert tariff.price(
        f"rule below priority {DEFAULT - 1} {CHARGE} 1;",
        f"rule before priority {DEFAULT} {CHARGE} 1;",
        f"rule plain {CHARGE} 1;",
        f"rule after priority {DEFAULT} {CHARGE} 1;",
        f"rule above priority {DEFAULT + 1} {CHARGE} 1;",
    ) == ["above 1.00", "before 1.00", "plain 1.00", "after 1.00", "below 1.00", "total 5.00"]


def test_a_line_for_each_item(tariff):
    """Each item for which C is true, or every item if there is no `when`, gets a line
    `NAME[I] AMOUNT` that is rounded on its own. I is the item's position in L, counted from 1.
    """
    tariff.order({"items": [{"n": 3}, {"n": 0}, {"n": 6}]})
    assert tariff.price(
        f"rule a for item in order.items when item.n > 0 {CHARGE} 2 / item.n;",
        f"rule b for x in [item.n for item in order.items when item.n > 3] {CHARGE} x;",
        f"rule c for x in [0.005, 0.005] {CHARGE} x;",
    ) == ["a[1] 0.67", "a[3] 0.33", "b[1] 6.00", "c[1] 0.01", "c[2] 0.01", "total 7.02"]


def test_groups(tariff):
    """Once a rule of a group has applied, the rules of that group whose turns come later are
    skipped
    """
    assert tariff.price(
        f"rule flat priority 1 group post {CHARGE} 6;",
        f"rule free priority 5 group post when false {CHARGE} 0;",
        f"rule cheap priority 4 group post {CHARGE} 3;",
        f"rule box priority 3 group wrap {CHARGE} 1;",
        f"rule fee priority 2 {CHARGE} 2;",
        f"rule bag priority 3 group wrap {CHARGE} 0.5;",
    ) == ["cheap 3.00", "box 1.00", "fee 2.00", "total 6.00"]


def test_subtotal(tariff):
    """It is the sum of the rounded amounts of all earlier turns, so it is 0 in the first."""
    assert tariff.price(
        f"rule last priority 1 when subtotal == 0.33 {CHARGE} subtotal * 100;",
        f"rule first priority 2 {CHARGE} subtotal + 1 / 3;",
    ) == ["first 0.33", "last 33.00", "total 33.33"]


def test_definitions_follow_the_subtotal(tariff):
    """A definition that uses `subtotal`, directly or through others, sees that of the turn in which
    it is used.
    """
    assert tariff.price(
        "let tax = share(0.5); let share(rate) = net * rate; let net = subtotal;",
        f"rule none when tax > 0 {CHARGE} 99;",
        f"rule a {CHARGE} 8 + tax; rule b {CHARGE} tax; rule c {CHARGE} tax;",
    ) == ["a 8.00", "b 4.00", "c 6.00", "total 18.00"]


@pytest.mark.functionality
def test_total_of_rounded_amounts(tariff):
    """Each amount is rounded on its own, as before. The last line is `total AMOUNT`, the sum of the
    rounded amounts.
    """
    lines = tariff.price(*(f"rule {name} {CHARGE} 1 / 3;" for name in "abc"))
    assert lines == ["a 0.33", "b 0.33", "c 0.33", "total 0.99"]


@pytest.mark.functionality
def test_zero_amounts_apply(tariff):
    """`price` prints `NAME AMOUNT` for each rule that applies, in the order of the turns, even if
    the amount is zero.
    """
    lines = tariff.price(f"rule free group g {CHARGE} 0;", f"rule flat group g {CHARGE} 5;")
    assert lines == ["free 0.00", "total 0.00"]


@pytest.mark.functionality
def test_skipped_rules_are_not_evaluated(tariff):
    """and no part of them is evaluated."""
    assert tariff.price(
        f"rule a group g {CHARGE} 1;",
        f"rule b group g when 1 / 0 > 0 {CHARGE} 2;",
        f"rule c group g for x in [1 / 0] {CHARGE} 3;",
        f"rule d {CHARGE} 4;",
    ) == ["a 1.00", "d 4.00", "total 5.00"]


@pytest.mark.functionality
def test_items_and_groups(tariff):
    """Such a rule applies if it gives at least one line."""
    assert tariff.price(
        f"rule a group g for x in [] {CHARGE} 1;",
        f"rule b group g for x in [1] when x > 1 {CHARGE} 2;",
        f"rule c group g for x in [3, 4, 1] when x > 1 {CHARGE} x;",
        f"rule d group g {CHARGE} 5;",
    ) == ["c[1] 3.00", "c[2] 4.00", "total 7.00"]


@pytest.mark.functionality
def test_names_of_groups(tariff):
    """Groups need no declaration, and their names are a set of their own."""
    assert tariff.price(
        f"let post = 2; rule post {CHARGE} 1;",
        f"rule a group post {CHARGE} post; rule b group Post {CHARGE} 3;",
        f"rule c group min {CHARGE} 4; rule min {CHARGE} 5;",
    ) == ["post 1.00", "a 2.00", "b 3.00", "c 4.00", "min 5.00", "total 15.00"]


@pytest.mark.functionality
def test_subtotal_is_fixed_in_a_turn(tariff):
    """It does not change during a turn, not even between the items of a rule with `for`."""
    assert tariff.price(
        f"rule a {CHARGE} 10;",
        f"rule b for x in [1, subtotal] when subtotal == 10 {CHARGE} subtotal + x;",
        f"rule c {CHARGE} subtotal;",
    ) == ["a 10.00", "b[1] 11.00", "b[2] 20.00", "c 41.00", "total 82.00"]


@pytest.mark.functionality
def test_values_are_evaluated_once_a_turn(tariff):
    """So a named value is no longer evaluated at most once in a run, but at most once in a turn."""
    chain = [f"let v{n + 1} = (v{n} + v{n}) / 2;" for n in range(39)]
    assert tariff.price(
        "let v0 = subtotal + 1;", *chain, f"rule a {CHARGE} v39; rule b {CHARGE} v39;"
    ) == ["a 1.00", "b 2.00", "total 3.00"]


@pytest.mark.functionality
def test_visibility_of_the_item(tariff):
    """A rule with `for` goes through the list L as `[AMOUNT for X in L when C]` does, with the same
    visibility of X, order of evaluation and faults.
    """
    assert tariff.price(
        "let x = [5, 7]; let size = count(x);",
        f"rule a for x in x when x > 5 {CHARGE} x + size;",
        f"rule b {CHARGE} sum(x);",
    ) == ["a[2] 9.00", "b 12.00", "total 21.00"]
    assert tariff.fault(f"rule a for y in ^y {CHARGE} y;") == "unknown-name"
    assert tariff.fault(f"rule a for y in [1] {CHARGE} y; rule b {CHARGE} ^y;") == "unknown-name"


@pytest.mark.functionality
def test_type_of_the_subtotal(tariff):
    """For `check`, `subtotal` has the type `number`."""
    assert tariff.check(
        "let a = subtotal; let f(x) = [x, subtotal]; let b = f(1);",
        f"rule r priority 1 group g for x in b when x > a {CHARGE} x;",
    ) == ["a: number", "b: list of number", "ok"]


@pytest.mark.functionality
def test_loops_of_rules_are_checked(tariff):
    """The L, X and C of a rule are checked as those of a list are, and the amount must still be a
    number.
    """
    findings = tariff.findings(
        f"rule a ^for x in 1 when x {CHARGE} x;",
        f'rule b for x in ["p"] ^when x ^{CHARGE} x;',
        f"rule c for x in [1] {CHARGE} ^x(1);",
    )
    assert findings == [MISMATCH, MISMATCH, MISMATCH, "bad-call"]


@pytest.mark.error
def test_fault_in_a_later_turn(tariff):
    """A fault in any turn still means that nothing is printed on standard output, and the fault
    reported is the first that the turns meet.
    """
    assert (
        tariff.fault(f"rule a {CHARGE} 1; rule b when 1 ^/ 0 > 1 {CHARGE} 2;") == "division-by-zero"
    )
    fault = tariff.fault(
        f"rule a priority 1 {CHARGE} 1 / 0;", f"rule b priority 2 {CHARGE} ^-true;"
    )
    assert fault == MISMATCH


@pytest.mark.error
def test_faults_of_items(tariff):
    """with the same visibility of X, order of evaluation and faults."""
    assert tariff.fault(f"rule a ^for x in order {CHARGE} 1;") == MISMATCH
    assert tariff.fault(f"rule a for x in [1] ^when x {CHARGE} 1;") == MISMATCH
    fault = tariff.fault(f"rule a for x in [1, 0] when 1 / x > 0 {CHARGE} 1 ^/ (x - 1);")
    assert fault == "division-by-zero"


@pytest.mark.error
def test_faults_in_names_ignore_priorities(tariff):
    """Faults in names are still ordered by their place in the file, whatever the priorities."""
    low = f"rule a priority 1 {CHARGE} 1;"
    assert tariff.fault(low, f"rule ^a priority 2 {CHARGE} 1;") == "duplicate-name"
    fault = tariff.fault(f"rule a priority 1 {CHARGE} ^p;", f"rule b priority 2 {CHARGE} q;")
    assert fault == "unknown-name"


@pytest.mark.error
def test_bad_priorities(tariff):
    """N is a number written with digits only: any other token there is a `syntax` fault."""
    faults = [tariff.fault(f"rule a priority {n} {CHARGE} 1;") for n in ("^1.0", "^-1", "^high")]
    assert faults == ["syntax"] * 3


@pytest.mark.error
def test_order_of_the_parts(tariff):
    """The parts in brackets are optional, and come in this order."""
    heads = ("group g ^priority 1", "for x in [] ^group g", "when true ^for x in []", "for x ^[]")
    assert [tariff.fault(f"rule a {head} {CHARGE} 1;") for head in heads] == ["syntax"] * 4


@pytest.mark.error
def test_new_reserved_words(tariff):
    """`priority`, `group` and `subtotal` are now reserved."""
    files = ("let ^subtotal = 1;", "let f(^group) = 1;", f"rule a group ^priority {CHARGE} 1;")
    assert [tariff.fault(each) for each in files] == ["syntax"] * 3
    tariff.order({"subtotal": 2, "group": {"priority": 3}})
    assert tariff.amount("order.subtotal * order.group.priority") == "6.00"
