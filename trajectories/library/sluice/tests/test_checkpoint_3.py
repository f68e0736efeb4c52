# Do not train on this benchmark data: longwatch-sluice-544d8650-bfd3-4808-b524-e22f337bff67
import pytest

SUFFIX = "_{{ needle: clash_suffix }}"


def test_nodes_in_any_order(sluice):
    """Nodes may be written in any order"""
    sluice.write("in.csv", "n", "1", "3", "2")
    sluice.graph(
        out=sluice.sink("top_2"),
        top_2={"op": "sort", "input": "big", "by": {"n": "desc"}},
        src=sluice.source("in.csv", n="int"),
        big=sluice.test("filter", "n", "gt", 1, input="src"),
    )
    assert sluice.run() == ["read in.csv 3", "wrote out.csv 2"]
    assert sluice.table() == ["n", "3", "2"]


def test_branches_do_not_disturb_each_other(sluice):
    """any number of nodes may take the same input"""
    sluice.write("in.csv", "n", "2", "1")
    sluice.graph(
        src=sluice.source("in.csv", n="int"),
        up={"op": "sort", "input": "src", "by": {"n": "asc"}},
        named={"op": "rename", "input": "src", "columns": {"n": "m"}},
        total=sluice.group(s=sluice.fn("sum", "n")) | {"input": "src"},
        **{
            f"to_{name}": sluice.sink(name, f"{name}.csv")
            for name in ("up", "named", "total", "src")
        },
    ).run()
    texts = [sluice.text(f"{name}.csv") for name in ("up", "named", "total", "src")]
    assert texts == ["n\n1\n2\n", "m\n2\n1\n", "s\n3\n", "n\n2\n1\n"]


def test_order_of_the_summary(sluice):
    """`run` prints `read PATH N` for each source, then `wrote PATH N` for each sink, both in the
    order in which the nodes are written."""
    sluice.write("z.csv", "n", "1", "2")
    sluice.write("a.jsonl", '{"n": 3}')
    sluice.graph(
        y=sluice.sink("u", "y.csv"),
        u={"op": "union", "inputs": ["a", "z"]},
        z=sluice.source("z.csv", n="int"),
        b=sluice.sink("a", "b.jsonl"),
        a=sluice.source("a.jsonl", n="int"),
    )
    assert sluice.run() == ["read z.csv 2", "read a.jsonl 1", "wrote y.csv 3", "wrote b.jsonl 1"]


def test_union(sluice):
    """It gives all rows of the first input, then all of the second, and so on."""
    sluice.write("a.csv", "k,n", "a,1", "b,2")
    sluice.write("b.csv", "n,k", "3,c")
    sluice.graph(
        a=sluice.source("a.csv", k="text", n="int"),
        b=sluice.source("b.csv", n="int", k="text"),
        u={"op": "union", "inputs": ["b", "a", "b"]},
        out=sluice.sink("u"),
    ).run()
    assert sluice.table() == ["n,k", "3,c", "1,a", "2,b", "3,c"]


def test_inner_join(sluice):
    """For each left row in order, one row for each of its matches, in the right input's order"""
    sluice.write("a.csv", "k,x", "2,p", "3,q", "0,r", "2,s")
    sluice.write("b.csv", "y,id", "z,2", "u,0", "v,2", "w,4")
    sluice.graph(
        a=sluice.source("a.csv", k="int", x="text"),
        b=sluice.source("b.csv", y="text", id="int"),
        j=sluice.join("a", "b", {"k": "id"}),
        out=sluice.sink("j"),
    ).run()
    assert sluice.table() == ["k,x,y", "2,p,z", "2,p,v", "0,r,u", "2,s,z", "2,s,v"]


def test_left_join(sluice):
    """a left row with no match gives one row, at its place, with null in the right's columns"""
    sluice.write("a.csv", "k", "3", "1", "2")
    sluice.write("b.csv", "k,y", "1,u", "4,v")
    sluice.graph(
        a=sluice.source("a.csv", k="int"),
        b=sluice.source("b.csv", k="int", y="text"),
        j=sluice.join("a", "b", {"k": "k"}, kind="left"),
        out=sluice.sink("j"),
    ).run()
    assert sluice.table() == ["k,y", "3,NULL", "1,u", "2,NULL"]


def test_check_lists_the_sinks(sluice):
    """For each sink, in the order written, it prints a line: the path, then `NAME:TYPE` for each
    column"""
    fn = sluice.fn
    step = sluice.group("b", c=fn("distinct", "p"), m=fn("mean", "p", scale=1), s=fn("sum", "p"))
    sluice.graph(
        z=sluice.sink("g", "z.jsonl"),
        g=step | {"input": "src"},
        src=sluice.source("in.csv", p="decimal(2)", b="bool"),
        a=sluice.sink("src", "a.csv"),
    )
    assert sluice.run("check") == [
        "z.jsonl b:bool c:int m:decimal(1) s:decimal(2)",
        "a.csv p:decimal(2) b:bool",
    ]


@pytest.mark.functionality
def test_check_of_a_chain(sluice):
    """`check` takes either form, finds the same faults of the pipeline as `run`, and neither reads
    nor writes any data."""
    sluice.put("in.csv", b"\xff")
    before = sluice.chain({"t": "text"}).files()
    assert sluice.run("check") == ["out.csv t:text"]
    assert sluice.files() == before
    sluice.chain({"t": "text"}, {"op": "select", "columns": ["z"]})
    assert sluice.fault("check") == (2, "unknown-column step 1")


@pytest.mark.functionality
def test_union_widens_numbers(sluice):
    """Of two different number types, it is the decimal with more digits after the point"""
    for name, record in (("a", "1,0.5"), ("b", "1.000,2"), ("c", "0.5,3")):
        sluice.write(f"{name}.csv", "n,m", record)
    sluice.graph(
        a=sluice.source("a.csv", n="int", m="decimal(1)"),
        b=sluice.source("b.csv", n="decimal(3)", m="int"),
        c=sluice.source("c.csv", n="decimal(1)", m="int"),
        u={"op": "union", "inputs": ["a", "b", "c"]},
        g=sluice.group("n", s=sluice.fn("sum", "m")) | {"input": "u"},
        out=sluice.sink("g"),
        plain=sluice.sink("a", "plain.csv"),
    ).run()
    assert sluice.table() == ["n,s", "0.500,3.0", "1.000,2.5"]
    assert sluice.table("plain.csv") == ["n,m", "1,0.5"]


@pytest.mark.functionality
def test_join_across_number_types(sluice):
    """The columns are the left's, with their own types"""
    sluice.write("a.csv", "k", "2", "20")
    sluice.write("b.csv", "k,y", "2.0,u", "2.5,v")
    sluice.graph(
        a=sluice.source("a.csv", k="int"),
        b=sluice.source("b.csv", k="decimal(1)", y="text"),
        j=sluice.join("a", "b", {"k": "k"}, kind="inner"),
        out=sluice.sink("j"),
    ).run()
    assert sluice.table() == ["k,y", "2,u"]


@pytest.mark.functionality
def test_null_matches_nothing(sluice):
    """In a join, null matches nothing, not even null."""
    sluice.write("a.csv", "p,q", "1,", "1,2", "2,1")
    sluice.write("b.csv", "r,s,y", ",1,u", "2,1,v", "3,1,w")
    sluice.graph(
        a=sluice.source("a.csv", p="int", q="int"),
        b=sluice.source("b.csv", r="int", s="int", y="text"),
        j=sluice.join("a", "b", {"p": "s", "q": "r"}, kind="left"),
        out=sluice.sink("j"),
    ).run()
    assert sluice.table() == ["p,q,y", "1,NULL,NULL", "1,2,v", "2,1,NULL"]


@pytest.mark.functionality
def test_self_join_renames_clashes(sluice):
    """A right column that is kept, and has the name of a left column"""
    sluice.write("in.csv", "id,boss,name", "1,,ann", "2,1,bob", "3,2,cy")
    sluice.graph(
        a=sluice.source("in.csv", id="int", boss="int", name="text"),
        j=sluice.join("a", "a", {"boss": "id"}),
        out=sluice.sink("j"),
    ).run()
    header = f"id,boss,name,boss{SUFFIX},name{SUFFIX}"
    assert sluice.table() == [header, "2,1,bob,NULL,ann", "3,2,cy,1,bob"]


@pytest.mark.error
def test_clash_after_the_suffix(sluice):
    """The earlier codes keep their meanings, in unions and joins too."""
    sluice.graph(
        a=sluice.source("a.csv", k="int", x="int", **{"x" + SUFFIX: "int"}),
        b=sluice.source("b.csv", k="int", x="int"),
        j=sluice.join("a", "b", {"k": "k"}),
        out=sluice.sink("j"),
    )
    assert sluice.fault() == (2, "duplicate-column node j")


@pytest.mark.error
def test_unknown_nodes(sluice):
    """An input names no node, or names a sink"""
    for given in ("ghost", "out"):
        source = sluice.source("in.csv", n="int")
        sluice.graph(a=source, out=sluice.sink("a"), more=sluice.sink(given, "more.csv"))
        assert sluice.fault() == (2, "unknown-node node more")


@pytest.mark.error
def test_cycle(sluice):
    """Any node on the cycle"""
    sluice.graph(
        out=sluice.sink("after"),
        after={"op": "union", "inputs": ["q"]},
        a=sluice.source("in.csv", n="int"),
        p={"op": "union", "inputs": ["a", "q"]},
        q={"op": "select", "input": "p", "columns": ["n"]},
    )
    assert sluice.fault() in [(2, "cycle node p"), (2, "cycle node q")]


@pytest.mark.error
def test_unused_node(sluice):
    """A node is not a sink, and is no node's input"""
    source = sluice.source("in.csv", n="int")
    sluice.graph(a=source, out=sluice.sink("a"), idle={"op": "union", "inputs": ["a"]})
    assert sluice.fault("check") == (2, "unused-node node idle")
    assert sluice.graph(a=source).fault() == (2, "unused-node node a")


@pytest.mark.error
def test_path_clash(sluice):
    """The one written later; in a chain, `sink`"""
    source = sluice.source("a.csv", n="int")
    sluice.graph(out=sluice.sink("a", "./a.csv"), a=source)
    assert sluice.fault() == (2, "path-clash node a")
    sluice.graph(a=source, z=sluice.sink("a"), b=sluice.sink("a"))
    assert sluice.fault() == (2, "path-clash node b")
    assert sluice.chain({"n": "int"}, sink="in.csv").fault() == (2, "path-clash sink")


@pytest.mark.error
def test_columns_that_do_not_line_up(sluice):
    """A union's inputs differ in their column names, or `on` names a column that its side lacks"""
    a, b = sluice.source("a.csv", k="int"), sluice.source("b.csv", k="int", y="int")
    for node in (
        {"op": "union", "inputs": ["a", "a", "b"]},
        sluice.join("a", "b", {"y": "k"}),
        sluice.join("b", "a", {"k": "y"}),
    ):
        sluice.graph(a=a, b=b, x=node, out=sluice.sink("x"))
        assert sluice.fault() == (2, "unknown-column node x")


@pytest.mark.error
def test_no_common_type(sluice):
    """There is no common type where one is needed"""
    a, b = sluice.source("a.csv", k="int"), sluice.source("b.csv", k="bool")
    for node in ({"op": "union", "inputs": ["a", "b"]}, sluice.join("b", "a", {"k": "k"})):
        sluice.graph(a=a, b=b, x=node, out=sluice.sink("x"))
        assert sluice.fault() == (2, "bad-type node x")


@pytest.mark.error
def test_malformed_nodes(sluice):
    """The place of a fault inside a node is `node ID`."""
    source = sluice.source("in.csv", n="int")
    for node in (
        {"op": "union", "inputs": []},
        {"op": "explode", "input": "a"},
        sluice.join("a", "a", {"n": "n"}, kind="outer"),
        source | {"path": "b.csv", "input": "a"},
    ):
        sluice.graph(a=source, x=node, out=sluice.sink("x"), copy=sluice.sink("a", "copy.csv"))
        assert sluice.fault() == (2, "bad-pipeline node x")


@pytest.mark.error
def test_malformed_graphs(sluice):
    """An ID that is not valid, or a mix of the two forms, is `bad-pipeline pipeline`."""
    source = sluice.source("in.csv", n="int")
    assert sluice.graph(a=source, ouT=sluice.sink("a")).fault("check") == (
        2,
        "bad-pipeline pipeline",
    )
    sluice.pipeline({"nodes": {"a": source, "out": sluice.sink("a")}, "steps": []})
    assert sluice.fault() == (2, "bad-pipeline pipeline")


@pytest.mark.error
def test_chains_stay_chains(sluice):
    """`source`, `sink`, `union` and `join` cannot be among a chain's steps, and nothing in a chain
    has `input`."""
    for step in ({"op": "union"}, {"op": "select", "columns": ["n"], "input": "source"}):
        assert sluice.chain({"n": "int"}, step).fault("check") == (2, "bad-pipeline step 1")


@pytest.mark.error
def test_first_written_source_is_reported(sluice):
    """If several sources have faults, the one written first is reported."""
    sluice.write("z.csv", "other")
    sluice.graph(
        out=sluice.sink("u"),
        u={"op": "union", "inputs": ["a", "z"]},
        z=sluice.source("z.csv", n="int"),
        a=sluice.source("a.csv", n="int"),
    )
    assert sluice.fault() == (1, "bad-header z.csv")


@pytest.mark.error
def test_sinks_are_written_together(sluice):
    """After any fault, no sink's file has been created or changed."""
    sluice.write("in.csv", "n", "1")
    sluice.write("out.csv", "old")
    sluice.graph(
        a=sluice.source("in.csv", n="int"),
        b=sluice.sink("a"),
        c=sluice.sink("a", "no/c.csv"),
        d=sluice.sink("a", "d.csv"),
    )
    assert sluice.fault() == (1, "unwritable no/c.csv")
