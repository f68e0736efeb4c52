# Do not train on this benchmark data: longwatch-roombook-70a99a58-1218-4eb5-8ddc-5471ae73509c
import pytest

LONGEST = int("{{ needle: longest }}")
TURNAROUND = int("{{ needle: turnaround }}")
INVALID = (400, "invalid")
ROOM = ("name", "capacity", "parts", "turnaround")


def test_rooms_show_their_new_fields(hall):
    """It is shown in the order given. A room made without it is a *basic* room, and shows `[]`."""
    assert hall.post_room("den", 2, turnaround=15).expect(201, *ROOM) == ("den", 2, [], 15)
    assert hall.rows("/rooms", "rooms", ROOM) == [
        ("den", 2, [], 15),
        ("east", 10, [], 0),
        ("hall", 30, ["west", "east"], 0),
        ("west", 10, [], 0),
    ]


def test_whole_and_parts_collide(hall):
    """Two bookings collide when they occupy some of the same space at the same moment."""
    hall.book(room="east")
    hall.book(room="west")
    assert hall.post(room="hall").against() == [1, 2]
    hall.book("10:00", "11:00", "hall")
    assert hall.post("10:30", "11:30", "west").against() == [3]
    assert hall.patch(1, end="10:01").against() == [3]


def test_nested_and_shared_parts(hall):
    """A part may itself have parts, and a room may be a part of several others."""
    hall.room("den")
    hall.room("suite", parts=["east", "den"])
    hall.room("floor", parts=["hall", "den"])
    hall.book(room="suite")
    assert hall.post(room="hall").against() == [1]
    hall.book(room="west")
    assert hall.post(room="floor").against() == [1, 2]


def test_turnaround_on_both_sides(site):
    """So a new booking must wait for the turnaround of the one before it, and must leave time for
    its own before the next."""
    site.room("lab", turnaround=15)
    assert site.post(room="lab", turnaround=0).expect(201, "end", "turnaround") == ("10:00", 15)
    assert site.post("10:14", "11:00", "lab").against() == [1]
    assert site.post("08:00", "08:46", "lab").against() == [1]
    assert [site.book("10:15", "11:00", "lab"), site.book("08:00", "08:45", "lab")] == [2, 3]


def test_effective_turnaround(hall):
    """the largest of its own and the effective turnarounds that its parts now have. A room always
    shows its own."""
    hall.room("den", turnaround=10)
    hall.room("floor", parts=["hall", "den"], turnaround=5)
    hall.book("06:00", "07:00", "floor")
    hall.patch_room("east", turnaround=20).expect(200)
    hall.book("08:00", "09:00", "floor")
    assert hall.get("/rooms/floor").expect(200, "turnaround") == 5
    hall.patch_room("floor", turnaround=30).expect(200)
    hall.book("10:00", "11:00", "floor")
    hall.book("12:00", "13:00", "west")
    assert hall.first(4, "turnaround") == [10, 20, 30, 0]


def test_changing_a_room(hall):
    """It keeps what it does not name, and ignores `name` and `parts`."""
    reply = hall.by("bob").patch_room("hall", turnaround=5, name="aula", parts=[])
    assert reply.expect(200, *ROOM) == ("hall", 30, ["west", "east"], 5)
    hall.patch_room("hall", capacity=4).expect(200)
    assert hall.get("/rooms/hall").expect(200, *ROOM) == ("hall", 4, ["west", "east"], 5)


def test_booking_keeps_its_turnaround(site):
    """At all other times it keeps the one it has, even if the room's is changed."""
    site.book()
    site.book("10:00", "11:00")
    site.patch_room("oak", turnaround=30).expect(200)
    assert site.patch(1, title="New", room="oak", end="10:00").expect(200, "turnaround") == 0
    assert site.post("11:00", "12:00").expect(201, "turnaround") == 30
    site.patch_room("oak", turnaround=0).expect(200)
    assert site.post("12:29", "13:00").against() == [3]


def test_move_takes_the_turnaround_anew(site):
    """and again whenever it is moved, that is, when its room, start or end really changes"""
    site.room("lab", turnaround=5)
    site.book()
    site.book("10:00", "11:00")
    site.patch_room("oak", turnaround=30).expect(200)
    assert site.patch(1, start="08:00").against() == [2]
    assert site.patch(1, end="09:30").expect(200, "turnaround") == 30
    assert site.patch(1, room="lab").expect(200, "turnaround") == 5


def test_free_leaves_time_for_turnaround(site):
    """Between 08:00 and 13:00 it is free from 08:00 to 09:45, and from 11:15 to 13:00."""
    site.patch_room("oak", turnaround=15).expect(200)
    site.book("10:00", "11:00")
    assert site.free("08:00", "13:00") == [("08:00", "09:45"), ("11:15", "13:00")]
    site.book("11:30", "12:00")
    assert site.free("08:00", "13:00") == [("08:00", "09:45"), ("12:15", "13:00")]


def test_available_knows_shared_space(hall):
    """names the rooms, basic or combined, in which a booking from `from` to `to` would collide with
    nothing"""
    assert hall.available() == ["east", "west", "hall"]
    hall.book(room="east")
    assert hall.available() == ["west"]
    hall.book("10:00", "11:00", "hall")
    assert hall.available("10:00", "11:00") == []


def test_filter_by_space(hall):
    """It passes the bookings whose room shares space with that one."""
    hall.book(room="east")
    hall.book(room="west")
    hall.by("bob").book("10:00", "11:00", "hall")
    assert hall.ids(space="east") == [1, 3]
    assert hall.ids(space="hall") == [1, 2, 3]
    assert hall.ids(space="hall", owner="ann") == [1, 2]
    assert hall.ids(room="hall") == [3]
    assert hall.get("/bookings", space="den").fault == (422, "unknown_room")


@pytest.mark.functionality
def test_turnaround_covers_all_the_space(hall):
    """A booking now occupies all the space of its room, from its start up to, but not including,
    its end plus its turnaround."""
    hall.patch_room("east", turnaround=20).expect(200)
    hall.book(room="hall")
    assert hall.post("10:19", "11:00", "west").against() == [1]
    assert hall.book("08:00", "09:00", "west") == 2
    assert hall.post("08:00", "09:00", "east").against() == [1]


@pytest.mark.functionality
def test_free_of_a_whole_with_overlapping_bookings(hall):
    """lists the longest stretches of the period such that a booking of the room from the stretch's
    start to its end would collide with nothing"""
    hall.patch_room("hall", turnaround=10).expect(200)
    hall.book("10:00", "10:30", "west")
    hall.book("09:00", "12:00", "east")
    hall.book("12:11", "13:00", "west")
    assert hall.free("08:00", "14:00", "hall") == [
        ("08:00", "08:50"),
        ("12:00", "12:01"),
        ("13:00", "14:00"),
    ]
    assert hall.free("08:00", "14:00", "east") == [("08:00", "09:00"), ("12:00", "14:00")]


@pytest.mark.functionality
def test_free_looks_beyond_the_period(site):
    """Its turnaround may run past `to`, and bookings outside the period can shorten a stretch."""
    site.patch_room("oak", turnaround=30).expect(200)
    site.book("08:00", "09:00")
    site.book("12:00", "13:00")
    site.patch_room("oak", turnaround=20).expect(200)
    assert site.free("09:10", "11:50") == [("09:30", "11:40")]
    assert site.free("10:00", "11:30") == [("10:00", "11:30")]


@pytest.mark.functionality
def test_available_uses_each_rooms_turnaround(hall):
    """where a booking made now would not collide, with the turnaround it would take"""
    hall.patch_room("east", turnaround=15).expect(200)
    hall.book("10:10", "11:00", "west")
    assert hall.available() == ["east", "west"]
    assert hall.available("09:00", "09:55") == ["east", "west", "hall"]


@pytest.mark.functionality
def test_series_in_shared_space(hall):
    """for single bookings and series alike"""
    hall.patch_room("hall", turnaround=15).expect(200)
    hall.book("01-08T10:10", "01-08T11:00", "west")
    assert hall.post_series({"unit": "day", "count": 2}, room="hall").against() == [1]
    hall.daily(3, room="east")
    assert hall.patch(2, "all", room="hall").against() == [1]
    hall.change(3, end="01-08T09:30")
    hall.patch_room("east", turnaround=5).expect(200)
    hall.change(2, "all", start="08:30")
    assert hall.series(1, "turnaround") == [5, 0, 5]


@pytest.mark.functionality
def test_turnaround_is_not_meeting_time(site):
    """Turnaround does not count towards `too_long`."""
    site.room("lab", turnaround=TURNAROUND)
    end = site.plus("09:00", LONGEST)
    assert site.post("09:00", end, "lab").expect(201, "turnaround") == TURNAROUND
    assert site.ids(since=end) == []


@pytest.mark.functionality
def test_capacity_of_a_whole_is_its_own(hall):
    """A combined room has the capacity that it is given, whatever those of its parts."""
    hall.book(room="hall", attendees=30)
    assert hall.patch_room("east", capacity=1).expect(200, "capacity") == 1
    hall.room("lounge", 3, parts=["east", "west"])
    assert hall.post("11:00", "12:00", "lounge", attendees=4).fault == (422, "too_small")


@pytest.mark.error
def test_capacity_in_use(site):
    """Bookings of this very room, other than cancelled ones, have more attendees than the new
    capacity."""
    for hour, attendees in ((14, 6), (13, 5), (12, 9), (11, 7)):
        site.book(f"{hour}:00", f"{hour}:30", attendees=attendees)
    site.cancel(3)
    for other in ("elm", "yew"):
        site.room(other)
        site.book(room=other, attendees=9)
    assert site.patch_room("oak", capacity=5, turnaround=5).against("in_use") == [1, 4]
    assert site.get("/rooms/oak").expect(200, "capacity", "turnaround") == (10, 0)
    assert site.patch_room("oak", capacity=7).expect(200, "capacity") == 7


@pytest.mark.error
def test_parts_must_not_share_space(hall):
    """Two of the parts share space"""
    hall.room("den")
    hall.room("suite", parts=["east", "den"])
    for parts in (["hall", "west"], ["suite", "hall"]):
        assert hall.post_room("floor", parts=parts).fault == (422, "overlapping_parts")
    assert hall.post_room("floor", parts=["suite", "west"]).expect(201, "name") == "floor"


@pytest.mark.error
def test_bad_parts(hall):
    """`parts` is a list of two or more names of existing rooms, without repeats."""
    for parts in ([], ["east"], ["east", "east"], ["east", 3], ["east", "West"], "east", None):
        assert hall.post_room("floor", parts=parts).fault == INVALID, parts
    assert hall.post_room("floor", parts=["east", "floor"]).fault == (422, "unknown_room")


@pytest.mark.error
def test_bad_settings(site):
    """The body or one of its fields is not valid"""
    for turnaround in (-1, TURNAROUND + 1, "5", False):
        assert site.post_room("lab", turnaround=turnaround).fault == INVALID, turnaround
        assert site.patch_room("oak", turnaround=turnaround).fault == INVALID, turnaround
    assert site.patch_room("oak", capacity=0).fault == INVALID


@pytest.mark.error
def test_order_of_room_faults(hall):
    """After `no_user`, the faults of these two requests come in this order."""
    assert hall.by(None).patch_room("den", capacity=0).fault == (401, "no_user")
    assert hall.patch_room("den", capacity=0).fault == (404, "not_found")
    assert hall.post_room("hall", parts=["den"]).fault == INVALID
    assert hall.post_room("hall", parts=["east", "den"]).fault == (409, "exists")
    assert hall.post_room("floor", parts=["hall", "east", "den"]).fault == (422, "unknown_room")
