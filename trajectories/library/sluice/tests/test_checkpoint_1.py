# Do not train on this benchmark data: longwatch-sluice-544d8650-bfd3-4808-b524-e22f337bff67
import json

import pytest

NULL_WORD = "{{ needle: null_word }}"
ALL_TYPES = {"t": "text", "i": "int", "d": "decimal(2)", "b": "bool"}


def test_chain_from_csv_to_json_lines(sluice):
    """A run replaces the sink's file, prints `read PATH N` and then `wrote PATH N`"""
    sluice.write("in.csv", "item,price", "tea,1.5", "gum,0.99", "pie,12", "jam,1.50")
    sluice.write("out.jsonl", *["old"] * 99)
    keep = sluice.test("filter", "price", "ge", "1.5")
    order = {"op": "sort", "by": {"price": "desc", "item": "asc"}}
    sluice.chain({"item": "text", "price": "decimal(2)"}, keep, order, sink="out.jsonl")
    assert sluice.run() == ["read in.csv 4", "wrote out.jsonl 3"]
    assert sluice.objects() == [
        {"item": "pie", "price": "12.00"},
        {"item": "jam", "price": "1.50"},
        {"item": "tea", "price": "1.50"},
    ]


def test_json_lines_to_csv(sluice):
    """Each line is a record: one JSON object. A missing key is null."""
    first = '{"b": true, "d": "1.5", "i": -3, "t": "é", "other": [1]}'
    sluice.write("in.jsonl", first, '{"t": null, "d": 2}', '{"b": false, "i": 0, "d": 0.25}')
    sluice.chain(ALL_TYPES, source="in.jsonl").run()
    assert sluice.table() == [
        "t,i,d,b",
        "é,-3,1.50,true",
        "NULL,NULL,2.00,NULL",
        "NULL,0,0.25,false",
    ]


def test_written_objects(sluice):
    """A written object has every column, in order"""
    sluice.write("in.csv", "b,x,d,i,t,x", "true,?,3,007, a ,?", "false,,,,,")
    sluice.chain(ALL_TYPES, sink="out.jsonl").run()
    assert [json.dumps(item) for item in sluice.objects()] == [
        '{"t": " a ", "i": 7, "d": "3.00", "b": true}',
        '{"t": null, "i": null, "d": null, "b": false}',
    ]


def test_select_and_rename(sluice):
    """Renames all at once. Columns keep their places"""
    select = {"op": "select", "columns": ["c", "a", "b"]}
    swap = {"op": "rename", "columns": {"a": "b", "b": "a"}}
    columns = {"a": "int", "b": "text", "c": "bool", "d": "int"}
    keep = sluice.test("filter", "b", "eq", 1)
    sluice.through(columns, ["1,x,true,9", "2,y,true,9"], select, swap, keep)
    assert sluice.text() == "c,b,a\ntrue,1,x\n"


def test_comparisons(sluice):
    """A null passes none of these six."""
    kept = {"eq": "9", "ne": "-1 10", "lt": "-1", "le": "-1 9", "gt": "10", "ge": "9 10"}
    for test, expected in kept.items():
        step = sluice.test("filter", "n", test, 9)
        assert sluice.through({"n": "int"}, ["-1", "9", NULL_WORD, "10"], step) == expected.split()


def test_null_tests(sluice):
    """The tests `null` and `not-null` ask whether the row's value is null"""
    steps = sluice.test("filter", "a", "null"), sluice.test("filter", "b", "not-null")
    records = [",0", "0,1", ",", ",2"]
    assert sluice.through({"a": "int", "b": "int"}, records, *steps) == ["NULL,0", "NULL,2"]


@pytest.mark.functionality
def test_sort_nulls_and_ties(sluice):
    """In a sort, nulls come last in both directions, and rows that tie keep their order."""
    records = [",1,p", "9,,q", "9,2,z", "10,5,s", "9,2,a", "9,-1,u", ",0,v", "0,0,w"]
    step = {"op": "sort", "by": {"z": "desc", "a": "asc"}}
    lines = sluice.through({"z": "int", "a": "int", "tag": "text"}, records, step)
    assert "".join(line[-1] for line in lines) == "suzaqwvp"


@pytest.mark.functionality
def test_order_of_text_and_bool(sluice):
    """Numbers compare by value, text by code point, and `false` is below `true`."""
    records = ["true,a", "false,é", "false,z", "false,Z", "false,10", "false,9"]
    step = {"op": "sort", "by": {"b": "asc", "t": "asc"}}
    lines = sluice.through({"b": "bool", "t": "text"}, records, step)
    assert lines == ["false,10", "false,9", "false,Z", "false,z", "false,é", "true,a"]


@pytest.mark.functionality
def test_numbers_are_written_in_one_form(sluice):
    """They are written without needless leading zeros, and zero has no sign."""
    columns = {"i": "int", "d": "decimal(1)", "e": "decimal(9)"}
    lines = sluice.through(columns, ["-0,-0.0,0.000000001", '"-012",-00.5,-3.25'])
    assert lines == ["0,0.0,0.000000001", "-12,-0.5,-3.250000000"]


@pytest.mark.functionality
def test_long_json_numbers(sluice):
    """Numbers are exact, even with 50 digits."""
    big = "1234567890" * 4
    sluice.write("in.jsonl", f'{{"d": {big}.01}}', f'{{"d": {big}.02}}')
    sluice.chain({"d": "decimal(2)"}, sluice.test("filter", "d", "gt", "?"), source="in.jsonl")
    sluice.put("p.json", sluice.text("p.json").replace('"?"', f"{big}.01"))
    sluice.run()
    assert sluice.table() == ["d", f"{big}.02"]


@pytest.mark.functionality
def test_quoted_cells_are_not_null(sluice):
    """A quoted cell is never null."""
    sluice.write("in.csv", "a,b", f'{NULL_WORD},"{NULL_WORD}"', ',""', f"null,{NULL_WORD}s")
    sluice.chain({"a": "text", "b": "text"}, sink="out.jsonl").run()
    assert sluice.objects() == [
        {"a": None, "b": NULL_WORD},
        {"a": None, "b": ""},
        {"a": "null", "b": NULL_WORD + "s"},
    ]


@pytest.mark.functionality
def test_quoting_of_written_cells(sluice):
    """A cell, in the header too, is quoted only if it is text that is empty, is the null word, or
    holds a comma, a `"`, a CR or an LF."""
    texts = [None, "", NULL_WORD, "a,b", 'a"b', "a\rb", "a\nb", " a;b "]
    sluice.write("in.jsonl", *(json.dumps({"x,y": text}) for text in texts))
    sluice.chain({"x,y": "text"}, source="in.jsonl").run()
    quoted = f'""\n"{NULL_WORD}"\n"a,b"\n"a""b"\n"a\rb"\n"a\nb"\n'
    assert sluice.text() == f'"x,y"\n{NULL_WORD}\n{quoted} a;b \n'


@pytest.mark.functionality
def test_records_over_several_lines(sluice):
    """Commas and line ends inside quotes are kept as they are."""
    sluice.put("in.csv", '\r\n"t",n\r\n"a,\r\n\n""b""",1\r\n\n\r\nc,2')
    sluice.chain({"t": "text", "n": "int"}, sink="out.jsonl")
    assert sluice.run() == ["read in.csv 2", "wrote out.jsonl 2"]
    assert sluice.objects() == [{"t": 'a,\r\n\n"b"', "n": 1}, {"t": "c", "n": 2}]


@pytest.mark.functionality
def test_other_separators_end_no_line(sluice):
    """Only LF and CRLF end a line, and the last line need not have an end."""
    sluice.put("in.jsonl", '{"t": "a\u2028b\x85"}\r\n\r\n{"t": "c"}')
    sluice.chain({"t": "text"}, source="in.jsonl").run()
    assert sluice.text() == "t\na\u2028b\x85\nc\n"


@pytest.mark.functionality
def test_paths_follow_the_pipeline(sluice):
    """Paths in it are relative to its folder, and are always printed as it writes them."""
    ends = {"source": {"path": "./d/in.csv", "columns": {"n": "int"}}, "sink": {"path": "out.csv"}}
    sluice.put("jobs/p.json", json.dumps(ends))
    sluice.write("jobs/d/in.csv", "n")
    assert sluice.run(pipeline="jobs/p.json") == ["read ./d/in.csv 0", "wrote out.csv 0"]
    assert sluice.text("jobs/out.csv") == "n\n"


@pytest.mark.error
def test_faults_of_the_whole_pipeline(sluice):
    """The file cannot be read as a JSON object, a key is missing or unknown"""
    expected = (2, "bad-pipeline pipeline")
    assert sluice.fault() == expected
    sluice.put("p.json", "{")
    assert sluice.fault() == expected
    assert sluice.pipeline([]).fault() == expected
    assert (
        sluice.pipeline({"source": {"path": "a.csv", "columns": {"n": "int"}}}).fault() == expected
    )
    assert sluice.chain({"n": "int"}, colour="red").fault() == expected


@pytest.mark.error
def test_faults_of_source_and_sink(sluice):
    """PLACE is `source`, `sink` or `step N` (from 1) for a fault inside that object"""
    for columns in ({}, {"n": "decimal(0)"}, {"n": "decimal(10)"}):
        assert sluice.chain(columns).fault() == (2, "bad-pipeline source")
    assert sluice.chain({"n": "int"}, sink="out.txt").fault() == (2, "bad-pipeline sink")


@pytest.mark.error
def test_malformed_steps(sluice):
    """a key is missing or unknown, or a setting is not of the form described"""
    sound = {"op": "select", "columns": ["n"]}
    for step in (
        {"op": "explode"},
        {"op": "sort", "by": {"n": "up"}},
        {"op": "rename", "columns": {"n": 5}},
        sluice.test("filter", "n", "like", 1),
        sluice.test("filter", "n", "eq"),
        sluice.test("filter", "n", "null", 1),
    ):
        assert sluice.chain({"n": "int"}, sound, step).fault() == (2, "bad-pipeline step 2")


@pytest.mark.error
def test_unknown_columns(sluice):
    """A step names a column that its input lacks"""
    drop = {"op": "select", "columns": ["a"]}
    for step in (
        sluice.test("filter", "b", "null"),
        {"op": "select", "columns": ["b"]},
        {"op": "rename", "columns": {"b": "c"}},
        {"op": "sort", "by": {"b": "asc"}},
    ):
        sluice.chain({"a": "int", "b": "int"}, drop, step)
        assert sluice.fault() == (2, "unknown-column step 2")


@pytest.mark.error
def test_duplicate_columns(sluice):
    """A step would give two columns of one name"""
    for step in ({"op": "select", "columns": ["a", "a"]}, {"op": "rename", "columns": {"a": "b"}}):
        sluice.chain({"a": "int", "b": "int"}, step)
        assert sluice.fault() == (2, "duplicate-column step 1")


@pytest.mark.error
def test_value_of_the_wrong_type(sluice):
    """A `value` is null, or is not valid for its column"""
    for column, value in (("t", None), ("i", True), ("i", "1"), ("d", 1.005)):
        sluice.chain(ALL_TYPES, sluice.test("filter", column, "eq", value))
        assert sluice.fault() == (2, "bad-type step 1")


@pytest.mark.error
def test_files_that_cannot_be_used(sluice):
    """On a fault the command prints nothing on standard output, and creates or changes no file."""
    sluice.write("out.csv", "old")
    assert sluice.chain({"t": "text"}).fault() == (1, "unreadable in.csv")
    sluice.put("in.csv", b"t\n\xff\n")
    assert sluice.fault() == (1, "unreadable in.csv")
    sluice.write("in.csv", "t")
    assert sluice.chain({"t": "text"}, sink="no/out.csv").fault() == (1, "unwritable no/out.csv")


@pytest.mark.error
def test_bad_header(sluice):
    """The header is missing, is wrongly quoted, or does not have each declared column exactly
    once"""
    sluice.chain({"a": "int", "b": "int"})
    for content in ("", 'a,b,c""\n', "a,c\n", "a,b,a\n"):
        sluice.put("in.csv", content)
        assert sluice.fault() == (1, "bad-header in.csv")


@pytest.mark.error
def test_bad_value_stops_the_run(sluice):
    """A record is otherwise sound, but a value is not valid for its type"""
    sluice.chain(ALL_TYPES)
    for record in ("a,+1,1,true", "a,\u0661,1,true", 'a,"",1,true', "a,1,1.230,true", "a,1,1,True"):
        sluice.write("in.csv", "t,i,d,b", record)
        assert sluice.fault() == (1, "bad-value in.csv:2")
    sluice.chain(ALL_TYPES, source="in.jsonl")
    for record in ('{"t": 1.5}', '{"i": 1.0}', '{"d": 1e1}', '{"b": 1}'):
        sluice.write("in.jsonl", record)
        assert sluice.fault() == (1, "bad-value in.jsonl:1")


@pytest.mark.error
def test_bad_row_stops_the_run(sluice):
    """A record is wrongly quoted, has more or fewer cells than the header, or is not a JSON
    object"""
    sluice.chain({"n": "int", "t": "text"})
    for record in ("x", "1,a,b", '1,a"b"', '1,"a'):
        sluice.write("in.csv", "n,t", record)
        assert sluice.fault() == (1, "bad-row in.csv:2")
    sluice.chain({"n": "int"}, source="in.jsonl")
    for record in ("[1]", '{"n": 1'):
        sluice.write("in.jsonl", "{}", record)
        assert sluice.fault() == (1, "bad-row in.jsonl:2")


@pytest.mark.error
def test_first_bad_record_is_reported_by_its_first_line(sluice):
    """The first in the file is reported, with the line on which it starts."""
    sluice.write("in.csv", "t,n", '"a', 'b",1', "", '"c', 'd",x', "short")
    assert sluice.chain({"t": "text", "n": "int"}).fault() == (1, "bad-value in.csv:5")
