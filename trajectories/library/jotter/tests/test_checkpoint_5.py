import pytest


def test_add_entry(ann):
    """An entry is `{"id": 3, "date": "2025-03-01", "minutes": 90, "billable_minutes": 60}`."""
    entry = ann.log(ann.note(), "2025-03-01", 90, 60)
    assert isinstance(entry["id"], int)
    assert (entry["date"], entry["minutes"], entry["billable_minutes"]) == ("2025-03-01", 90, 60)


def test_list_entries(ann):
    """200 `{"entries": [...]}`, by date, then oldest first"""
    note = ann.note()
    entries = [("2025-03-02", 30, 5), ("2025-03-01", 20, 0), ("2025-03-02", 10, 10)]
    for entry in entries:
        ann.log(note, *entry)
    assert ann.entries(note) == [entries[1], entries[0], entries[2]]
    assert ann.entries(ann.note()) == []


def test_delete_entry(ann):
    """`DELETE /notes/ID/time/ENTRY` | | 204"""
    note = ann.note()
    entry = ann.log(note, "2025-03-01", 90, 60)
    ann.log(note, "2025-03-02", 10, 5)
    ann.delete(f"{note}/time/{entry['id']}").expect(204)
    assert ann.entries(note) == [("2025-03-02", 10, 5)]


def test_totals(ann):
    """The report totals `minutes` and `billable_minutes`, for each note and overall."""
    audit, training = ann.note("Audit", tags=["a", "b"]), ann.note("Training")
    ann.log(audit, "2025-03-01", 90, 60)
    ann.log(audit, "2025-03-01", 90, 60)
    ann.log(training, "2025-03-02", 45, 7)
    assert ann.report() == (225, 127, [("Audit", 180, 120), ("Training", 45, 7)])


def test_range_is_inclusive(ann):
    """It counts the entries dated from `from` to `to`, both days included."""
    note = ann.note("Audit")
    for date, minutes in (("02-28", 1), ("03-01", 2), ("03-31", 4), ("04-01", 8)):
        ann.log(note, f"2025-{date}", minutes, minutes)
    assert ann.report("2025-03-01", "2025-03-31") == (6, 6, [("Audit", 6, 6)])
    assert ann.report("2025-03-31", "2025-03-31")[0] == 4


def test_report_is_private(ann, bob):
    """It covers only the user's own notes."""
    ann.log(ann.note("Mine"), "2025-03-01", 10, 10)
    bob.log(bob.note("Other"), "2025-03-01", 20, 20)
    assert ann.report() == (10, 10, [("Mine", 10, 10)])


@pytest.mark.functionality
def test_open_ranges(ann):
    """Either may be left out, which leaves that end open."""
    note = ann.note()
    for date, minutes in (("1999-01-01", 1), ("2025-03-01", 2), ("2999-01-01", 4)):
        ann.log(note, date, minutes, 0)
    assert ann.report(first="2025-03-01")[0] == 6
    assert ann.report(last="2025-03-01")[0] == 3


@pytest.mark.functionality
def test_notes_in_the_report(ann):
    """It lists the notes that have an entry in the range, oldest note first, under their current
    titles.
    """
    first, early, last = ann.note("Old"), ann.note("Early"), ann.note("A")
    ann.log(last, "2025-03-01", 20, 0)
    ann.log(early, "2025-01-01", 5, 0)
    ann.log(first, "2025-03-02", 10, 0)
    ann.patch(first, {"title": "New"}).expect(200)
    rows = ann.get("/report", **{"from": "2025-03-01"}).expect(200)["notes"]
    listed = [(f"/notes/{row['note_id']}", row["title"]) for row in rows]
    assert listed == [(first, "New"), (last, "A")]


@pytest.mark.functionality
def test_empty_report(ann):
    """With no entries in the range, both totals are 0 and the list is empty."""
    ann.note()
    assert ann.report() == (0, 0, [])


@pytest.mark.functionality
def test_billable_is_optional(ann):
    """It is 0 unless given."""
    entry = ann.post(f"{ann.note()}/time", {"date": "2025-03-01", "minutes": 5}).expect(201)
    assert entry["billable_minutes"] == 0


@pytest.mark.functionality
def test_deleted_note_takes_its_entries(ann):
    """Deleting a note deletes its entries."""
    note = ann.note()
    ann.log(note, "2025-03-01", 90, 60)
    ann.delete(note).expect(204)
    assert ann.report() == (0, 0, [])


@pytest.mark.error
def test_bad_date(ann):
    """A date is a day of the calendar, written `YYYY-MM-DD`. Any other date gives 400."""
    note = ann.note()
    for date in ("2025-02-29", "2025-3-1", "20250301", "2025-03-01T10:00", 20250301):
        assert ann.post(f"{note}/time", {"date": date, "minutes": 5}).error == 400, date
    ann.log(note, "2024-02-29", 5, 0)


@pytest.mark.error
def test_bad_minutes(ann):
    """`minutes` is a JSON integer from 1 to 1440, and anything else gives 400."""
    note = ann.note()
    for minutes in (0, 1441, 1.5, "5", True, None):
        entry = {"date": "2025-03-01", "minutes": minutes}
        assert ann.post(f"{note}/time", entry).error == 400, minutes
    ann.log(note, "2025-03-01", 1440, 0)


@pytest.mark.error
def test_bad_billable_minutes(ann):
    """`billable_minutes` is a JSON integer from 0 to the entry's `minutes`, and anything else gives
    400.
    """
    note = ann.note()
    for billable in (-1, 31, 1.5, "5", True):
        entry = {"date": "2025-03-01", "minutes": 30, "billable_minutes": billable}
        assert ann.post(f"{note}/time", entry).error == 400, billable
    assert ann.entries(note) == []


@pytest.mark.error
def test_entries_are_private(ann, bob):
    """another user's note gives 404, and so does an unknown note or an entry that is not on that
    note.
    """
    note = ann.note()
    entry = ann.log(note, "2025-03-01", 90, 60)
    for path in (note, "/notes/987654321"):
        assert bob.get(f"{path}/time").error == 404
        assert bob.post(f"{path}/time", {"date": "2025-03-01", "minutes": 5}).error == 404
    for client, path in ((bob, note), (bob, bob.note()), (ann, ann.note())):
        assert client.delete(f"{path}/time/{entry['id']}").error == 404
    assert ann.entries(note) == [("2025-03-01", 90, 60)]


@pytest.mark.error
def test_token_is_needed(guest, ann):
    """Without a valid token, it and the requests above give 401."""
    note = ann.note()
    entry = ann.log(note, "2025-03-01", 90, 60)
    assert guest.get("/report").error == guest.get(f"{note}/time").error == 401
    assert guest.delete(f"{note}/time/{entry['id']}").error == 401


@pytest.mark.error
def test_bad_range(ann):
    """A `from` or `to` that is not a date gives 400, and so does a `from` later than `to`."""
    for query in ("from=March", "to=2025-02-30", "from=2025-03-02&to=2025-03-01"):
        assert ann.get(f"/report?{query}").error == 400, query
