# Do not train on this benchmark data: longwatch-sluice-544d8650-bfd3-4808-b524-e22f337bff67
import pytest

MEAN_SCALE = int("{{ needle: mean_scale }}")
KEYED = {"k": "text", "n": "int"}
SHOPS = {"land": "text", "shop": "text", "n": "int"}
ROLLUP = {"rollup": True}


def test_count_and_sum(sluice):
    """There is one row for each group: the `by` columns, then the aggregates."""
    sluice.write("in.csv", "p,k", "0.10,b", "5,a", "0.2,b")
    step = sluice.group("k", total=sluice.fn("sum", "p"), n=sluice.fn("count"))
    sluice.chain({"p": "decimal(2)", "k": "text"}, step, sink="out.jsonl")
    assert sluice.run() == ["read in.csv 3", "wrote out.jsonl 2"]
    assert [list(item.items()) for item in sluice.objects()] == [
        [("k", "a"), ("total", "5.00"), ("n", 1)],
        [("k", "b"), ("total", "0.30"), ("n", 2)],
    ]


def test_order_of_groups(sluice):
    """Rows come in ascending order of the `by` columns, with nulls last."""
    records = ["a,10", ",9", "b,", "b,9", "a,9", ",9", "b,", "a,0"]
    lines = sluice.through(KEYED, records, sluice.group("n", "k", c=sluice.fn("count")))
    assert lines == ["0,a,1", "9,a,1", "9,b,1", "9,NULL,2", "10,a,1", "NULL,b,2"]


def test_min_and_max(sluice):
    """The lowest or the highest value"""
    columns = {"t": "text", "d": "decimal(1)", "b": "bool"}
    picks = {fn + name: sluice.fn(fn, name) for name in columns for fn in ("min", "max")}
    lines = sluice.through(
        columns, ["a,9,true", ",,", "B,10,false", "b,-1,"], sluice.group(**picks)
    )
    assert lines == ["B,b,-1.0,10.0,false,true"]


def test_first_and_last(sluice):
    """The value of the first or the last row, in the order of the input"""
    step = sluice.group("k", f=sluice.fn("first", "n"), z=sluice.fn("last", "n"))
    records = ["b,7", "a,", "a,5", "a,9", "b,0", "a,1", "a,3", "a,"]
    assert sluice.through(KEYED, records, step) == ["a,5,3", "b,7,0"]


def test_counts(sluice):
    """It alone may leave out `column`, and then no null is skipped"""
    fn = sluice.fn
    step = sluice.group(rows=fn("count"), known=fn("count", "d"), kinds=fn("distinct", "d"))
    records = ["a,1.5", "a,1.50", ",", "a,0"]
    assert sluice.through({"k": "text", "d": "decimal(2)"}, records, step) == ["4,3,2"]


def test_default_scale(sluice):
    """The exact mean is rounded once to that many digits"""
    step = sluice.group(m=sluice.fn("mean", "n"))
    lines = sluice.through(KEYED, ["a,1", "a,", "a,1", "a,0"], step)
    assert lines == ["0." + "6" * (MEAN_SCALE - 1) + "7"]


def test_where(sluice):
    """it also skips the rows that fail that test"""
    step = sluice.group(
        big=sluice.fn("count", where={"column": "n", "test": "gt", "value": 2}),
        of_a=sluice.fn("sum", "n", where={"column": "k", "test": "eq", "value": "a"}),
        blank=sluice.fn("max", "k", where={"column": "n", "test": "null"}),
        total=sluice.fn("sum", "n"),
    )
    assert sluice.through(KEYED, ["a,2", "c,3", "a,4", "a,", "b,"], step) == ["2,6,b,9"]


def test_rollup(sluice):
    """It comes directly after the last of the groups and subtotals that it covers."""
    step = sluice.group("land", "shop", s=sluice.fn("sum", "n")) | ROLLUP
    lines = sluice.through(SHOPS, ["fr,a,4", "de,b,1", "de,a,2"], step)
    assert lines == ["de,a,2", "de,b,1", "de,NULL,3", "fr,a,4", "fr,NULL,4", "NULL,NULL,7"]


@pytest.mark.functionality
def test_ties_go_to_even(sluice):
    """a tie goes to the even digit"""
    records = ["a,0.25", "b,0.35", "c,-0.25", "d,-0.05", "e,0.149", "f,0.251"]
    step = sluice.group("k", m=sluice.fn("mean", "d", scale=1))
    lines = sluice.through({"k": "text", "d": "decimal(3)"}, records, step)
    assert lines == ["a,0.2", "b,0.4", "c,-0.2", "d,0.0", "e,0.1", "f,0.3"]


@pytest.mark.functionality
def test_later_steps_see_the_rounded_mean(sluice):
    """Later steps see the rounded value."""
    means = sluice.group("k", m=sluice.fn("mean", "n", scale=2))
    records = [f"{key},{n}" for key in "abc" for n in (1, 0, 0)]
    keep = sluice.test("filter", "m", "eq", "0.33")
    total = sluice.group(s=sluice.fn("sum", "m"))
    assert sluice.through(KEYED, records, means, keep, total) == ["0.99"]


@pytest.mark.functionality
def test_long_numbers(sluice):
    """All arithmetic is exact, however many digits it takes."""
    step = sluice.group(s=sluice.fn("sum", "d"), m=sluice.fn("mean", "d", scale=9))
    lines = sluice.through({"d": "decimal(2)"}, ["9" * 40, "0.01", "0"], step)
    assert lines == ["9" * 40 + ".01," + "3" * 40 + ".003333333"]


@pytest.mark.functionality
def test_weighted_mean(sluice):
    """Rows with a null weight are skipped."""
    step = sluice.group(m=sluice.fn("mean", "n", weight="w", scale=2))
    records = ["10,0.5", "20,1.5", "99,", ",7", "50,0"]
    assert sluice.through({"n": "int", "w": "decimal(1)"}, records, step) == ["17.50"]


@pytest.mark.functionality
def test_weights_that_cancel(sluice):
    """If the weights add up to zero, the mean is null."""
    step = sluice.group("k", m=sluice.fn("mean", "n", weight="w", scale=1))
    records = ["a,1,2", "a,5,-2", "b,3,-1", "c,0,1"]
    assert sluice.through(KEYED | {"w": "int"}, records, step) == ["a,NULL", "b,3.0", "c,0.0"]


@pytest.mark.functionality
def test_nothing_left_to_aggregate(sluice):
    """With no rows left, `count` and `distinct` give 0, and the others give null."""
    names = ["count", "distinct", "sum", "mean", "min", "max", "first", "last"]
    step = sluice.group("k", **{name: sluice.fn(name, "n") for name in names})
    assert sluice.through(KEYED, ["a,"], step) == ["a,0,0" + ",NULL" * 6]


@pytest.mark.functionality
def test_empty_input(sluice):
    """With no `by` columns there is exactly one row, even when the input has none."""
    assert sluice.through(KEYED, [], {"op": "group", "aggregates": {"c": {"fn": "count"}}}) == ["0"]
    assert sluice.through(KEYED, [], sluice.group("k", c=sluice.fn("count"))) == []


@pytest.mark.functionality
def test_grand_total_is_there_once(sluice):
    """The empty part gives the grand total, which is always there, once, and comes last."""
    count = sluice.fn("count")
    assert sluice.through(KEYED, [], sluice.group("k", c=count) | ROLLUP) == ["NULL,0"]
    assert sluice.through(KEYED, ["a,1"], sluice.group(c=count) | ROLLUP) == ["1"]


@pytest.mark.functionality
def test_subtotals_come_from_the_input(sluice):
    """A subtotal is computed from the input rows"""
    fn = sluice.fn
    step = sluice.group("k", m=fn("mean", "n", scale=1), d=fn("distinct", "n"), f=fn("first", "n"))
    lines = sluice.through(KEYED, ["b,7", "a,1", "a,1", "b,1", "b,10"], step | ROLLUP)
    assert lines == ["a,1.0,1,1", "b,6.0,3,7", "NULL,4.0,3,7"]


@pytest.mark.functionality
def test_subtotals_beside_null_groups(sluice):
    """is never merged with a group whose values happen to be null"""
    step = sluice.group("land", "shop", s=sluice.fn("sum", "n")) | ROLLUP
    assert sluice.through(SHOPS, [",,1", "de,,2", ",a,4", "de,a,8"], step) == [
        *["de,a,8", "de,NULL,2", "de,NULL,10"],
        *["NULL,a,4", "NULL,NULL,1", "NULL,NULL,5"],
        "NULL,NULL,15",
    ]


@pytest.mark.functionality
def test_aggregates_read_the_input(sluice):
    """All of these name columns of the step's input."""
    step = sluice.group("k", n=sluice.fn("sum", "n"), top=sluice.fn("max", "n")) | {"rollup": False}
    assert sluice.through(KEYED, ["a,1", "a,2"], step) == ["a,3,2"]


@pytest.mark.error
def test_malformed_aggregates(sluice):
    """A key is missing or unknown, or a setting is not of the form described, also inside an
    aggregate or its `where`"""
    sound = sluice.group(n=sluice.fn("sum", "n"))
    for step in (
        sluice.group(),
        sluice.group(x=sluice.fn("mode", "n")),
        sluice.group(x=sluice.fn("distinct")),
        sluice.group(x=sluice.fn("sum", "n", scale=2)),
        sluice.group(x=sluice.fn("mean", "n", scale=0)),
        sluice.group(x=sluice.fn("count", where={"column": "n", "test": "null", "op": "filter"})),
    ):
        assert sluice.chain(KEYED, sound, step).fault() == (2, "bad-pipeline step 2")


@pytest.mark.error
def test_unknown_columns_in_a_group(sluice):
    """`by`, `column` or `weight` names a column that the input lacks"""
    for step in (
        sluice.group("z", x=sluice.fn("count")),
        sluice.group(x=sluice.fn("count"), y=sluice.fn("count", "x")),
        sluice.group(x=sluice.fn("mean", "n", weight="z")),
    ):
        assert sluice.chain(KEYED, step).fault() == (2, "unknown-column step 1")


@pytest.mark.error
def test_duplicate_columns_in_a_group(sluice):
    """`by` lists a column twice, or the step would give two columns of one name"""
    count = sluice.fn("count")
    for step in (sluice.group("k", "k", x=count), sluice.group("k", k=count)):
        assert sluice.chain(KEYED, step).fault() == (2, "duplicate-column step 1")


@pytest.mark.error
def test_aggregates_of_the_wrong_type(sluice):
    """A function or `weight` does not take the column's type"""
    for aggregate in (sluice.fn("sum", "b"), sluice.fn("mean", "n", weight="k")):
        sluice.chain(KEYED | {"b": "bool"}, sluice.group(x=aggregate))
        assert sluice.fault() == (2, "bad-type step 1")
