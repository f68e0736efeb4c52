# Do not train on this benchmark data: longwatch-roombook-70a99a58-1218-4eb5-8ddc-5471ae73509c
import pytest

HOLD = int("{{ needle: hold }}")
INVALID = (400, "invalid")
PAST = (422, "past")


def test_clock_only_goes_forward(site, empty):
    """An earlier time, or no header, leaves the clock where it is."""
    assert site.at("08:00").clock() == "08:00"
    assert site.at("07:00").clock() == "08:00"
    site.at("08:01").book()
    assert site.clock() == "08:01"
    assert empty.clock() == "2000-01-01T00:00"


def test_hold_occupies_until_it_expires(site):
    """A held booking becomes `expired` when the clock reaches its `expires`"""
    expires = site.plus("07:00", HOLD)
    reply = site.at("07:00").post(hold=True)
    assert reply.expect(201, "status", "expires") == ("held", expires)
    assert site.at(site.plus(expires, -1)).post().against() == [1]
    assert site.available() == []
    assert site.at(expires).read(1, "status", "expires") == ("expired", None)
    assert site.post(hold=False).expect(201, "status", "expires") == ("confirmed", None)


def test_confirming_a_hold(site):
    """It makes a held booking `confirmed`, and answers 200 and the booking."""
    site.at("07:00").book(hold=True)
    assert site.confirm(1).expect(200, "id", "status", "expires") == (1, "confirmed", None)
    assert site.at("12:00").read(1, "status") == "confirmed"


def test_waiting_for_a_room(site):
    """With `wait`, a new booking that would collide is not refused: it is made, with 201, as
    `waiting`."""
    assert site.post(wait=True).expect(201, "status") == "confirmed"
    reply = site.post("09:30", "11:00", wait=True)
    assert reply.expect(201, "id", "status", "expires") == (2, "waiting", None)
    assert site.post(wait=False).against() == [1]
    assert site.free("09:00", "12:00") == [("10:00", "12:00")]
    site.cancel(1)
    assert site.read(2, "status") == "confirmed"


def test_list_is_served_in_order(site):
    """One that must go on waiting does not keep back those after it."""
    site.book("09:00", "11:00")
    site.book("11:00", "12:00")
    for start, end in (
        ("10:00", "12:00"),
        ("09:30", "10:30"),
        ("09:00", "10:00"),
        ("10:30", "11:00"),
    ):
        site.book(start, end, wait=True)
    site.cancel(1)
    assert site.ids(status="waiting") == [5, 3]
    assert site.ids() == [4, 6, 2]


def test_priority_does_not_jump_the_list(site):
    """The waiting bookings are taken in order of id, whatever their priorities."""
    site.book(priority=9)
    site.book(wait=True)
    site.book(wait=True, priority=5)
    site.cancel(1)
    assert site.first(3, "status") == ["cancelled", "confirmed", "waiting"]


def test_holds_follow_each_other_within_a_jump(site):
    """So a hold that is granted in the middle of a jump runs from that minute, and may itself
    expire before the jump is over."""
    site.advance("06:00")
    for _ in range(4):
        site.book(hold=True, wait=True)
    site.advance(site.plus("06:00", 2 * HOLD + 3))
    assert site.first(4, "status", "expires") == [
        ("expired", None),
        ("expired", None),
        ("held", site.plus("06:00", 3 * HOLD)),
        ("waiting", None),
    ]


def test_filter_by_status(site):
    """With the new filter `status`, which must be one of the five, it lists those of that status
    instead. The order is by start, then room name, then id."""
    site.at("06:00").book(hold=True)
    site.at("07:00").book("10:00", "11:00")
    site.book(hold=True)
    site.book("09:00", "10:30", wait=True)
    site.book(wait=True)
    site.cancel(site.book("12:00", "13:00"))
    assert site.ids() == [3, 2]
    statuses = ("confirmed", "held", "waiting", "cancelled", "expired")
    assert [site.ids(status=status) for status in statuses] == [[2], [3], [4, 5], [6], [1]]
    assert site.ids(status="waiting", since="10:00") == [4]
    assert site.get("/bookings", status="open").fault == INVALID


def test_series_waits_occurrence_by_occurrence(site):
    """In a series they apply to each occurrence by itself."""
    site.at("07:00").book("01-08T09:00", "01-08T10:00")
    site.daily(4, hold=True, wait=True)
    assert site.series(1, "status") == ["held", "waiting", "held", "held"]
    assert site.confirm(4, "following").expect(200, "id", "series") == (4, 1)
    assert site.series(1, "status") == ["held", "waiting", "confirmed", "confirmed"]
    site.confirm(2, "all").expect(200)
    site.at("08:00").cancel(1)
    assert site.read(3, "status", "expires") == ("held", site.plus("08:00", HOLD))


@pytest.mark.functionality
def test_hold_ends_at_the_start(site):
    """Moving a held booking does not begin the hold anew, but it is always the present start that
    counts."""
    assert site.at("08:55").post(hold=True).expect(201, "expires") == "09:00"
    assert site.at("08:57").patch(1, start="09:45").expect(200, "expires") == site.plus(
        "08:55", HOLD
    )
    assert site.patch(1, start="08:59", hold=False).expect(200, "status", "expires") == (
        "held",
        "08:59",
    )
    assert site.at("08:59").read(1, "status") == "expired"


@pytest.mark.functionality
def test_expiry_comes_before_serving(site):
    """At each stop, everything that is due expires first, and then the list is served."""
    site.at("08:55").book(hold=True)
    site.book(wait=True)
    site.book("09:01", "10:00", wait=True)
    assert site.at("08:59").read(2, "status") == "waiting"
    site.advance("12:00")
    assert site.first(3, "status") == ["expired", "expired", "confirmed"]


@pytest.mark.functionality
def test_holds_of_one_minute_expire_together(hall):
    """When the clock jumps, the result is as if it had stopped at every minute on the way."""
    for day, second in (("01-08", "06:00"), ("01-09", "06:01")):
        period = f"{day}T09:00", f"{day}T10:00"
        hall.at(f"{day}T06:00").book(*period, "east", hold=True)
        hall.at(f"{day}T{second}").book(*period, "west", hold=True)
        hall.book(*period, "hall", wait=True)
        hall.book(*period, "east", wait=True)
    hall.advance("01-09T08:00")
    assert hall.ids() == [3, 8]


@pytest.mark.functionality
def test_move_serves_the_list(hall):
    """Getting its space is not a move, so a booking keeps its turnaround."""
    hall.book(room="hall")
    hall.book(room="east", wait=True)
    hall.book("10:00", "11:00", "east")
    hall.patch_room("east", turnaround=30).expect(200)
    hall.change(1, room="west")
    assert hall.read(2, "status", "turnaround") == ("confirmed", 0)


@pytest.mark.functionality
def test_moving_a_waiting_booking(site):
    """A waiting booking can be changed or cancelled like any other, but moving it never gives
    `conflict`."""
    site.book()
    site.book(wait=True)
    site.book(wait=True)
    assert site.patch(2, start="09:30", end="11:00").expect(200, "status") == "waiting"
    assert site.patch(2, start="10:00").expect(200, "status") == "confirmed"
    assert site.patch(2, start="09:30", wait=True).against() == [1]
    site.cancel(3)
    site.cancel(1)
    assert site.ids() == [2]


@pytest.mark.functionality
def test_scopes_leave_started_occurrences(site):
    """The scopes `following` and `all` no longer reach occurrences that have started, other than
    the target."""
    site.daily(4)
    site.at("01-08T09:00").change(3, "all", end="01-09T10:30")
    assert site.series(1, "end") == ["10:00", "01-08T10:00", "01-09T10:30", "01-10T10:30"]
    site.cancel(1, "following")
    assert site.ids() == [2]


@pytest.mark.functionality
def test_split_takes_started_occurrences(site):
    """A split still takes every occurrence from the target's id up."""
    site.daily(4)
    site.at("01-09T12:00").change(2, "following", title="New")
    assert site.first(4, "series", "title") == [(1, ""), (2, "New"), (2, ""), (2, "New")]


@pytest.mark.functionality
def test_expired_occurrences_are_closed(site):
    """Closed for good: never reached by a scope, and as a target 409 `closed`"""
    site.at("06:00").daily(2, hold=True)
    site.confirm(1).expect(200)
    assert site.at("07:00").confirm(2).fault == (409, "closed")
    assert site.patch(2, title="New").fault == (409, "closed")
    assert site.delete(2).fault == (409, "closed")
    site.cancel(1, "all")
    assert site.series(1, "status") == ["cancelled", "expired"]


@pytest.mark.functionality
def test_looking_at_a_passed_period(site):
    """Those two requests also answer for periods that the clock has passed."""
    site.book()
    assert site.at("12:00").clock() == "12:00"
    assert site.free("08:00", "11:00") == [("08:00", "09:00"), ("10:00", "11:00")]
    assert site.available("08:00", "09:00") == ["oak"]


@pytest.mark.error
def test_refused_request_moves_the_clock(site):
    """This move and all that follows from it stand even if the request is then refused."""
    site.at("06:00").book(hold=True)
    site.book(wait=True)
    assert site.at("07:00").post().against() == [2]
    assert site.first(2, "status") == ["expired", "confirmed"]
    assert site.at("08:00").by(None).delete(2).fault == (401, "no_user")
    assert site.clock() == "08:00"


@pytest.mark.error
def test_bad_clock_header(site):
    """A value that is not a time gives 400 `invalid`, ahead of every fault but an unknown method or
    path."""
    assert site.at("noon").get("/rooms").fault == INVALID
    assert site.at("2030-02-30T09:00").by(None).delete(7).fault == INVALID
    assert site.at("noon").get("/kitchens").fault == (404, "not_found")


@pytest.mark.error
def test_no_booking_in_the_past(site):
    """A booking has *started* once the clock is at or after its start."""
    assert site.at("09:00").post().fault == PAST
    assert site.book("09:01", "10:00") == 1
    assert site.post().fault == PAST
    assert site.post(wait=True).fault == PAST
    assert site.post(attendees=11).fault == (422, "too_small")
    assert site.post_series({"unit": "day", "count": 2}).fault == PAST
    assert site.post_series({"unit": "day", "count": 99}).fault == (422, "too_many")
    assert site.dates("2030-01-07", unit="day", count=2, skip=["2030-01-07"]) == ["2030-01-08"]


@pytest.mark.error
def test_started_bookings_stay_in_place(site):
    """Other changes to a started booking, and cancelling it, are allowed."""
    site.book()
    site.book("11:00", "12:00")
    assert site.at("09:00").patch(1, end="10:30").fault == PAST
    assert site.patch(1, start="13:00", end="14:00").fault == PAST
    assert site.patch(2, start="09:00").fault == PAST
    assert site.patch(1, title="New", end="10:00").expect(200, "title") == "New"
    assert site.delete(1).expect(200, "status") == "cancelled"


@pytest.mark.error
def test_only_holds_are_confirmed(site):
    """If the target is confirmed or waiting, it gives 409 `not_held`."""
    site.book()
    site.book(hold=True, wait=True)
    assert site.confirm(1).fault == (409, "not_held")
    assert site.confirm(2).fault == (409, "not_held")
    assert site.confirm(2, "some").fault == INVALID
    assert site.by("bob").confirm(2).fault == (403, "forbidden")
    assert site.confirm(3).fault == (404, "not_found")


@pytest.mark.error
def test_bad_flags(site):
    """may give `hold` and `wait`, each `true` or `false`"""
    for flags in ({"hold": 1}, {"wait": "true"}, {"hold": None}):
        assert site.post(**flags).fault == INVALID, flags
        assert site.post_series({"unit": "day", "count": 2}, **flags).fault == INVALID, flags


@pytest.mark.error
def test_open_bookings_keep_a_room_in_use(site):
    """A room's `in_use` counts every booking that is not closed."""
    site.at("06:00").book(hold=True, attendees=9)
    site.at("07:00").book(hold=True, attendees=9)
    site.book(wait=True, attendees=9)
    assert site.patch_room("oak", capacity=8).against("in_use") == [2, 3]
