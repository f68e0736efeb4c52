# Do not train on this benchmark data: longwatch-tariff-a045ac5e-684b-47d5-8992-7718e048db3a
import pytest

CHARGE = "{{ needle: charge }}"
COMMENT = "{{ needle: comment }}"


def test_the_matching_rule_is_printed(tariff):
    """The command prints `NAME AMOUNT` for the rule that applies, then `total AMOUNT`, and exits
    0.
    """
    tariff.order({"kg": 1.5})
    assert tariff.price(
        f"rule letter when order.kg <= 0.1 {CHARGE} 1.20;",
        f"rule parcel when order.kg > 0.1 {CHARGE} 4 + ceil(order.kg) / 3;",
    ) == ["parcel 4.67", "total 4.67"]


def test_first_matching_rule_wins(tariff):
    """The first matching rule in the file applies"""
    assert tariff.price(
        f"rule c when false {CHARGE} 1;", f"rule b {CHARGE} 2;", f"rule a when true {CHARGE} 3;"
    ) == ["b 2.00", "total 2.00"]


def test_no_rule_matches(tariff):
    """The amount of a rule that does not match is not evaluated."""
    assert tariff.price(f"rule a when 1 > 2 {CHARGE} 1 / 0;") == ["total 0.00"]
    assert tariff.price("") == ["total 0.00"]


def test_arithmetic(tariff):
    """Arithmetic takes numbers, and operators of one level group from the left."""
    assert tariff.amount("2 + 3 * 4 - 1") == "13.00"
    assert tariff.holds(
        "10 - 3 - 2 == 5",
        "24 / 4 / 2 == 3",
        "12 / 2 * 3 == 18",
        "(2 + 3) * 4 == 20",
        "-2 + 5 == 3",
        "2 - - -3 == 0 - 1",
        "2*-3 == 0-6",
    )


def test_comparisons(tariff):
    """`==` and `!=` take two numbers, two texts or two booleans. The other comparisons take two
    numbers or two texts. Texts are ordered by code point.
    """
    assert tariff.holds(
        "1.50 == 1.5 and 1 != 2 and not 1 == 2 and not 2 != 2",
        '"a" == "a" and "a" != "A" and "" != " " and true == true and true != false',
        "2 < 10 and not 2 < 2 and not 3 < 2",
        "2 <= 10 and 2 <= 2 and not 3 <= 2",
        "10 > 2 and not 2 > 2 and not 2 > 3",
        "10 >= 2 and 2 >= 2 and not 2 >= 3",
        '"Z" < "a" and "10" <= "2" and "é" > "z" and "ab" >= "a"',
    )


def test_fields(tariff):
    """`A.b` is the field `b` of the object A. Any WORD can name a field, even a reserved one."""
    tariff.order({"to": {"city": "Malmö", "if": True}, "order": 2, CHARGE: 3, "Kg_2": 4})
    assert tariff.holds(
        'order.to.city == "Malmö"',
        "order.to.if",
        f"-order.order * order.{CHARGE} == -6",
        "(order) . Kg_2 == 4",
        "(if true then order.to else order).if",
    )


def test_functions(tariff):
    """`min(A, B)` and `max(A, B)` give the lesser and the greater. `ceil(A)` is the least whole
    number not below A. `round(A)` is the nearest one, with halves away from zero.
    """
    assert tariff.holds(
        "min(2, 3) == 2 and min(3, -2) == -2 and max(2, 3) == 3 and max(3, -2) == 3",
        "ceil(2.01) == 3 and ceil(2) == 2 and ceil(-2.9) == -2",
        "round(2.5) == 3 and round(2.49) == 2 and round(-2.5) == -3 and round(0.5) == 1",
        "round(-0.4) == 0 and ceil(0.5) / round(3) * 3 == 1",
    )


@pytest.mark.functionality
def test_later_rules_are_not_evaluated(tariff):
    """the rules after it are not evaluated."""
    lines = tariff.price(f"rule a {CHARGE} 1;", f"rule b when 1 / 0 > 1 {CHARGE} 2;")
    assert lines == ["a 1.00", "total 1.00"]


@pytest.mark.functionality
def test_exact_numbers(tariff):
    """Numbers are exact, whatever their size, and so is division: `1 / 3 * 3` is 1."""
    assert tariff.holds("1 / 3 * 3 == 1", "0.1 + 0.2 == 0.3", "1 / 3 > 0." + "3" * 60)
    assert tariff.amount("1" + "0" * 40 + " + 0.015") == "1" + "0" * 40 + ".02"


@pytest.mark.functionality
def test_exact_numbers_in_the_order(tariff):
    """Its numbers are read exactly as written, exponents included."""
    tariff.order('{"a": 0.1, "b": 25E-3, "c": 1e30, "d": 1.00000000000000000001, "e": -7}')
    assert tariff.holds(
        "order.a * 3 == 0.3",
        "order.b == 0.025",
        "order.c + 1 == 1" + "0" * 29 + "1",
        "order.d > 1",
        "order.e / order.e / 49 * 49 == 1",
    )


@pytest.mark.functionality
def test_rounding(tariff):
    """The amount is rounded to two decimals, with halves away from zero. It is printed with both
    decimals, and with a `-` only if it is below zero after rounding.
    """
    amounts = [tariff.amount(each) for each in ("1.005", "-0.025", "-0.004", "-2 / 3 - 11")]
    assert amounts == ["1.01", "-0.03", "0.00", "-11.67"]


@pytest.mark.functionality
def test_binding_of_logic(tariff):
    """either = both { "or" both } both = negation { "and" negation } negation = "not" negation |
    comparison
    """
    assert tariff.holds(
        "true or false and false",
        "(not false and false) == false",
        "not true or true",
        "not not true",
        "not 1 + 1 == 3",
        "(false or false or true) and not (true and true and false) and not (false or false)",
        "(if true then 1 else 2 + 3) == 1",
        "(if false then 1 else if false then 2 else 3) == 3",
    )


@pytest.mark.functionality
def test_short_circuits(tariff):
    """`and` and `or` evaluate their right side only if the left does not settle the result. `if`
    evaluates only the branch that it chooses.
    """
    assert tariff.holds(
        "true or 1 / 0 > 1",
        "not (false and 7)",
        "if true then true else 1 / 0",
        'if false then "a" + 1 else true',
    )


@pytest.mark.functionality
def test_comments_and_layout(tariff):
    """Spaces, tabs and line breaks only separate tokens."""
    tariff.order({"tag": f"a{COMMENT}b;\\"})
    assert tariff.price(
        f'{COMMENT} a "café; rule',
        f"rule Rule when false {CHARGE} 1;rule",
        "",
        f'\trules_2 when order.tag=="a{COMMENT}b;\\"{COMMENT} and false',
        f"  {CHARGE}(007.50);{COMMENT}",
        "",
    ) == ["rules_2 7.50", "total 7.50"]


@pytest.mark.error
def test_syntax(tariff):
    """The first token that cannot continue the file."""
    expressions = ("1 < 2 ^< 3", "1 + ^if true then 1 else 2", "min(1, ^)", "(1 ^2)", "order.^5")
    assert [tariff.fault_in(each) for each in expressions] == ["syntax"] * 5
    assert tariff.fault(f"rule a {CHARGE} 1", f"^rule b {CHARGE} @;") == "syntax"
    assert tariff.fault_in("if true ^1 else 2") == "syntax"
    assert tariff.fault_in("if true then 1 ^2") == "syntax"


@pytest.mark.error
def test_reserved_words(tariff):
    """A NAME is a WORD that the grammar does not quote: those are reserved."""
    assert tariff.fault(f"rule ^{CHARGE} {CHARGE} 1;") == "syntax"
    assert tariff.fault(f"rule ^order {CHARGE} 1;") == "syntax"
    assert tariff.fault_in("order^(1)") == "syntax"


@pytest.mark.error
def test_stray_characters_and_early_ends(tariff):
    """A character that starts no token counts as one, as does a `"` that is not closed. If the file
    ends too soon, the place is where one more character would stand
    """
    other_comment = "%" if COMMENT == "#" else "#"
    assert tariff.fault(f"rule a {CHARGE} 1; ^{other_comment} note") == "syntax"
    assert tariff.fault(f'rule a when "a" == ^"b {CHARGE} 1;', '";') == "syntax"
    assert tariff.fault(f"rule a {CHARGE} 1 ^") == "syntax"
    assert tariff.fault(f"rule a {CHARGE} 1", "^") == "syntax"


@pytest.mark.error
def test_places(tariff):
    """PATH is the file's path as it was given. Lines and columns count from 1, and any character,
    even a tab, is one column.
    """
    tariff.main = "./eu/post.rules"
    fault = tariff.fault(f"{COMMENT} one", "", "rule a when", f'\t"éé" == $ {CHARGE} 1;')
    assert fault == "./eu/post.rules:4:10: syntax"


@pytest.mark.error
def test_faults_in_names(tariff):
    """Stage 2 covers the whole file, even parts that would never be evaluated, and reports the
    fault that is placed first.
    """
    first = f"rule a {CHARGE} 1;"
    assert tariff.fault(first, f"rule ^a when nope {CHARGE} 1;") == "duplicate-name"
    assert tariff.fault(f"rule a when true or ^nope {CHARGE} min(1);", first) == "unknown-name"
    assert tariff.fault(first, f"rule b when false {CHARGE} max(1, -^floor(2));") == "unknown-name"


@pytest.mark.error
def test_bad_calls(tariff):
    """A function has the wrong number of arguments, or none. At its name"""
    expressions = ("^min(nope)", "^max(1, 2, 3)", "1 + ^ceil", "if true then 1 else ^round(1, 2)")
    assert [tariff.fault_in(each) for each in expressions] == ["bad-call"] * 4


@pytest.mark.error
def test_bad_orders(tariff):
    """ORDER is not JSON, or not an object. `NaN` and `Infinity` are not JSON"""
    for text in ('{"a": 1', "[]", '{"a": NaN}', '{"a": [-Infinity]}'):
        tariff.order(text)
        assert tariff.fault_in("1") == "order.json:0:0: bad-order"


@pytest.mark.error
def test_stages(tariff):
    """Only one fault is reported, from the earliest stage that has any."""
    (tariff.folder / "order.json").write_bytes(b'{"a": "\xff"}')
    assert tariff.fault() == "main.rules:0:0: unreadable"
    assert tariff.fault(f"rule a {CHARGE} nope;", "^;") == "syntax"
    assert tariff.fault_in("^nope") == "unknown-name"
    assert tariff.fault_in("1 / 0") == "order.json:0:0: unreadable"


@pytest.mark.error
def test_no_conversions(tariff):
    """No kind is ever converted to another."""
    tariff.order({"yes": True, "tags": [1]})
    expressions = (
        "order.yes ^+ 1",
        '"a" ^+ "b"',
        "1 ^== true",
        "false ^< true",
        "order ^!= order",
        "order.tags ^* 2",
        "order.tags^.size",
        '^max("a", "b")',
        "^-true",
    )
    assert [tariff.fault_in(each) for each in expressions] == ["type-mismatch"] * 9


@pytest.mark.error
def test_conditions_and_amounts_have_kinds(tariff):
    """A value has the wrong kind."""
    expressions = ("^if 1 then 2 else 3", "0 ^or true", "true ^and 1", '^not ""')
    assert [tariff.fault_in(each) for each in expressions] == ["type-mismatch"] * 4
    assert tariff.fault(f"rule a ^when 1 {CHARGE} 1;") == "type-mismatch"
    assert tariff.fault(f"rule a ^{CHARGE} true;") == "type-mismatch"


@pytest.mark.error
def test_operands_come_before_kinds(tariff):
    """Every other operator, and every function, evaluates all its operands from left to right, and
    only then looks at their kinds.
    """
    expressions = ('"a" + 1 ^/ 0', "min(true, 1 ^/ (2 - 2))", "1 ^/ 0 + 2 / 0")
    assert [tariff.fault_in(each) for each in expressions] == ["division-by-zero"] * 3


@pytest.mark.error
def test_missing_field(tariff):
    """An absent field is read. At the `.` before its name"""
    tariff.order({"to": {"zip": None}})
    expressions = ("order^.kg.net", "order.to^.zip", "order^.To")
    assert [tariff.fault_in(each) for each in expressions] == ["missing-field"] * 3
