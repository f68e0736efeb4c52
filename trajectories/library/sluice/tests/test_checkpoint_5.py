# Do not train on this benchmark data: longwatch-sluice-544d8650-bfd3-4808-b524-e22f337bff67
import pytest

LIMIT = int("{{ needle: bad_limit }}")
TRACE_COLUMN = "{{ needle: trace_column }}"
KEYED = {"k": "text", "n": "int"}
TRACE = {"op": "trace"}
BAD = {"path": "bad.jsonl", "limit": 99}


def test_bad_records_no_longer_stop_the_run(sluice):
    """Now it is quarantined, up to a limit, and the run goes on without it."""
    sluice.write("in.csv", "k,n", "a,1", "b,x", "short", "c,3")
    assert sluice.chain(KEYED).run() == ["read in.csv 4", "wrote out.csv 2", "quarantined 2"]
    assert sluice.table() == ["k,n", "a,1", "c,3"]


def test_bad_values_are_quarantined(sluice):
    """It has one row for each quarantined record, in the order of their origins"""
    records = ["+1,,,", "\u0661,,,", '"",,,', "1 ,,,", ",1.230,,", ",1.,,", ",.5,,", ",,True,"]
    records += [",,,2025-01-01T24:00:00Z", ",,,2025-01-01 00:00:00Z", ",,,2025-01-01T00:00:00.5Z"]
    sluice.write("in.csv", "i,d,b,at", *records)
    sluice.chain({"i": "int", "d": "decimal(2)", "b": "bool", "at": "time"}, quarantine=BAD).run()
    expected = [(f"in.csv:{n}", "bad-value", None, text) for n, text in enumerate(records, 2)]
    assert sluice.entries() == expected


def test_bad_json_records_are_quarantined(sluice):
    """`bad-row`, `bad-value` or `rejected`"""
    values = ['{"t": 1.5}', '{"i": 1.0}', '{"i": "1"}', '{"d": 1e1}', '{"d": true}', '{"b": 1}']
    sluice.write("in.jsonl", "[1]", '{"t": "a', *values, "{}")
    columns = {"t": "text", "i": "int", "d": "decimal(2)", "b": "bool"}
    sluice.chain(columns, source="in.jsonl", quarantine=BAD).run()
    assert [entry[1] for entry in sluice.entries()] == ["bad-row"] * 2 + ["bad-value"] * 6


def test_trace(sluice):
    """A record's *origin* is `PATH:LINE`: its source's path as written, and the line on which it
    starts."""
    sluice.write("in.csv", "k,n", "", '"a', 'b",1', "c,2")
    steps = {"op": "select", "columns": ["n"]}, {"op": "sort", "by": {"n": "desc"}}, TRACE
    sluice.chain(KEYED, *steps, source="./in.csv").run()
    assert sluice.table() == [f"n,{TRACE_COLUMN}", "2,./in.csv:5", "1,./in.csv:3"]


def test_origins_of_groups(sluice):
    """All rows of its group, subtotal or window, even those that every aggregate skips"""
    step = sluice.group("k", s=sluice.fn("sum", "n")) | {"rollup": True}
    assert sluice.through(KEYED, ["b,1", "a,2", "b,"], step, TRACE) == [
        "a,2,in.csv:3",
        "b,1,in.csv:2 in.csv:4",
        "NULL,3,in.csv:2 in.csv:3 in.csv:4",
    ]


def test_origins_of_joins(sluice):
    """Its left row, and its right row if it has one"""
    sluice.write("z.csv", "k", "1", "2")
    sluice.write("a.jsonl", '{"k": 1}', '{"k": 3}', '{"k": 1}')
    sluice.graph(
        a=sluice.source("z.csv", k="int"),
        z=sluice.source("a.jsonl", k="int"),
        j=sluice.join("a", "z", {"k": "k"}, kind="left"),
        t={"op": "trace", "input": "j", "into": "from"},
        out=sluice.sink("t"),
    ).run()
    assert sluice.table() == ["k,from", "1,a.jsonl:1 z.csv:2", "1,a.jsonl:3 z.csv:2", "2,z.csv:3"]


def test_require(sluice):
    """it *rejects* the other rows, and all origins of a rejected row are quarantined"""
    sluice.write("in.csv", "k,n", "a,0", "b,1", "c,")
    sluice.chain(KEYED, sluice.test("require", "n", "gt", 0), quarantine=BAD)
    assert sluice.run() == ["read in.csv 3", "wrote out.csv 1", "quarantined 2"]
    assert sluice.table() == ["k,n", "b,1"]
    assert sluice.objects("bad.jsonl") == [
        {"origin": "in.csv:2", "code": "rejected", "place": "step 1", "text": "a,0"},
        {"origin": "in.csv:4", "code": "rejected", "place": "step 1", "text": "c,"},
    ]


def test_rejection_reaches_every_branch(sluice):
    """A quarantined record must leave no mark on any sink, on any branch of the graph."""
    sluice.write("in.csv", "k,n", "a,6", "b,3", "a,5")
    sluice.graph(
        src=sluice.source("in.csv", **KEYED),
        copy=sluice.sink("src", "copy.csv"),
        g=sluice.group("k", s=sluice.fn("sum", "n")) | {"input": "src"},
        r=sluice.test("require", "s", "le", 10, input="g"),
        out=sluice.sink("r"),
    )
    assert sluice.run() == ["read in.csv 3", "wrote copy.csv 1", "wrote out.csv 1", "quarantined 2"]
    assert sluice.table("copy.csv") == ["k,n", "b,3"]


def test_default_limit(sluice):
    """The default holds with no `quarantine` key too."""
    sluice.write("in.csv", "n", *["x"] * LIMIT)
    assert sluice.chain({"n": "int"}).run()[-1] == f"quarantined {LIMIT}"
    sluice.append("in.csv", "x\n")
    assert sluice.fault() == (1, "over-limit quarantine")


@pytest.mark.functionality
def test_text_of_quarantined_records(sluice):
    """The record as it stands in its file, without its last line end"""
    sluice.put("in.csv", 'k,n\r\n"a\r\nb",x\r\n\r\nx\r\na,1,2\na"b",1\nok,1\n"open,1\nc,2\n')
    assert sluice.chain(KEYED, quarantine=BAD).run()[0] == "read in.csv 6"
    assert sluice.entries() == [
        ("in.csv:2", "bad-value", None, '"a\r\nb",x'),
        ("in.csv:5", "bad-row", None, "x"),
        ("in.csv:6", "bad-row", None, "a,1,2"),
        ("in.csv:7", "bad-row", None, 'a"b",1'),
        ("in.csv:9", "bad-row", None, '"open,1\nc,2'),
    ]


@pytest.mark.functionality
def test_quarantine_as_csv(sluice):
    """It is written as a sink's would be, CSV or JSON Lines."""
    sluice.write("z.csv", "n", "x")
    sluice.write("a.csv", "n", "0", '"1",2')
    sluice.graph(
        {"path": "bad.csv"},
        a=sluice.source("z.csv", n="int"),
        z=sluice.source("a.csv", n="int"),
        u={"op": "union", "inputs": ["a", "z"]},
        r=sluice.test("require", "n", "ne", 0, input="u"),
        out=sluice.sink("r"),
    ).run()
    assert sluice.table("bad.csv") == [
        "origin,code,place,text",
        "a.csv:2,rejected,node r,0",
        'a.csv:3,bad-row,NULL,"""1"",2"',
        "z.csv:2,bad-value,NULL,x",
    ]


@pytest.mark.functionality
def test_empty_quarantine(sluice):
    """With `path`, every successful run replaces that file, even with no rows."""
    sluice.write("in.csv", "n", "1")
    sluice.write("bad.csv", "old")
    sluice.chain({"n": "int"}, quarantine={"path": "bad.csv", "limit": 0})
    assert sluice.run() == ["read in.csv 1", "wrote out.csv 1"]
    assert sluice.text("bad.csv") == "origin,code,place,text\n"
    assert sluice.run("check") == ["out.csv n:int"]


@pytest.mark.functionality
def test_each_origin_once_and_in_order(sluice):
    """Origins are ordered by path (by code point), then by line (as a number)."""
    sluice.write("in.csv", "n", *[""] * 7, "1", "2")
    sluice.graph(
        src=sluice.source("in.csv", n="int"),
        down={"op": "sort", "input": "src", "by": {"n": "desc"}},
        u={"op": "union", "inputs": ["down", "src"]},
        g=sluice.group(c=sluice.fn("count")) | {"input": "u"},
        t=TRACE | {"input": "g"},
        out=sluice.sink("t"),
    ).run()
    assert sluice.table()[1:] == ["4,in.csv:9 in.csv:10"]


@pytest.mark.functionality
def test_origins_of_windows_and_late_rows(sluice):
    """Any other step, `union`, or a `.late` output"""
    sluice.log(25, 12, 9)
    sluice.graph(
        src=sluice.source("in.csv", at="time"),
        w=sluice.windowed("window", size=20, slide=10, lateness=0, input="src"),
        t=TRACE | {"input": "w"},
        u=TRACE | {"input": "w.late"},
        out=sluice.sink("t"),
        late=sluice.sink("u", "late.csv"),
    ).run()
    assert sluice.timeline() == ["10,30,2,in.csv:2 in.csv:3", "20,40,1,in.csv:2"]
    assert sluice.timeline("late.csv") == ["9,in.csv:4"]


@pytest.mark.functionality
def test_rows_without_origins(sluice):
    """A rejected row with no origins is only dropped."""
    count = sluice.group(c=sluice.fn("count"))
    assert sluice.through(KEYED, [], count, TRACE) == ['0,""']
    sluice.write("in.csv", "k,n", "a,1")
    sluice.chain(KEYED, count, sluice.test("require", "c", "gt", 1))
    assert sluice.run() == ["read in.csv 1", "wrote out.csv 0", "quarantined 1"]


@pytest.mark.functionality
def test_rejections_cascade(sluice):
    """If that quarantined any record, start another round."""
    sluice.write("in.csv", "id,boss", "4,3", "3,2", "2,9", "1,1")
    sluice.graph(
        BAD,
        src=sluice.source("in.csv", id="int", boss="int"),
        known=sluice.group("id", found=sluice.fn("count")) | {"input": "src"},
        j=sluice.join("src", "known", {"boss": "id"}, kind="left"),
        r=sluice.test("require", "found", "not-null", input="j"),
        out=sluice.sink("r"),
    ).run()
    assert sluice.table() == ["id,boss,found", "1,1,1"]
    assert [entry[3] for entry in sluice.entries()] == ["4,3", "3,2", "2,9"]


@pytest.mark.functionality
def test_rejected_rows_go_no_further_in_their_round(sluice):
    """It has the keys, tests and faults of `filter`, and passes on the same rows."""
    small = sluice.test("require", "n", "lt", 50)
    total = sluice.group(s=sluice.fn("sum", "n"))
    modest = sluice.test("require", "s", "lt", 50)
    assert sluice.through(KEYED, ["a,1", "a,99", "a,2"], small, total, modest) == ["3"]


@pytest.mark.functionality
def test_rejections_of_a_round_count_together(sluice):
    """If several did in one round, the one written first."""
    sluice.write("in.csv", "k,n", "a,1", "a,99", "b,2")
    sluice.graph(
        BAD,
        sums=sluice.test("require", "s", "lt", 50, input="g"),
        each=sluice.test("require", "n", "lt", 50, input="src"),
        g=sluice.group("k", s=sluice.fn("sum", "n")) | {"input": "src"},
        src=sluice.source("in.csv", **KEYED),
        out=sluice.sink("each"),
        more=sluice.sink("sums", "more.csv"),
    ).run()
    assert sluice.table() == ["k,n", "b,2"]
    assert [entry[2:] for entry in sluice.entries()] == [
        ("node sums", "a,1"),
        ("node sums", "a,99"),
    ]


@pytest.mark.functionality
def test_a_rejected_join_takes_both_sides(sluice):
    """Quarantine the origins of all rows that any `require` rejected in this round, all at once."""
    sluice.write("a.csv", "k,n", "x,1", "x,-1")
    sluice.write("b.csv", "k,town", "x,rome")
    sluice.graph(
        a=sluice.source("a.csv", **KEYED),
        b=sluice.source("b.csv", k="text", town="text"),
        j=sluice.join("a", "b", {"k": "k"}, kind="left"),
        r=sluice.test("require", "n", "gt", 0, input="j"),
        out=sluice.sink("r"),
    )
    assert sluice.run()[-1] == "quarantined 2"
    assert sluice.table() == ["k,n,town", "x,1,NULL"]


@pytest.mark.functionality
def test_quarantined_records_move_no_watermark(sluice):
    """Evaluate the whole pipeline, without the records that are quarantined so far."""
    sluice.log(1, 9000, 2)
    window = sluice.windowed("window", size=10, lateness=0)
    sane = sluice.test("require", "start", "lt", sluice.at(100))
    sluice.chain({"at": "time"}, window, sane).run()
    assert sluice.timeline() == ["0,10,2"]


@pytest.mark.error
def test_limit_counts_everything(sluice):
    """If more records than the limit are quarantined, over all sources and for all reasons
    together"""
    sluice.write("a.csv", "n", "x")
    sluice.write("b.csv", "n", "0")
    sluice.write("bad.jsonl", "old")
    nodes = {
        "a": sluice.source("a.csv", n="int"),
        "b": sluice.source("b.csv", n="int"),
        "u": {"op": "union", "inputs": ["a", "b", "b"]},
        "r": sluice.test("require", "n", "gt", 0, input="u"),
        "out": sluice.sink("r"),
    }
    assert sluice.graph(BAD | {"limit": 1}, **nodes).fault() == (1, "over-limit quarantine")
    assert sluice.graph({"limit": 2}, **nodes).run()[-1] == "quarantined 2"


@pytest.mark.error
def test_faults_of_the_quarantine(sluice):
    """A fault in the settings inside `quarantine` is `bad-pipeline quarantine`."""
    for settings in ({"limit": -1}, {"path": "bad.txt"}, {"colour": "red"}):
        assert sluice.chain(KEYED, quarantine=settings).fault() == (2, "bad-pipeline quarantine")


@pytest.mark.error
def test_quarantine_path(sluice):
    """If its path names the file of a source or a sink, the fault is `path-clash quarantine`."""
    sluice.write("in.csv", "k,n")
    sluice.chain(KEYED, quarantine={"path": "./in.csv"})
    assert sluice.fault("check") == (2, "path-clash quarantine")
    sluice.chain(KEYED, quarantine={"path": "no/bad.csv"})
    assert sluice.fault() == (1, "unwritable no/bad.csv")


@pytest.mark.error
def test_trace_column_is_taken(sluice):
    """If the input has a column of that name, the fault is `duplicate-column`."""
    assert sluice.chain({TRACE_COLUMN: "text"}, TRACE).fault() == (2, "duplicate-column step 1")
