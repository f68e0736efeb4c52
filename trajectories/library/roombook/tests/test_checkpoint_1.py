# Do not train on this benchmark data: longwatch-roombook-70a99a58-1218-4eb5-8ddc-5471ae73509c
from concurrent.futures import ThreadPoolExecutor

import pytest

LONGEST = int("{{ needle: longest }}")
INVALID = (400, "invalid")
NOT_FOUND = (404, "not_found")
FIELDS = ("id", "owner", "room", "start", "end", "title", "attendees", "priority", "status")


def test_rooms_are_listed_by_name(empty):
    """200 `{"rooms": [...]}`, sorted by name"""
    assert empty.get("/rooms").expect(200)["rooms"] == []
    assert empty.post_room("oak", 1).expect(201, "name", "capacity") == ("oak", 1)
    empty.room("ash-2", 8)
    empty.room("z" * 40, 4)
    rooms = empty.rows("/rooms", "rooms", ["name", "capacity"])
    assert rooms == [("ash-2", 8), ("oak", 1), ("z" * 40, 4)]
    assert empty.get("/rooms/ash-2").expect(200, "name", "capacity") == ("ash-2", 8)


def test_booking_with_defaults(site):
    """Ids count from 1. The owner is the user who made the booking."""
    expected = (1, "bob", "oak", "09:00", "10:00", "", 1, 0, "confirmed")
    assert site.by("bob").post().expect(201, *FIELDS) == expected
    assert site.by(None).read(1, *FIELDS) == expected
    assert site.book("11:00", "12:00") == 2


def test_body_sets_only_its_six_fields(site):
    """It cannot set the other fields."""
    title = "é\n" + "x" * 78
    ignored = {"id": 7, "owner": "bob", "status": "cancelled", "colour": "red"}
    reply = site.post(title=title, attendees=10, priority=9, **ignored)
    expected = (1, "ann", "oak", "09:00", "10:00", title, 10, 9, "confirmed")
    assert reply.expect(201, *FIELDS) == expected
    assert site.patch(1, **ignored).expect(200, *FIELDS) == expected


def test_bookings_may_touch_but_not_overlap(site):
    """A booking occupies its room from its start up to, but not including, its end."""
    site.room("elm")
    site.book("09:00", "10:00")
    assert site.post("09:59", "11:00").against() == [1]
    assert site.post("08:00", "09:01").against() == [1]
    assert site.post("09:20", "09:21").against() == [1]
    assert [site.book("10:00", "11:00"), site.book("08:00", "09:00"), site.book(room="elm")] == [
        2,
        3,
        4,
    ]


def test_conflict_names_every_booking(site):
    """The field `with` lists the ids of all those that it would collide with, in rising order"""
    site.book("01-08T00:30", "01-08T02:00")
    site.book("21:00", "22:00")
    site.book("23:00", "01-08T00:15")
    assert site.post("22:00", "01-08T01:00").against() == [1, 3]


def test_priority_does_not_win_a_room(site):
    """A booking that would collide is refused, whatever the priorities."""
    site.book()
    assert site.post(priority=9).against() == [1]


def test_change_keeps_other_fields(site):
    """A change keeps the fields that it does not name"""
    site.room("elm")
    site.book(title="Plan", attendees=3, priority=2)
    expected = (1, "ann", "oak", "09:00", "10:30", "Plan", 3, 2, "confirmed")
    assert site.patch(1, end="10:30").expect(200, *FIELDS) == expected
    site.change(1, room="elm", start="08:00", title="", attendees=1, priority=0)
    assert site.read(1, *FIELDS) == (1, "ann", "elm", "08:00", "10:30", "", 1, 0, "confirmed")
    assert site.book() == 2


def test_cancelling_frees_the_room(site):
    """A cancelled booking occupies nothing, and can still be read by its id."""
    site.book()
    assert site.delete(1).expect(200, "id", "status") == (1, "cancelled")
    assert site.free("08:00", "12:00") == [("08:00", "12:00")]
    assert site.book() == 2
    assert site.first(2, "status") == ["cancelled", "confirmed"]
    assert site.ids() == [2]


def test_order_of_the_list(site):
    """sorted by start, then by room name"""
    site.room("elm")
    site.book("11:00", "12:00", "elm")
    site.book("09:00", "09:30")
    site.book("09:00", "10:00", "elm")
    site.book("08:00", "09:00")
    assert site.ids() == [4, 3, 2, 1]


def test_free_stretches(site):
    """These are the longest stretches of the period in which the room is not occupied, earliest
    first. None is empty."""
    site.room("elm")
    site.book("13:00", "14:00")
    site.book("09:00", "10:00")
    site.book("10:00", "11:00")
    site.book("11:30", "12:00", "elm")
    assert site.free("08:00", "01-09T00:00") == [
        ("08:00", "09:00"),
        ("11:00", "13:00"),
        ("14:00", "01-09T00:00"),
    ]
    assert site.free("09:30", "13:30") == [("11:00", "13:00")]
    assert site.free("09:00", "11:00") == []
    assert site.free("12:59", "13:00") == [("12:59", "13:00")]


def test_available_rooms_best_fit_first(site):
    """They are sorted by capacity, smallest first, then by name."""
    for name, capacity in (("elm", 10), ("yew", 1), ("ash", 20), ("fir", 4)):
        site.room(name, capacity)
    site.book("09:30", "09:45", "fir")
    site.book("10:00", "11:00", "ash")
    assert site.available() == ["yew", "elm", "oak", "ash"]
    assert site.available(attendees=10) == ["elm", "oak", "ash"]
    assert site.available("09:00", "01-09T09:00", attendees=2) == ["elm", "oak"]
    assert site.available(attendees=21) == []


@pytest.mark.functionality
def test_filters(site):
    """lists the bookings that pass all that are given"""
    site.room("elm")
    site.book("09:00", "10:00")
    site.by("bob").book("10:00", "11:00")
    site.by("bob").book("11:00", "12:00", "elm")
    assert site.ids(room="oak") == [1, 2]
    assert site.ids(owner="bob") == [2, 3]
    assert site.ids(since="10:00") == [2, 3]
    assert site.ids(to="11:00") == [1, 2]
    assert site.ids(since="09:59", to="11:01", colour="red") == [1, 2, 3]
    assert site.ids(owner="bob", room="oak") == [2]
    assert site.ids(room="nowhere") == []


@pytest.mark.functionality
def test_sites_are_apart(site, empty):
    """Sites share nothing, not even their ids."""
    site.book()
    assert empty.get("/bookings/1").fault == NOT_FOUND
    empty.room("oak", 3)
    assert empty.book() == 1
    assert site.get("/rooms/oak").expect(200, "capacity") == 10


@pytest.mark.functionality
def test_one_of_many_at_once_wins(site):
    """Each request takes effect as a whole, as if no other ran beside it."""
    with ThreadPoolExecutor(4) as pool:
        statuses = list(pool.map(lambda _: site.post().status, range(12)))
    assert sorted(statuses) == [201] + [409] * 11
    assert site.ids() == [1]


@pytest.mark.error
def test_limits_of_a_booking(site):
    """A refused request changes nothing, and uses up no id."""
    assert site.post("09:00", site.plus("09:00", LONGEST + 1)).fault == (422, "too_long")
    assert site.post(attendees=11).fault == (422, "too_small")
    assert site.post(room="elm").fault == (422, "unknown_room")
    assert site.book("09:00", site.plus("09:00", LONGEST)) == 1


@pytest.mark.error
def test_change_must_meet_the_rules(site):
    """the result must meet every rule for a new booking"""
    site.room("den", 2)
    site.book(attendees=3)
    site.book("10:00", "11:00")
    assert site.patch(1, start="10:00").fault == INVALID
    assert site.patch(1, title=None).fault == INVALID
    assert site.patch(1, room="elm").fault == (422, "unknown_room")
    assert site.patch(1, end="23:00").fault == (422, "too_long")
    assert site.patch(1, room="den").fault == (422, "too_small")
    assert site.patch(1, end="10:01", title="New").against() == [2]
    assert site.read(1, "room", "start", "end", "title") == ("oak", "09:00", "10:00", "")


@pytest.mark.error
def test_bad_rooms(site):
    """A *name* is 1 to 40 lower-case ASCII letters, digits or `-`."""
    for name in ("", "Elm", "a b", "é", "elm\n", "z" * 41, 7):
        assert site.post_room(name).fault == INVALID, name
    for capacity in (0, True, 1.5, "1", None):
        assert site.post_room("oak", capacity).fault == INVALID, capacity
    assert site.post_room("oak", 3).fault == (409, "exists")
    assert site.rows("/rooms", "rooms", ["name", "capacity"]) == [("oak", 10)]


@pytest.mark.error
def test_bad_times(site):
    """A *time* is a real date and time of day, written exactly `YYYY-MM-DDTHH:MM`"""
    for end in (
        "2030-01-07T10:00:00",
        "2030-01-07 10:00",
        "2030-1-7T10:00",
        "2030-01-07T24:00",
        "2030-01-08",
        "2030-02-29T10:00",
        "2030-01-07T10:00Z",
        10,
    ):
        assert site.post(end=end).fault == INVALID, end
    leap = site.post("2032-02-29T23:59", "2032-03-01T00:00")
    assert leap.expect(201, "start", "end") == ("2032-02-29T23:59", "2032-03-01T00:00")


@pytest.mark.error
def test_bad_fields(site):
    """a field or parameter is missing or not valid, or an end is not after its start"""
    for fields in (
        {"end": "09:00"},
        {"end": "08:00"},
        {"room": "Oak"},
        {"title": "x" * 81},
        {"title": 5},
        {"attendees": 0},
        {"priority": -1},
        {"priority": 10},
        {"priority": True},
    ):
        assert site.post(**fields).fault == INVALID, fields
    whole = {"room": "oak", "start": "09:00", "end": "10:00", "name": "elm", "capacity": 2}
    for missing in whole:
        path = "/rooms" if missing in ("name", "capacity") else "/bookings"
        body = {key: value for key, value in whole.items() if key != missing}
        assert site.send("POST", path, body).fault == INVALID, missing


@pytest.mark.error
def test_bad_bodies(site):
    """The body is not a JSON object"""
    site.book()
    for body in (b"", b"{", b"[]", b"null", b'{"title": "\xff"}'):
        assert site.send("POST", "/rooms", body).fault == INVALID, body
        assert site.send("PATCH", "/bookings/1", body).fault == INVALID, body


@pytest.mark.error
def test_bad_queries(site):
    """Both requests need the times `from` and `to`, and `to` must be after `from`."""
    for path in ("/rooms/oak/free", "/available"):
        for period in (("09:00", None), (None, "09:00"), ("09:00", "09:00"), ("noon", "13:00")):
            assert site.get(path, *period).fault == INVALID, (path, period)
    for attendees in ("0", "two", "1.5"):
        assert site.get("/available", "09:00", "10:00", attendees=attendees).fault == INVALID
    assert site.get("/bookings", to="noon").fault == INVALID


@pytest.mark.error
def test_user_is_needed(site):
    """The user's header is needed, and is missing or not a name"""
    site.book()
    assert site.by(None).post_room("elm").fault == (401, "no_user")
    assert site.by(None).delete(1).fault == (401, "no_user")
    assert site.by("Ann").patch(1, title="New").fault == (401, "no_user")


@pytest.mark.error
def test_only_the_owner_changes_a_booking(site):
    """Someone other than its owner tries to change or cancel a booking"""
    site.book()
    assert site.by("bob").patch(1, title="Mine").fault == (403, "forbidden")
    assert site.by("bob").delete(1).fault == (403, "forbidden")
    assert site.read(1, "title", "status") == ("", "confirmed")


@pytest.mark.error
def test_unknown_things(site):
    """The method and path are not among those described"""
    for path in (
        "/kitchens",
        "/rooms/elm",
        "/rooms/elm/free",
        "/rooms/oak/walls",
        "/bookings/1",
        "/bookings/first",
    ):
        assert site.get(path).fault == NOT_FOUND, path
    assert site.by(None).send("DELETE", "/rooms").fault == NOT_FOUND
    assert site.send("PUT", "/rooms/oak").fault == NOT_FOUND
    assert site.server.send("GET", "/rooms", None, {}).fault == NOT_FOUND


@pytest.mark.error
def test_order_of_faults(site):
    """When several rows apply, the first one decides."""
    site.book()
    site.cancel(1)
    site.book()
    assert site.by(None).delete(9).fault == (401, "no_user")
    assert site.patch(9, attendees=0).fault == NOT_FOUND
    assert site.by("bob").patch(1, attendees=0).fault == (403, "forbidden")
    assert site.patch(1, attendees=0).fault == (409, "closed")
    assert site.delete(1).fault == (409, "closed")
    assert site.post(end="08:00", room="elm").fault == INVALID
    assert site.post(end="23:00", room="elm").fault == (422, "unknown_room")
    assert site.post(end="23:00", attendees=11).fault == (422, "too_long")
    assert site.post(attendees=11).fault == (422, "too_small")
