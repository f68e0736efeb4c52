# Do not train on this benchmark data: longwatch-roombook-70a99a58-1218-4eb5-8ddc-5471ae73509c
import pytest

HOLD = int("{{ needle: hold }}")
NOTICE = int("{{ needle: notice }}")
FATE = ("room", "status", "displaced_by")


def test_priority_wins_a_room(site):
    """If all of them yield to its priority, it gets its space and they are *displaced*."""
    site.by("bob").book("09:00", "09:30")
    site.book("09:30", "10:00", priority=1)
    assert site.post(priority=2, displaced_by=1).expect(201, *FATE) == ("oak", "confirmed", None)
    assert site.first(2, *FATE) == [("oak", "waiting", 3)] * 2
    assert site.ids() == [3]


def test_priority_goes_first_on_the_list(site):
    """waiting bookings are now taken highest priority first, and among equals lowest id first"""
    site.book(priority=9)
    for priority in (0, 5, 5):
        site.book(wait=True, priority=priority)
    site.cancel(1)
    assert site.ids() == [3]
    site.change(2, priority=5)
    site.cancel(3)
    assert site.ids() == [2]


def test_displaced_goes_to_the_best_fit(site):
    """If there is such a room, it goes to the first on that list, and takes that room's effective
    turnaround."""
    for name, capacity in (("ash", 20), ("yew", 5), ("fir", 5), ("den", 4), ("elm", 5)):
        site.room(name, capacity, turnaround=capacity)
    site.book(attendees=5)
    site.book("10:04", "11:00", "elm")
    site.book(priority=1)
    assert site.read(1, *FATE, "start", "end", "turnaround") == (
        "fir",
        "confirmed",
        3,
        "09:00",
        "10:00",
        5,
    )


def test_protection_begins_on_the_minute(site):
    """A confirmed booking is *protected* once the site's clock is at or after the time"""
    site.book()
    site.at(site.plus("09:00", -NOTICE - 1)).book(priority=1)
    assert site.at(site.plus("09:00", -NOTICE)).post(priority=9).against() == [2]
    assert site.at("09:10").post("09:30", "10:30", priority=9).against() == [2]


def test_holds_are_not_protected(site):
    """A held booking is never protected."""
    site.at("08:55").book(hold=True, priority=1)
    assert site.post(priority=1).against() == [1]
    site.book(priority=2)
    assert site.read(1, *FATE, "expires") == ("oak", "waiting", 2, None)


def test_move_displaces_with_its_new_priority(site):
    """and so with the priorities that the request sets"""
    site.room("elm")
    site.book(priority=3)
    site.book(room="elm")
    assert site.patch(2, room="oak").against() == [1]
    site.change(2, room="oak", priority=4)
    assert site.first(2, *FATE) == [("elm", "confirmed", 2), ("oak", "confirmed", None)]


def test_hold_and_wait_displace_too(site):
    """This is so with `hold` and with `wait` too."""
    site.at("05:00").book()
    assert site.post(priority=1, hold=True, wait=True).expect(201, "status") == "held"
    assert site.read(1, "status") == "waiting"
    site.advance("06:00")
    assert site.first(2, *FATE) == [("oak", "confirmed", 2), ("oak", "expired", None)]


def test_finding_space_with_a_priority(site):
    """They answer as if the bookings that now yield to that priority were not there."""
    site.book(priority=2)
    site.book("11:00", "12:00")
    assert site.free("09:00", "13:00") == [("10:00", "11:00"), ("12:00", "13:00")]
    assert site.free("09:00", "13:00", priority=2) == [("10:00", "13:00")]
    assert [site.available(priority=priority) for priority in (2, 3)] == [[], ["oak"]]
    assert site.available("11:00", "12:00") == []
    site.advance("08:30")
    assert site.free("09:00", "13:00", priority=9) == [("10:00", "13:00")]
    assert site.available(priority=9) == []


@pytest.mark.functionality
def test_displacing_through_space_and_turnaround(hall):
    """with shared space and turnaround"""
    hall.patch_room("east", turnaround=15).expect(200)
    hall.book("10:10", "11:00", "hall", attendees=4)
    hall.book(room="east", priority=1)
    assert hall.read(1, *FATE, "turnaround") == ("west", "confirmed", 2, 0)


@pytest.mark.functionality
def test_order_of_the_displaced(site):
    """Then they are taken one by one, highest priority first, and among equals lowest id first."""
    site.room("elm", 2, turnaround=60)
    site.room("ash", 3, turnaround=60)
    site.book("09:40", "10:00")
    site.book("09:00", "09:20")
    site.book("09:20", "09:40", priority=1)
    site.book(priority=2)
    assert site.first(3, "room", "status") == [
        ("ash", "confirmed"),
        ("oak", "waiting"),
        ("elm", "confirmed"),
    ]


@pytest.mark.functionality
def test_all_leave_before_any_looks(hall):
    """Once all the request's own bookings are in place, all the displaced leave their space."""
    hall.room("den")
    hall.room("nook")
    hall.room("suite", 30, parts=["den", "nook"])
    hall.room("bridge", 30, parts=["east", "den"])
    hall.patch_room("west", capacity=1).expect(200)
    hall.book(room="hall", attendees=5)
    hall.book(room="suite", attendees=2)
    hall.book(room="bridge", priority=1)
    assert hall.first(2, *FATE) == [("nook", "confirmed", 3), ("suite", "waiting", 3)]


@pytest.mark.functionality
def test_no_chain_of_displacements(site):
    """So it displaces nothing itself, whatever its priority."""
    site.room("elm")
    site.book(priority=5)
    site.book(room="elm")
    site.book(priority=6)
    site.cancel(2)
    assert site.first(2, *FATE) == [("oak", "waiting", 3), ("elm", "cancelled", None)]


@pytest.mark.functionality
def test_displaced_come_before_the_list(hall):
    """The list is served only after all the displaced have looked for a room."""
    hall.book("09:00", "11:00", "hall", priority=1)
    hall.book(room="west", wait=True, priority=1)
    hall.book("10:00", "11:00", "east", wait=True)
    hall.change(2, priority=9)
    hall.book(room="east", priority=2)
    assert hall.first(3, "room", "status") == [
        ("west", "confirmed"),
        ("west", "waiting"),
        ("east", "confirmed"),
    ]


@pytest.mark.functionality
def test_rehoused_hold_keeps_its_time(site):
    """It keeps its status, and a hold keeps its `expires`."""
    site.room("elm")
    site.at("05:00").book(hold=True)
    site.at("05:05").book(priority=1)
    assert site.read(1, *FATE, "expires") == ("elm", "held", 2, site.plus("05:00", HOLD))


@pytest.mark.functionality
def test_status_on_coming_back(site):
    """one that was confirmed is confirmed, even if it began as a hold. One that was held begins a
    new hold."""
    site.at("05:00").book("09:00", "09:30", hold=True)
    site.book("09:30", "10:00", hold=True)
    site.confirm(1).expect(200)
    site.book(priority=1)
    site.at("06:00").cancel(3)
    assert site.first(2, "status", "expires", "displaced_by") == [
        ("confirmed", None, 3),
        ("held", site.plus("06:00", HOLD), 3),
    ]


@pytest.mark.functionality
def test_displaced_waits_like_any_other(site):
    """If there is none, it becomes `waiting`, with the room and turnaround that it had. From then
    on it is like any other waiting booking."""
    site.book()
    site.patch_room("oak", turnaround=20).expect(200)
    site.book(priority=1)
    assert site.at("08:59").read(1, "status", "turnaround") == ("waiting", 0)
    assert site.at("09:00").read(1, "status") == "expired"


@pytest.mark.functionality
def test_nothing_else_displaces(site):
    """A change of priority without a move does not, nor does moving a waiting booking, nor does
    serving the list."""
    site.book("09:00", "09:30", priority=5)
    site.book("09:30", "10:00")
    assert site.post(priority=3, wait=True).expect(201, "status") == "waiting"
    site.change(3, priority=9)
    site.change(3, end="10:30")
    site.cancel(1)
    assert site.first(3, "status", "displaced_by") == [
        ("cancelled", None),
        ("confirmed", None),
        ("waiting", None),
    ]


@pytest.mark.functionality
def test_series_displaces_or_waits(site):
    """Otherwise, a new booking with `wait` is made as `waiting`, and displaces nothing."""
    site.daily(2, "09:00", "09:30")
    site.book("01-08T09:30", "01-08T10:00", priority=1)
    site.daily(3, priority=1, wait=True)
    assert site.series(2, "status") == ["confirmed", "waiting", "confirmed"]
    assert site.series(1, "status", "displaced_by") == [("waiting", 4), ("confirmed", None)]


@pytest.mark.functionality
def test_displaced_occurrence_gains_no_exception(site):
    """Either way it keeps its id, its series and its exceptions, and gains no exception."""
    site.room("elm")
    site.room("ash", 20)
    site.daily(2)
    site.change(1, title="Own")
    site.book(priority=1)
    assert site.series(1, "room", "exceptions") == [("elm", ["title"]), ("oak", [])]
    site.change(2, "all", room="ash")
    assert site.series(1, "room", "displaced_by") == [("ash", 3), ("ash", None)]


@pytest.mark.functionality
def test_who_displaced_it(site):
    """the id of the booking that last displaced it. If several bookings of one request take its
    space, it is the lowest of their ids."""
    site.room("elm")
    site.daily(2, priority=1)
    site.change(2, start="08:00", end="09:00")
    site.book("08:00", "10:00", "elm")
    site.change(2, "all", room="elm")
    assert site.read(3, *FATE) == ("oak", "confirmed", 1)
    site.book(priority=1)
    assert site.read(3, *FATE) == ("oak", "waiting", 4)


@pytest.mark.error
def test_conflict_names_those_that_stand(site):
    """`with` now lists only the bookings that do not yield."""
    site.book("09:00", "10:00")
    site.book("12:00", "13:00", priority=4)
    site.book("11:00", "12:00", priority=3)
    site.book("13:00", "14:00", priority=5)
    assert site.at("08:30").post("09:30", "13:30", priority=4).against() == [1, 2, 4]
    assert site.read(3, *FATE) == ("oak", "confirmed", None)


@pytest.mark.error
def test_refused_series_displaces_nothing(site):
    """Otherwise the whole request is refused with 409 `conflict`, and nothing is displaced."""
    site.room("elm")
    site.daily(2)
    site.change(2, priority=1)
    assert site.post_series({"unit": "day", "count": 2}, priority=1).against() == [2]
    site.daily(2, room="elm", priority=1)
    assert site.patch(3, "all", room="oak").against() == [2]
    assert site.series(1, *FATE) == [("oak", "confirmed", None)] * 2


@pytest.mark.error
def test_bad_priority_parameter(site):
    """Any other value gives 400 `invalid`."""
    for path in ("/rooms/oak/free", "/available"):
        for priority in ("10", "-1", "high"):
            assert site.get(path, "09:00", "10:00", priority=priority).fault == (400, "invalid")
    assert site.available(priority=0) == ["oak"]
