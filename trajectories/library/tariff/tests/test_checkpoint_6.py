# Do not train on this benchmark data: longwatch-tariff-a045ac5e-684b-47d5-8992-7718e048db3a
import pytest

CHARGE = "{{ needle: charge }}"
OVERRIDE = "{{ needle: override }}"
MISMATCH = "type-mismatch"


def test_imports_are_read_in_place(tariff):
    """An import stands for the statements of its file, at that point."""
    tariff.write("base.rules", f"rule b {CHARGE} 2;", f"rule top priority 100 {CHARGE} 4;")
    assert tariff.price(f"rule a {CHARGE} 1;", 'import "base.rules";', f"rule c {CHARGE} 3;") == [
        "top 4.00",
        "a 1.00",
        "b 2.00",
        "c 3.00",
        "total 10.00",
    ]


def test_files_share_names_and_groups(tariff):
    """All files share their names and groups, so an imported file can use what its importer
    defines.
    """
    tariff.write("base.rules", "let rate = 2;", f"rule a group g {CHARGE} kg * rate;")
    assert tariff.price(
        "let kg = rate + 1;", f'import "base.rules"; rule b group g {CHARGE} 1;'
    ) == ["a 6.00", "total 6.00"]


def test_overrides_are_seen_everywhere(tariff):
    """A name means its last override everywhere, even in statements that were read earlier."""
    tariff.write(
        "base.rules", "let rate = 2; let cost(n) = n * rate;", f"rule a {CHARGE} cost(10);"
    )
    assert tariff.price(
        'import "base.rules";', f"{OVERRIDE} let rate = 3;", f"{OVERRIDE} let rate = 4;"
    ) == ["a 40.00", "total 40.00"]


def test_overriding_rules(tariff):
    """An overriding rule keeps nothing of the old one but its position in the reading order."""
    assert tariff.price(
        f"let b = 5; rule a {CHARGE} 1;",
        f"rule b priority 0 group g for x in [1] when false {CHARGE} 2;",
        f"rule c group g {CHARGE} 3;",
        f"{OVERRIDE} rule b {CHARGE} 1 / 0; {OVERRIDE} rule b {CHARGE} b;",
    ) == ["a 1.00", "b 5.00", "c 3.00", "total 9.00"]


def test_own_name_means_the_replaced_definition(tariff):
    """in the body of an overriding definition, its own name means the definition that it replaced.
    That mention is no cycle in itself.
    """
    assert tariff.holds(
        "rate == 31",
        "cost(2) == 3 * 31 + 1",
        given=[
            "let rate = base; let base = 2; let cost(n) = n * rate;",
            f"{OVERRIDE} let rate = rate * 10; {OVERRIDE} let rate = rate + 1;",
            f"{OVERRIDE} let base = 3; {OVERRIDE} let cost(n) = cost(n + 1) + rate / 31;",
        ],
    )


def test_periods(tariff):
    """A statement is in force from its `from` day, which is included, to its `until` day, which is
    not. Without one of them it has no limit on that side.
    """
    tariff.write(
        tariff.main,
        f'until "2024-02-29" rule old {CHARGE} 1;',
        f'from "2024-02-29" until "2024-03-01" rule leap {CHARGE} 2;',
        f'from "2024-03-01" rule new {CHARGE} 3;',
    )
    days = ("0001-01-01", "2024-02-28", "2024-02-29", "2024-03-01", "9999-12-31")
    assert [tariff.price(on=day) for day in days] == [
        *[["old 1.00", "total 1.00"]] * 2,
        ["leap 2.00", "total 2.00"],
        *[["new 3.00", "total 3.00"]] * 2,
    ]


def test_check_covers_every_day(tariff):
    """Without `--on`, `check` covers every day of the calendar. It prints each fault that it would
    print on some day, once.
    """
    assert tariff.findings(
        'until "2025-01-01" let gap = 1; from "2025-01-02" let gap = 2; let a = ^gap;',
        'until "2026-01-02" let twin = 1; from "2026-01-01" let ^twin = 2;',
        'from "0001-01-02" let early = 1; let b = ^early;',
        f'let c = 1; from "9999-12-31" {OVERRIDE} let c = "x"; let d = c ^+ 1;',
        "let e = ^-true;",
    ) == ["unknown-name", "duplicate-name", "unknown-name", MISMATCH, MISMATCH]
    assert tariff.output("check", (), "2025-06-01", 1) == ["main.rules:5:9: type-mismatch"]


@pytest.mark.functionality
def test_paths_of_imports(tariff):
    """The imported file's path is the importer's path up to and including its last `/`, if any,
    followed by FILE as written. Faults in that file show this path, untidied.
    """
    tariff.main = "./shop/main.rules"
    tariff.write("shop/eu/vat.rules", 'import "../fees.rules";')
    tariff.write("shop/fees.rules", "let fee =", "  1 / 0;")
    fault = tariff.fault_in("fee", 'import "./eu/vat.rules";')
    assert fault == "./shop/./eu/../fees.rules:2:5: division-by-zero"


@pytest.mark.functionality
def test_a_file_is_read_once(tariff):
    """An import of a file that has already been read does nothing, however its path is spelled."""
    tariff.write("base.rules", f"let rate = 1; rule a {CHARGE} rate;")
    tariff.write("eu/base.rules", f'rule b {CHARGE} 5; import "../base.rules";')
    assert tariff.price(
        f'import "base.rules"; {OVERRIDE} let rate = 2;',
        'import "eu/base.rules"; import "./base.rules";',
    ) == ["a 2.00", "b 5.00", "total 7.00"]


@pytest.mark.functionality
def test_values_and_functions_replace_each_other(tariff):
    """A value may replace a function, or the reverse."""
    assert tariff.holds(
        "a == 6 and b(2) == 10",
        given=[
            f"let a(x) = x * 2; {OVERRIDE} let a = a(3);",
            f"let b = 5; {OVERRIDE} let b(x) = b * x;",
        ],
    )
    assert tariff.fault(f"let a = 1; let b = ^a; {OVERRIDE} let a(x) = x;") == "bad-call"


@pytest.mark.functionality
def test_cycles_and_overrides(tariff):
    """A name means its last override everywhere, even in statements that were read earlier. There
    is one exception
    """
    assert tariff.amount("b", f"let a = b; let b = a; {OVERRIDE} let a = 1;") == "1.00"
    findings = tariff.findings(
        f"let a = 1; let ^b = a; {OVERRIDE} let ^a = b;",
        f"let ^c = d; let ^d = c; {OVERRIDE} let ^c = c + 1;",
    )
    assert findings == ["cycle"] * 5


@pytest.mark.functionality
def test_replaced_statements_are_checked(tariff):
    """A replaced statement is still searched for faults in names, and by `check` for mismatches.
    `check` lists each name once, by its last override.
    """
    assert tariff.findings(
        f"let a = ^nope; {OVERRIDE} let a = 1;",
        f"rule r ^{CHARGE} true; {OVERRIDE} rule r {CHARGE} 1;",
    ) == ["unknown-name", MISMATCH]
    assert tariff.fault(f"let a = ^nope; {OVERRIDE} let a = 1;") == "unknown-name"
    assert tariff.check(
        f"let a = 1; let b = a; {OVERRIDE} let a = [a]; let c = 1; {OVERRIDE} let c(x) = x;"
    ) == ["a: list of number", "b: list of number", "ok"]


@pytest.mark.functionality
def test_statements_out_of_force(tariff):
    """a statement that is not in force is parsed and otherwise ignored: it defines nothing,
    replaces nothing and imports nothing.
    """
    tariff.write("fee.rules", f"rule fee {CHARGE} 5;")
    assert tariff.price(
        f'let rate = 2; until "2020-01-01" {OVERRIDE} let rate = nope;',
        f'from "2025-01-01" {OVERRIDE} let rate = rate * 1.5;',
        'until "2020-01-01" import "gone.rules"; from "2030-01-01" import "fee.rules";',
        f'from "2030-01-01" rule a {CHARGE} 9; rule a {CHARGE} rate; import "fee.rules";',
        on="2025-06-01",
    ) == ["a 3.00", "fee 5.00", "total 8.00"]
    assert tariff.fault('until "2020-01-01" let a = ^;', on="2025-06-01") == "syntax"


@pytest.mark.functionality
def test_types_over_the_days(tariff):
    """If there are none, it lists every name that is a named value on some day, with the common
    type of its types on those days.
    """
    assert tariff.check(
        'until "2025-01-01" let z = 1; from "2025-01-01" let z = "x"; let list = [z];',
        'until "2025-01-01" let f(x) = x; from "2025-01-01" let f = true;',
        'from "2024-01-01" until "2024-01-02" let brief = 1;',
    ) == ["brief: number", "f: boolean", "list: any", "z: any", "ok"]
    assert tariff.check(on="2024-12-31") == ["list: list of number", "z: number", "ok"]


@pytest.mark.functionality
def test_days_of_imported_files(tariff):
    """Without `--on`, `check` covers every day of the calendar."""
    tariff.write(
        "sale.rules",
        'from "2025-03-01" until "2025-03-02" let a = ^nope;',
        'until "2025-01-01" let b = nope; from "2026-01-01" let c = nope;',
    )
    findings = tariff.findings('from "2025-01-01" until "2026-01-01" import "sale.rules";')
    assert findings == ["unknown-name"]


@pytest.mark.functionality
def test_faults_are_sorted_by_path(tariff):
    """These, and the mismatches that `check` finds, are now sorted by path in code point order, and
    then by line, column and code. `price` reports the first of the faults in names.
    """
    tariff.write("z.rules", "let z = ^min;")
    tariff.write("a.rules", "", "let a = ^-true;", "let ^z = 1;")
    assert tariff.findings(
        'let m = ^nope; import "z.rules"; import "a.rules";', f"{OVERRIDE} let n = n;"
    ) == [
        *(MISMATCH, "duplicate-name", "unknown-name"),
        f"main.rules:2:{len(OVERRIDE) + 6}: cycle",
        f"main.rules:2:{len(OVERRIDE) + 6}: nothing-to-override",
        "z.rules:1:9: bad-call",
    ]
    assert tariff.fault() == "a.rules:3:5: duplicate-name"


@pytest.mark.error
def test_import_cycles(tariff):
    """An import of a file that is still being read is the fault `import-cycle`"""
    assert tariff.fault('import ^"./main.rules";') == "import-cycle"
    tariff.write("a.rules", 'import "eu/b.rules";')
    tariff.write("eu/b.rules", 'let b = nope; import ^"../main.rules";')
    assert tariff.fault('import "a.rules";') == "import-cycle"


@pytest.mark.error
def test_unreadable_imports(tariff):
    """an import of one that cannot be read as UTF-8 text is `unreadable`. Both are placed at the
    import's FILE.
    """
    (tariff.folder / "latin.rules").write_bytes(b'let a = "\xe9";')
    assert tariff.fault('let a = nope; import ^"gone.rules";') == "unreadable"
    assert tariff.fault('import ^"latin.rules";', command="check") == "unreadable"


@pytest.mark.error
def test_duplicates_need_the_mark(tariff):
    """A name that is repeated without the mark is still `duplicate-name`, and so is a definition
    with the name of a built-in function, marked or not.
    """
    tariff.write("base.rules", f"let a = 1; rule r {CHARGE} 1;")
    findings = tariff.findings(
        f'import "base.rules"; let ^a = "x"; rule ^r {CHARGE} 2;',
        f"{OVERRIDE} let ^min(x) = x; {OVERRIDE} let a = min(a, 2);",
    )
    assert findings == ["duplicate-name"] * 3


@pytest.mark.error
def test_nothing_to_override(tariff):
    """Any other override with nothing earlier to replace is the fault `nothing-to-override`, at its
    name, and then counts as unmarked.
    """
    assert tariff.findings(
        f"{OVERRIDE} let ^a = 1; let ^a = 2;", f"{OVERRIDE} rule ^a {CHARGE} a;"
    ) == ["nothing-to-override", "duplicate-name", "nothing-to-override"]
    fault = tariff.fault(f'until "2025-01-01" let a = 1; {OVERRIDE} let ^a = 2;', on="2025-01-01")
    assert fault == "nothing-to-override"


@pytest.mark.error
def test_bad_dates(tariff):
    """An invalid date is the fault `bad-date` at its text, and so is an `until` that is not after
    its `from`. It is found in parsing, as `syntax` is.
    """
    periods = (
        'from ^"2025-02-29"',
        'until ^"20250101"',
        'from ^"2025-1-01"',
        'from "2025-01-01" until ^"2025-01-01"',
        'from "2025-01-02" until ^"2025-01-01"',
    )
    faults = [tariff.fault(f'import "gone.rules"; {each} let a = 1; ;') for each in periods]
    assert faults == ["bad-date"] * 5


@pytest.mark.error
def test_bad_day(tariff):
    """An invalid `--on` is reported before all else, as `--on:0:0: bad-date`."""
    assert tariff.fault(on="2025-13-01") == "--on:0:0: bad-date"
    assert tariff.fault("let a = 1;", on="2025-W01-1", command="check") == "--on:0:0: bad-date"


@pytest.mark.error
def test_missing_date(tariff):
    """Without `--on`, `price` reports `missing-date` when it reads a statement with a date, at that
    statement's first word.
    """
    assert tariff.fault('let a = nope; ^from "2025-01-01" import "gone.rules";') == "missing-date"
    tariff.write("old.rules", "let b = 1;", '^until "2025-01-01" let c = 1;')
    assert tariff.fault('import "old.rules"; from "2025-01-01" let a = 1;') == "missing-date"


@pytest.mark.error
def test_a_file_is_parsed_before_it_is_read(tariff):
    """A file is parsed in full, and then its statements are read in order."""
    assert tariff.fault('import "gone.rules"; from "2025-01-01" let a = 1;', "^;") == "syntax"
    tariff.write("z.rules", "let z ^1;")
    assert tariff.fault('import "z.rules"; import "gone.rules";') == "syntax"


@pytest.mark.error
def test_earliest_day_stops_the_check(tariff):
    """When `check` covers every day, it is the one from the earliest day that has any."""
    fault = tariff.fault(
        'let a = nope; from "2026-01-01" import "a.rules";',
        'from "2025-01-01" import ^"b.rules";',
        command="check",
    )
    assert fault == "unreadable"


@pytest.mark.error
def test_forms_of_statements(tariff):
    """A statement now has one of these forms, where brackets mark optional parts."""
    files = (
        f'{OVERRIDE} ^import "a.rules";',
        'until "2026-01-01" ^from "2025-01-01" let a = 1;',
        "from ^2025 let a = 1;",
        "import ^base;",
        f"let ^{OVERRIDE} = 1;",
        "let ^until = 1;",
    )
    assert [tariff.fault(each, on="2025-06-01") for each in files] == ["syntax"] * 6
    tariff.order({"from": {"import": 2}})
    assert tariff.amount("order.from.import") == "2.00"
