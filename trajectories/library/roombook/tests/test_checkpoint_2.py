# Do not train on this benchmark data: longwatch-roombook-70a99a58-1218-4eb5-8ddc-5471ae73509c
import pytest

MOST = int("{{ needle: most }}")
INVALID = (400, "invalid")
TWICE = {"unit": "day", "count": 2}


def test_series_makes_ordinary_bookings(site):
    """Each starts at the time of day of `start`, lasts as long as from `start` to `end`, and has
    the body's other fields."""
    site.book()
    reply = site.by("bob").post_series(TWICE, "23:30", "01-08T00:15", title="Late", attendees=4)
    assert reply.expect(201) == site.get("/series/1").expect(200)
    assert site.series(1, "id", "start", "end") == [
        (2, "23:30", "01-08T00:15"),
        (3, "01-08T23:30", "01-09T00:15"),
    ]
    fields = ("owner", "title", "attendees", "status", "series", "exceptions")
    assert site.read(3, *fields) == ("bob", "Late", 4, "confirmed", 1, [])
    assert site.ids() == [1, 2, 3]
    assert site.post_series(TWICE, "12:00", "13:00").expect(201, "id") == 2
    assert site.get("/series/3").fault == (404, "not_found")


def test_until_is_included(site):
    """A date: the last one on which an occurrence may start"""
    assert site.dates("2030-01-29", unit="day", interval=2, until="2030-02-02") == [
        "2030-01-29",
        "2030-01-31",
        "2030-02-02",
    ]
    assert site.dates("2030-03-06", unit="week", until="2030-03-19") == ["2030-03-06", "2030-03-13"]


def test_weeks_start_on_monday(site):
    """Weeks run from Monday to Sunday. Days before the date of `start` are left out and do not
    count. That date itself is left out too, if `weekdays` lacks its day."""
    dates = site.dates(
        "2030-01-09", unit="week", interval=2, weekdays=["sun", "mon", "fri"], count=4
    )
    assert dates == ["2030-01-11", "2030-01-13", "2030-01-21", "2030-01-25"]
    dates = site.dates("2030-02-05", unit="week", weekdays=["sat", "thu", "wed", "tue"], count=4)
    assert dates == ["2030-02-05", "2030-02-06", "2030-02-07", "2030-02-09"]


def test_short_months_are_passed_over(site):
    """A month without that day is passed over, and does not count."""
    assert site.dates("2030-10-31", unit="month", count=4) == [
        "2030-10-31",
        "2030-12-31",
        "2031-01-31",
        "2031-03-31",
    ]
    assert site.dates("2032-02-29", unit="month", interval=12, count=2) == [
        "2032-02-29",
        "2036-02-29",
    ]
    assert site.dates("2030-11-30", unit="month", interval=3, until="2031-06-01") == [
        "2030-11-30",
        "2031-05-30",
    ]


def test_skipped_dates_count(site):
    """A skipped date does count towards `count`. A date in `skip` on which the series would not
    meet has no effect."""
    dates = site.dates("2030-01-07", unit="week", count=3, skip=["2030-01-08", "2030-01-07"])
    assert dates == ["2030-01-14", "2030-01-21"]
    assert site.series(1, "id") == [1, 2]
    assert site.dates("2030-03-01", unit="day", interval=1, count=1, skip=[]) == ["2030-03-01"]


def test_one_occurrence_goes_its_own_way(site):
    """A `PATCH` with scope `one` adds an exception for each field whose value it really changes. It
    removes none."""
    site.room("elm")
    site.daily(2, title="Sync")
    assert site.patch(1, title="Demo", room="oak", start="09:00").expect(200, "exceptions") == [
        "title"
    ]
    site.change(1, "one", title="Sync", end="10:30", room="elm", priority=1, attendees=2)
    assert site.series(1, "room", "exceptions") == [
        ("elm", ["attendees", "priority", "room", "time", "title"]),
        ("oak", []),
    ]


def test_all_shifts_times(site):
    """their start moves by as much as the target's start does, and their end by as much as the
    target's end does"""
    site.daily(3)
    reply = site.patch(2, "all", start="01-08T08:30", end="01-08T11:00")
    assert reply.expect(200, "id", "series", "exceptions") == (2, 1, [])
    site.change(3, "all", end="01-09T10:45")
    assert site.series(1, "start", "end") == [
        ("08:30", "10:45"),
        ("01-08T08:30", "01-08T10:45"),
        ("01-09T08:30", "01-09T10:45"),
    ]


def test_following_splits_the_series(site):
    """The target and all occurrences with a higher id, cancelled ones too, become a new series with
    the next id."""
    site.daily(4)
    site.daily(1, "12:00", "13:00")
    site.cancel(3)
    assert site.patch(2, "following", title="New").expect(200, "id", "series") == (2, 3)
    assert site.series(1, "id", "title") == [(1, "")]
    assert site.series(3, "id", "title", "status") == [
        (2, "New", "confirmed"),
        (3, "", "cancelled"),
        (4, "New", "confirmed"),
    ]
    site.change(4, "all", attendees=2)
    assert site.first(5, "attendees") == [1, 2, 1, 2, 1]
    assert site.post_series(TWICE, "14:00", "15:00").expect(201, "id") == 4


def test_cancelling_by_scope(site):
    """`DELETE` cancels all that it reaches, whatever their exceptions."""
    site.daily(6)
    site.book("12:00", "13:00")
    site.change(6, title="Own")
    site.cancel(2)
    assert site.delete(5, "following").expect(200, "id", "status", "series") == (5, "cancelled", 1)
    assert site.ids() == [1, 7, 3, 4]
    site.cancel(3, "all")
    assert site.series(1, "status") == ["cancelled"] * 6
    assert site.ids() == [7]


def test_exceptions_are_kept_field_by_field(site):
    """except those for which it has an exception. Its exceptions stay as they are."""
    site.daily(3)
    site.change(2, title="Own")
    site.change(3, end="01-09T10:30")
    site.change(1, "all", title="New", start="08:00")
    assert site.series(1, "title", "start", "exceptions") == [
        ("New", "08:00", []),
        ("Own", "01-08T08:00", ["title"]),
        ("New", "01-09T09:00", ["time"]),
    ]


@pytest.mark.functionality
def test_target_loses_its_exceptions(site):
    """With a wider scope, the target takes every field in the body, and loses the exceptions for
    them."""
    site.daily(2)
    site.change(1, title="Own", attendees=5, start="08:00")
    site.change(1, "all", title="Own", end="10:30")
    assert site.series(1, "title", "attendees", "start", "end", "exceptions") == [
        ("Own", 5, "08:00", "10:30", ["attendees"]),
        ("Own", 1, "01-08T09:00", "01-08T10:30", []),
    ]


@pytest.mark.functionality
def test_no_split_at_the_lowest_id(site):
    """There is no split when the target has the lowest id in its series, counting cancelled
    ones."""
    site.daily(3)
    site.change(1, "following", title="New")
    assert site.series(1, "title") == ["New"] * 3
    site.cancel(1)
    site.change(2, "following", title="Newer")
    site.change(2, "following", title="Newest")
    assert site.first(3, "series", "title") == [(1, "New"), (2, "Newest"), (2, "Newest")]


@pytest.mark.functionality
def test_following_goes_by_id(site):
    """the occurrences of its series that have a higher id, whatever their times now are"""
    site.daily(3)
    site.change(1, start="01-20T09:00", end="01-20T10:00")
    site.change(3, start="01-02T09:00", end="01-02T10:00")
    assert site.series(1, "id") == [1, 2, 3]
    site.change(2, "following", title="New")
    assert site.first(3, "title", "series") == [("", 1), ("New", 2), ("New", 2)]


@pytest.mark.functionality
def test_scope_outside_a_series(site):
    """For a booking in no series, every scope means `one`."""
    site.book(series=1, exceptions=["room"])
    site.book("10:00", "11:00")
    site.book("11:00", "12:00")
    site.change(1, title="One")
    site.change(2, "following", title="Two")
    site.cancel(2, "all")
    assert site.first(3, "title", "series", "exceptions") == [
        ("One", None, []),
        ("Two", None, []),
        ("", None, []),
    ]
    assert site.ids() == [1, 3]


@pytest.mark.functionality
def test_occurrences_move_into_each_others_places(site):
    """an occurrence may move to where another has just left"""
    site.daily(3)
    site.change(1, "all", start="01-08T09:00", end="01-08T10:00")
    assert site.series(1, "start") == ["01-08T09:00", "01-09T09:00", "01-10T09:00"]


@pytest.mark.error
def test_series_is_all_or_nothing(site):
    """A request is refused as a whole if any booking that it makes or changes would break a
    rule."""
    site.book("01-10T09:30", "01-10T11:00")
    site.book("01-08T08:00", "01-08T09:30")
    assert site.post_series({"unit": "day", "count": 5}).against() == [1, 2]
    assert site.ids() == [2, 1]
    site.daily(2, "12:00", "13:00")
    assert site.series(1, "id") == [3, 4]


@pytest.mark.error
def test_refused_change_does_not_split(site):
    """a refused request changes nothing and uses up no id"""
    site.daily(3)
    site.book("01-09T10:00", "01-09T11:00")
    assert site.patch(2, "following", end="01-08T10:30").against() == [4]
    assert site.series(1, "end") == ["10:00", "01-08T10:00", "01-09T10:00"]
    assert site.patch(2, "following", title="New").expect(200, "series") == 2


@pytest.mark.error
def test_collision_with_an_occurrence_that_stays(site):
    """every booking that a new or moved one would then collide with"""
    site.daily(2)
    site.change(2, end="01-08T09:30")
    assert site.patch(1, "all", start="01-08T09:00", end="01-08T10:00", title="New").against() == [
        2
    ]


@pytest.mark.error
def test_moved_occurrences_collide_with_each_other(site):
    """So two moved occurrences that would collide with each other are both listed."""
    site.room("elm")
    site.room("ash")
    site.daily(2)
    site.change(2, room="elm", start="09:00", end="10:00")
    assert site.patch(2, "all", room="ash").against() == [1, 2]
    site.book(room="ash")
    assert site.patch(2, "all", room="ash").against() == [1, 2, 3]


@pytest.mark.error
def test_first_fault_of_any_occurrence(site):
    """When different ones break different rules, the fault that comes first in this order
    decides"""
    site.room("den", 2)
    site.daily(3)
    site.change(1, attendees=5, end="12:00")
    assert site.patch(1, "all", room="den", end="11:00").fault == INVALID
    assert site.patch(2, "all", room="den").fault == (422, "too_small")
    site.change(2, start="01-08T09:59")
    site.change(1, end="09:01")
    assert site.patch(2, "all", room="den", end="01-08T23:00").fault == (422, "too_long")


@pytest.mark.error
def test_limit_on_occurrences(site):
    """Skipped dates are not occurrences"""
    site.book()
    assert site.post_series({"unit": "day", "count": MOST + 1}).fault == (422, "too_many")
    assert site.post_series({"unit": "week", "until": "2040-01-01"}).fault == (422, "too_many")
    assert site.post_series({"unit": "day", "count": 99}, attendees=11).fault == (422, "too_small")
    assert len(site.dates("2030-01-07", unit="day", count=MOST + 1, skip=["2030-01-07"])) == MOST


@pytest.mark.error
def test_series_without_dates(site):
    """a new series would have no occurrence"""
    for repeat in (
        {"unit": "day", "until": "2030-01-06"},
        {"unit": "day", "count": 1, "skip": ["2030-01-07"]},
        {"unit": "week", "weekdays": ["fri"], "until": "2030-01-10"},
    ):
        assert site.post_series(repeat).fault == (422, "no_dates"), repeat
        assert site.post_series(repeat, room="elm").fault == (422, "unknown_room"), repeat


@pytest.mark.error
def test_bad_repeat(site):
    """which also covers a bad or missing `repeat`"""
    for change in (
        {"unit": "year"},
        {"interval": 0},
        {"interval": 13},
        {"count": 0},
        {"until": "2030-02-01"},
        {"weekdays": ["mon"]},
        {"unit": "week", "weekdays": []},
        {"unit": "week", "weekdays": ["mon", "mon"]},
        {"unit": "week", "weekdays": ["monday"]},
        {"skip": ""},
        {"skip": ["2030-02-30"]},
        {"skip": ["20300108"]},
        {"skip": ["2030-01-08", "2030-01-08"]},
    ):
        assert site.post_series(TWICE | change, room="elm").fault == INVALID, change
    for repeat in ("day", {"unit": "day"}, {"count": 2}):
        assert site.post_series(repeat).fault == INVALID, repeat
    assert (
        site.send("POST", "/series", {"room": "oak", "start": "09:00", "end": "10:00"}).fault
        == INVALID
    )


@pytest.mark.error
def test_target_decides_access(site):
    """Ownership and `closed` are judged on the target"""
    site.daily(2)
    site.cancel(1)
    assert site.by("bob").delete(2, "all").fault == (403, "forbidden")
    assert site.patch(1, "all", title="New").fault == (409, "closed")
    assert site.patch(2, "some", title="New").fault == INVALID
    assert site.delete(2, "some").fault == INVALID
    assert site.read(2, "title", "status") == ("", "confirmed")
