# Do not train on this benchmark data: longwatch-sluice-544d8650-bfd3-4808-b524-e22f337bff67
import pytest

CHANGE_COLUMN = "{{ needle: change_column }}"
KEYED = {"k": "text", "n": "int"}
TRACE = {"op": "trace"}


def test_appended_records(sluice):
    """`read PATH N` counts only the records that this run took for the first time."""
    sluice.write("in.csv", "k,n", "a,1", "b,2")
    assert sluice.chain(KEYED).resume() == ["read in.csv 2", "wrote out.csv 2"]
    sluice.append("in.csv", "c,3\n")
    assert sluice.resume() == ["read in.csv 1", "wrote out.csv 3"]
    assert sluice.resume() == ["read in.csv 0", "wrote out.csv 3"]
    assert sluice.table() == ["k,n", "a,1", "b,2", "c,3"]


def test_replaced_file(sluice):
    """The records of earlier generations still count."""
    sluice.write("in.csv", "k,n", "a,1", "a,0", "a,0")
    step = sluice.group("k", m=sluice.fn("mean", "n", scale=1), d=sluice.fn("distinct", "n"))
    sluice.chain(KEYED, step).resume()
    sluice.write("in.csv", "n,k", "0,a", "5,b")
    assert sluice.resume() == ["read in.csv 2", "wrote out.csv 2"]
    assert sluice.table() == ["k,m,d", "a,0.2,2", "b,5.0,1"]


def test_origins_in_generations(sluice):
    """Origins are ordered by path, then generation, then line"""
    sluice.write("in.csv", "n", "", "1")
    sluice.chain({"n": "int"}, sluice.group(s=sluice.fn("sum", "n")), TRACE).resume()
    sluice.write("in.csv", "n", "2")
    sluice.resume()
    sluice.append("in.csv", "\n3\n")
    sluice.resume()
    assert sluice.table()[1:] == ["6,in.csv:3 in.csv#2:2 in.csv#2:4"]


def test_unfinished_line(sluice):
    """The rest is left for a later run, and causes no fault, even if it is not UTF-8."""
    sluice.put("in.jsonl", '{"t": "ü"}\n{"t": "'.encode() + b"\xc3")
    sluice.chain({"t": "text"}, source="in.jsonl")
    assert sluice.resume() == ["read in.jsonl 1", "wrote out.csv 1"]
    sluice.append("in.jsonl", b'\xa9"}\n{"t": "whole, but with no line end"}')
    assert sluice.resume() == ["read in.jsonl 1", "wrote out.csv 2"]
    assert sluice.table() == ["t", "ü", "é"]


def test_changes(sluice):
    """The file gets the old rows that are left, in their old order, then the new rows that are
    left, in their order."""
    sluice.write("in.csv", "k,d", "c,1", "b,2", "a,3")
    sluice.graph(
        src=sluice.source("in.csv", k="text", d="decimal(1)"),
        g=sluice.group("k", s=sluice.fn("sum", "d")) | {"input": "src"},
        out=sluice.sink("g", changes=True),
        whole=sluice.sink("g", "whole.csv", changes=False),
    ).resume()
    assert sluice.table() == [f"{CHANGE_COLUMN},k,s", "added,a,3.0", "added,b,2.0", "added,c,1.0"]
    sluice.append("in.csv", "c,0.5\nb,0\na,1\n")
    assert sluice.resume() == ["read in.csv 3", "wrote out.csv 4", "wrote whole.csv 3"]
    assert sluice.table()[1:] == ["removed,a,3.0", "removed,c,1.0", "added,a,4.0", "added,c,1.5"]
    assert sluice.resume()[1] == "wrote out.csv 0"


def test_snapshot(sluice):
    """Such a source has no past: every run reads its whole file as a run without `--state` does"""
    sluice.write("a.csv", "k,n", "x,1")
    sluice.write("b.csv", "k,town", "x,rome")
    sluice.graph(
        a=sluice.source("a.csv", **KEYED) | {"snapshot": False},
        b=sluice.source("b.csv", k="text", town="text") | {"snapshot": True},
        j=sluice.join("a", "b", {"k": "k"}),
        t=TRACE | {"input": "j"},
        out=sluice.sink("t"),
    ).resume()
    sluice.put("b.csv", "k,town\ny,bern\nx,oslo")
    assert sluice.resume() == ["read a.csv 0", "read b.csv 2", "wrote out.csv 1"]
    assert sluice.table()[1:] == ["x,1,oslo,a.csv:2 b.csv:3"]


def test_limit_counts_new_entries(sluice):
    """The quarantine's limit now applies only to *new* entries."""
    sluice.write("in.csv", "n", "x")
    sluice.chain({"n": "int"}, quarantine={"path": "bad.jsonl", "limit": 1}).resume()
    sluice.append("in.csv", "x\n")
    assert sluice.resume() == ["read in.csv 1", "wrote out.csv 0", "quarantined 2"]
    sluice.write("in.csv", "n", "y")
    assert sluice.resume()[-1] == "quarantined 3"
    assert [entry[0] for entry in sluice.entries()] == ["in.csv:2", "in.csv:3", "in.csv#2:2"]
    sluice.append("in.csv", "x\nx\n")
    assert sluice.fault(state="state") == (1, "over-limit quarantine")


@pytest.mark.functionality
def test_unfinished_quoted_cell(sluice):
    """In CSV, a line end after an odd number of `"` is inside one."""
    sluice.put("in.csv", 'n,k\r\n1,a\r\n2,"b\r\n')
    sluice.chain(KEYED, TRACE | {"into": "o"}, sink="out.jsonl")
    assert sluice.resume() == ["read in.csv 1", "wrote out.jsonl 1"]
    sluice.append("in.csv", 'c"\r\n3,d\r')
    sluice.resume()
    assert sluice.objects()[1:] == [{"k": "b\r\nc", "n": 2, "o": "in.csv:3"}]


@pytest.mark.functionality
def test_unfinished_header(sluice):
    """A CSV file whose header is not finished yet, such as an empty one, has no records and no
    fault."""
    sluice.put("in.csv", "\nk,")
    assert sluice.chain(KEYED, TRACE).resume() == ["read in.csv 0", "wrote out.csv 0"]
    sluice.append("in.csv", "n\na,1\n")
    sluice.resume()
    assert sluice.table()[1:] == ["a,1,in.csv:3"]


@pytest.mark.functionality
def test_only_taken_bytes_must_stay(sluice):
    """If its file starts with all the bytes taken so far in the current generation, then that
    generation goes on."""
    sluice.put("in.csv", "n\n1\n22")
    sluice.chain({"n": "int"}, TRACE).resume()
    sluice.write("in.csv", "n", "1", "3")
    sluice.resume()
    assert sluice.table()[1:] == ["1,in.csv:2", "3,in.csv:3"]


@pytest.mark.functionality
def test_an_edit_is_a_replacement(sluice):
    """Otherwise the file has been replaced, and the next generation begins"""
    sluice.write("in.csv", "n", *["1"] * 2000, "2", *["1"] * 2000)
    sluice.chain({"n": "int"}, sluice.group(s=sluice.fn("sum", "n"))).resume()
    sluice.write("in.csv", "n", *["1"] * 2000, "3", *["1"] * 2001)
    assert sluice.resume()[0] == "read in.csv 4002"
    assert sluice.table() == ["s", "8006"]


@pytest.mark.functionality
def test_emptied_file(sluice):
    """the file is taken from its start, with its own header and its own line numbers"""
    sluice.write("in.csv", "n", "1")
    sluice.chain({"n": "int"}, TRACE).resume()
    sluice.put("in.csv", "")
    assert sluice.resume() == ["read in.csv 0", "wrote out.csv 1"]
    sluice.write("in.csv", "n", "1")
    sluice.resume()
    assert sluice.table()[1:] == ["1,in.csv:2", "1,in.csv#2:2"]


@pytest.mark.functionality
def test_sessions_across_runs(sluice):
    """So a new record can change an old group, join or session, and can be late because of an old
    one."""
    sluice.log(100, 116)
    sluice.with_late(sluice.windowed("session", gap=10, lateness=30)).resume()
    sluice.log(50, 108)
    sluice.resume()
    assert sluice.timeline() == ["100,126,3"]
    assert sluice.timeline("late.csv") == ["50,a"]


@pytest.mark.functionality
def test_order_of_a_full_run(sluice):
    """The sinks and the quarantine's file get exactly what one full run would give"""
    sluice.write("a.csv", "n", "1")
    sluice.write("b.csv", "n", "2")
    sluice.graph(
        a=sluice.source("a.csv", n="int"),
        b=sluice.source("b.csv", n="int"),
        u={"op": "union", "inputs": ["a", "b"]},
        out=sluice.sink("u"),
    ).resume()
    sluice.write("a.csv", "n", "3")
    assert sluice.resume() == ["read a.csv 1", "read b.csv 0", "wrote out.csv 3"]
    assert sluice.table() == ["n", "1", "3", "2"]


@pytest.mark.functionality
def test_old_records_enter_and_leave_the_quarantine(sluice):
    """The rounds of `require` start afresh, so an old record can enter the quarantine, or leave
    it."""
    sluice.write("in.csv", "k,n", "a,5", "b,-1")
    steps = sluice.group("k", s=sluice.fn("sum", "n")), sluice.test("require", "s", "ge", 0)
    sluice.chain(KEYED, *steps, quarantine={"path": "bad.jsonl"}).resume()
    sluice.write("in.csv", "n,k", "3,b", "-6,a")
    sluice.resume()
    assert sluice.table() == ["k,s", "b,2"]
    assert sluice.entries() == [
        ("in.csv:2", "rejected", "step 2", "a,5"),
        ("in.csv#2:3", "rejected", "step 2", "-6,a"),
    ]


@pytest.mark.functionality
def test_equal_rows_are_paired_in_order(sluice):
    """Equal rows are paired off, the first old with the first new, the second with the second"""
    source = {"path": "in.csv", "columns": KEYED, "snapshot": True}
    sluice.pipeline({"source": source, "sink": {"path": "out.csv", "changes": True}})
    sluice.write("in.csv", "k,n", "a,", "z,1", "a,", "b,2")
    sluice.resume()
    sluice.write("in.csv", "k,n", "b,02", "y,1", "a,", "b,2")
    sluice.resume()
    assert sluice.table()[1:] == ["removed,z,1", "removed,a,NULL", "added,y,1", "added,b,2"]


@pytest.mark.functionality
def test_changes_without_state(sluice):
    """On a first run, or without `--state`, there are no previous rows."""
    sluice.write("in.csv", "n", "1")
    sluice.graph(
        src=sluice.source("in.csv", n="int"),
        out=sluice.sink("src", "out.jsonl", changes=True),
    ).resume()
    sluice.append("in.csv", "2")
    assert sluice.run() == ["read in.csv 2", "wrote out.jsonl 2"]
    assert sluice.objects() == [{CHANGE_COLUMN: "added", "n": n} for n in (1, 2)]
    assert sluice.run("check") == [f"out.jsonl {CHANGE_COLUMN}:text n:int"]


@pytest.mark.functionality
def test_the_state_is_all_that_is_remembered(sluice):
    """That one file is all that is remembered: earlier outputs may be gone, and a copy of it works
    as well as the original."""
    sluice.write("jobs/in.csv", "n", "1")
    sluice.graph(
        src=sluice.source("in.csv", n="int"),
        g=sluice.group(s=sluice.fn("sum", "n")) | {"input": "src"},
        out=sluice.sink("g", changes=True),
    )
    sluice.put("jobs/p.json", sluice.text("p.json"))
    sluice.run(pipeline="jobs/p.json", state="state")
    state = (sluice.folder / "state").read_bytes()
    for file in sluice.files():
        if file.name != "p.json":
            file.unlink()
    sluice.put("copy", state)
    sluice.write("jobs/in.csv", "n", "2")
    sluice.run(pipeline="jobs/p.json", state="copy")
    assert sluice.table("jobs/out.csv")[1:] == ["removed,1", "added,3"]


@pytest.mark.error
def test_an_entry_with_other_text_is_new(sluice):
    """An entry is new unless the previous run's quarantine had one with the same origin and
    text."""
    source = sluice.source("in.csv", n="int") | {"snapshot": True}
    sluice.write("in.csv", "n", "x")
    sluice.graph({"limit": 1}, src=source, out=sluice.sink("src")).resume()
    sluice.write("in.csv", "n", "y", "z")
    assert sluice.fault(state="state") == (1, "over-limit quarantine")
    sluice.write("in.csv", "n", "1")
    sluice.resume()
    sluice.write("in.csv", "n", "x", "z")
    assert sluice.fault(state="state") == (1, "over-limit quarantine")


@pytest.mark.error
def test_a_failed_run_counts_for_nothing(sluice):
    """A run with a fault changes no file, the state included, and so counts for nothing later."""
    sluice.write("in.csv", "n", "1")
    sluice.chain({"n": "int"}, TRACE).resume()
    sluice.write("in.csv", "other", "2")
    assert sluice.fault(state="state") == (1, "bad-header in.csv")
    (sluice.folder / "in.csv").unlink()
    assert sluice.fault(state="state") == (1, "unreadable in.csv")
    sluice.write("in.csv", "n", "1", "3")
    sluice.resume()
    assert sluice.table()[1:] == ["1,in.csv:2", "3,in.csv:3"]


@pytest.mark.error
def test_bad_state(sluice):
    """The file exists, but is not a state file. An empty file is not one"""
    sluice.write("in.csv", "k,n")
    sluice.chain(KEYED)
    for content in ("", '{"colour": "red"}'):
        sluice.put("state", content)
        assert sluice.fault(state="./state") == (1, "bad-state ./state")


@pytest.mark.error
def test_stale_state(sluice):
    """The state was written for a pipeline file with other bytes"""
    sluice.write("in.csv", "k,n")
    sluice.chain(KEYED).resume()
    sluice.append("p.json", "\n")
    assert sluice.fault(state="state") == (1, "stale-state state")
    assert sluice.chain({}).fault(state="state") == (2, "bad-pipeline source")


@pytest.mark.error
def test_state_without_a_folder(sluice):
    """The state's folder does not exist"""
    sluice.write("in.csv", "k,n")
    assert sluice.chain(KEYED).fault(state="no/state") == (1, "unwritable no/state")


@pytest.mark.error
def test_faults_of_the_new_keys(sluice):
    """If the sink's input has a column of that name, the fault is `duplicate-column`, at the sink.
    A value of `changes` or `snapshot` other than `true` or `false` is `bad-pipeline`."""
    source = sluice.source("in.csv", **{CHANGE_COLUMN: "text"})
    sluice.graph(a=source, out=sluice.sink("a", changes=True))
    assert sluice.fault() == (2, "duplicate-column node out")
    sluice.graph(a=source | {"snapshot": 1}, out=sluice.sink("a"))
    assert sluice.fault() == (2, "bad-pipeline node a")
