# Do not train on this benchmark data: longwatch-sluice-544d8650-bfd3-4808-b524-e22f337bff67
import pytest

LATENESS = int("{{ needle: lateness }}")
EVENTS = {"at": "time", "k": "text"}


def test_times_are_written_in_utc(sluice):
    """It is always written in UTC, with `Z`."""
    times = ["2024-03-01T01:15:09+05:30", "1969-12-31T23:59:59Z", "2999-06-30T23:00:00-23:59"]
    sluice.write("in.jsonl", *(f'{{"at": "{time}"}}' for time in times))
    sluice.chain({"at": "time"}, source="in.jsonl", sink="out.jsonl").run()
    written = [item["at"] for item in sluice.objects()]
    assert written == ["2024-02-29T19:45:09Z", "1969-12-31T23:59:59Z", "2999-07-01T22:59:00Z"]


def test_times_are_instants(sluice):
    """times are compared, grouped and joined as instants, whatever their offsets"""
    clocks = ["12:00:00+02:00", "11:00:00Z", "10:00:00Z", "13:00:00+04:00"]
    keep = sluice.test("filter", "at", "gt", "2025-01-01T08:00:00-01:00")
    count = sluice.group("at", n=sluice.fn("count"))
    lines = sluice.through({"at": "time"}, [f"2025-01-01T{clock}" for clock in clocks], keep, count)
    assert lines == ["2025-01-01T10:00:00Z,2", "2025-01-01T11:00:00Z,1"]


def test_tumbling_windows(sluice):
    """A window covers the times from its start up to, but not including, its end."""
    lines = sluice.windows(sluice.windowed("window", size=60), 0, 59, 60, 185)
    assert lines == ["0,60,2", "60,120,1", "180,240,1"]


def test_columns_of_a_window(sluice):
    """Its columns are `start` and `end`, both times, then the `by` columns, then the aggregates."""
    latest = {"latest": sluice.fn("max", "at")}
    sluice.with_late(sluice.windowed("window", size=1, slide=1, by=["k"], aggregates=latest))
    assert sluice.run("check") == [
        "out.csv start:time end:time k:text latest:time",
        "late.csv at:time k:text",
    ]


def test_sliding_windows(sluice):
    """A row gets into each window that covers its time and is not closed."""
    sluice.log(25, 12, 9)
    sluice.with_late(sluice.windowed("window", size=20, slide=10, lateness=0))
    assert sluice.run() == ["read in.csv 3", "wrote out.csv 2", "wrote late.csv 1"]
    assert sluice.timeline() == ["10,30,2", "20,40,1"]
    assert sluice.timeline("late.csv") == ["9,a"]


def test_default_lateness(sluice):
    """A window is *closed* when its end is at or before the watermark"""
    lines = sluice.windows(
        sluice.windowed("window", size=600), 599 + LATENESS, 1, 600 + LATENESS, 2
    )
    assert lines == ["0,600,1", "600,1200,2"]


def test_sessions(sluice):
    """An arriving row spans from its time to its time plus `gap`."""
    step = sluice.windowed("session", gap=10, by=["k"])
    lines = sluice.windows(step, 0, (3, "b"), 9, 15, 40)
    assert lines == ["0,25,a,3", "3,13,b,1", "40,50,a,1"]


def test_late_rows(sluice):
    """It gives the late rows unchanged, with the columns of the node's input, in the order in which
    they arrived."""
    sluice.log(100, (30, "z"), (95, "y"), (5, "x"), (50, "w"))
    sluice.with_late(sluice.windowed("window", size=10, lateness=5)).run()
    assert sluice.timeline("late.csv") == ["30,z", "5,x", "50,w"]
    assert sluice.timeline() == ["90,100,1", "100,110,1"]


@pytest.mark.functionality
def test_one_watermark_for_all_groups(sluice):
    """the *watermark* is the highest time among all earlier rows, of any group, minus `lateness`"""
    step = sluice.windowed("window", size=10, lateness=8, by=["k"])
    lines = sluice.windows(step, (1, "b"), 18, (11, "b"), (2, "b"), (3, "c"))
    assert lines == ["0,10,b,1", "10,20,a,1", "10,20,b,1"]


@pytest.mark.functionality
def test_null_times(sluice):
    """A row with a null time is late too."""
    sluice.log((None, "x"), 5, (None, "y"), 5)
    sluice.with_late(sluice.windowed("session", gap=1, lateness=0)).run()
    assert sluice.timeline("late.csv") == ["NULL,x", "NULL,y"]
    assert sluice.timeline() == ["5,6,2"]


@pytest.mark.functionality
def test_windows_are_aligned_to_1970(sluice):
    """A window of that size starts at every multiple of `slide` seconds before or after
    1970-01-01T00:00:00Z, and at that instant."""
    step = sluice.windowed("window", size=10, slide=7)
    records = ["1969-12-31T23:59:55Z", "1970-01-01T00:00:00Z", "1970-01-02T00:00:00Z"]
    assert sluice.through({"at": "time"}, records, step) == [
        "1969-12-31T23:59:46Z,1969-12-31T23:59:56Z,1",
        "1969-12-31T23:59:53Z,1970-01-01T00:00:03Z,2",
        "1970-01-01T00:00:00Z,1970-01-01T00:00:10Z,1",
        "1970-01-01T23:59:54Z,1970-01-02T00:00:04Z,1",
    ]


@pytest.mark.functionality
def test_order_of_windows(sluice):
    """The rows are in ascending order of `start`, then `end`, then the `by` columns, with nulls
    last."""
    step = sluice.windowed("session", gap=10, lateness=99, by=["k"])
    lines = sluice.windows(step, 5, 8, (5, ""), (5, "c"), (5, "b"), (2, "z"), (11, "z"))
    assert lines == ["2,21,z,2", "5,15,b,1", "5,15,c,1", "5,15,NULL,1", "5,18,a,2"]


@pytest.mark.functionality
def test_arrival_order_follows_the_input(sluice):
    """Rows arrive one by one, in the order of the step's input."""
    sluice.log(5, 25, 15)
    down = {"op": "sort", "by": {"at": "desc"}}
    sluice.chain(EVENTS, down, sluice.windowed("window", size=10, lateness=10)).run()
    assert sluice.timeline() == ["10,20,1", "20,30,1"]


@pytest.mark.functionality
def test_touching_sessions_stay_apart(sluice):
    """Spans that only touch do not overlap."""
    lines = sluice.windows(sluice.windowed("session", gap=10, lateness=99), 10, 20, 0)
    assert lines == ["0,10,1", "10,20,1", "20,30,1"]


@pytest.mark.functionality
def test_a_row_bridges_sessions(sluice):
    """That span is merged with every window of its group that overlaps it and is not closed"""
    lines = sluice.windows(sluice.windowed("session", gap=10, lateness=99), 18, 0, 50, 9)
    assert lines == ["0,28,3", "50,60,1"]


@pytest.mark.functionality
def test_merged_sessions_keep_arrival_order(sluice):
    """Aggregates see a window's rows in the order in which they arrived."""
    where = {"column": "k", "test": "ne", "value": "bridge"}
    ends = {"f": sluice.fn("first", "k"), "z": sluice.fn("last", "k", where=where)}
    step = sluice.windowed("session", gap=10, lateness=99, aggregates=ends)
    lines = sluice.windows(step, (16, "p"), (0, "q"), (1, "r"), (15, "s"), (8, "bridge"))
    assert lines == ["0,26,p,s"]


@pytest.mark.functionality
def test_closed_sessions_never_change(sluice):
    """So a new window may overlap a closed one."""
    step = sluice.windowed("session", gap=10, lateness=0, by=["k"])
    assert sluice.windows(step, 0, (10, "b"), 5) == ["0,10,a,1", "5,15,a,1", "10,20,b,1"]


@pytest.mark.functionality
def test_an_open_session_saves_an_old_row(sluice):
    """If the resulting window would be closed already, it is not made, and the row is late."""
    sluice.log(20, 28, 36, 12, (26, "b"), 2, 3)
    sluice.with_late(sluice.windowed("session", gap=10, lateness=0, by=["k"])).run()
    assert sluice.timeline() == ["3,46,a,5"]
    assert sluice.timeline("late.csv") == ["26,b", "2,a"]


@pytest.mark.functionality
def test_only_the_late_output_is_used(sluice):
    """A node counts as used if either of its outputs is."""
    sluice.log(50, 1)
    sluice.graph(
        out=sluice.sink("u"),
        u={"op": "union", "inputs": ["w.late", "j"]},
        j=sluice.join("src", "w.late", {"at": "at", "k": "k"}),
        w=sluice.windowed("window", size=10, lateness=0, input="src"),
        src=sluice.source("in.csv", **EVENTS),
    ).run()
    assert sluice.timeline() == ["1,a", "1,a"]


@pytest.mark.error
def test_invalid_times(sluice):
    """No other form is valid."""
    for time in ("2025-02-29T00:00:00Z", "2025-01-01T00:00:00", "2025-01-01T00:00:00+01:60"):
        sluice.chain(EVENTS, sluice.test("filter", "at", "eq", time))
        assert sluice.fault() == (2, "bad-type step 1")


@pytest.mark.error
def test_times_are_not_numbers(sluice):
    """It is not a number, so it has no `sum` or `mean`, and no common type with any other type."""
    sluice.chain(EVENTS, sluice.group(m=sluice.fn("mean", "at")))
    assert sluice.fault() == (2, "bad-type step 1")
    source = sluice.source("in.csv", at="time", n="int")
    sluice.graph(a=source, j=sluice.join("a", "a", {"at": "n"}), out=sluice.sink("j"))
    assert sluice.fault() == (2, "bad-type node j")


@pytest.mark.error
def test_settings_out_of_range(sluice):
    """a setting that is missing, unknown or out of range is `bad-pipeline`"""
    for step in (
        sluice.windowed("window", size=5, slide=0),
        sluice.windowed("window", size=5, slide=6),
        sluice.windowed("window", size=5, lateness=-1),
        sluice.windowed("window", size=5, rollup=True),
        sluice.windowed("session", gap=0),
    ):
        assert sluice.chain(EVENTS, step).fault() == (2, "bad-pipeline step 1")


@pytest.mark.error
def test_time_column_of_another_type(sluice):
    """`time` names a column of another type"""
    sluice.chain({"at": "int"}, sluice.windowed("session", gap=5))
    assert sluice.fault() == (2, "bad-type step 1")


@pytest.mark.error
def test_start_and_end_are_taken(sluice):
    """A `by` column or an aggregate is named `start` or `end`"""
    for keys in ({"by": ["end"]}, {"aggregates": {"start": sluice.fn("count")}}):
        sluice.chain({"at": "time", "end": "time"}, sluice.windowed("window", size=5, **keys))
        assert sluice.fault() == (2, "duplicate-column step 1")


@pytest.mark.error
def test_outputs_that_do_not_exist(sluice):
    """An input has `.late` after a node with no such output, or has any other ending"""
    for given in ("src.late", "w.early"):
        sluice.graph(
            src=sluice.source("in.csv", **EVENTS),
            w=sluice.windowed("window", size=5, input="src"),
            out=sluice.sink("w"),
            more=sluice.sink(given, "more.csv"),
        )
        assert sluice.fault() == (2, "unknown-node node more")


@pytest.mark.error
def test_cycle_through_late_rows(sluice):
    """A node depends on itself, through either output"""
    sluice.graph(
        src=sluice.source("in.csv", **EVENTS),
        u={"op": "union", "inputs": ["src", "w.late"]},
        w=sluice.windowed("window", size=5, input="u"),
        out=sluice.sink("w"),
    )
    assert sluice.fault() in [(2, "cycle node u"), (2, "cycle node w")]
