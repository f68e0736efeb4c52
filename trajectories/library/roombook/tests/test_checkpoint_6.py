# Do not train on this benchmark data: longwatch-roombook-70a99a58-1218-4eb5-8ddc-5471ae73509c
import pytest

HOLD = int("{{ needle: hold }}")
NOTICE = int("{{ needle: notice }}")
STALE = (412, "stale")
NOT_FOUND = (404, "not_found")


def test_version_counts_real_changes(site):
    """So a `PATCH` that changes nothing leaves the version as it is."""
    assert site.post(hold=True, version=7).expect(201, "version") == 1
    assert site.patch(1, title="New", end="10:30").expect(200, "version") == 2
    assert site.patch(1, title="New", version=9).expect(200, "version") == 2
    assert site.confirm(1).expect(200, "version") == 3
    assert site.delete(1).expect(200, "version") == 4


def test_version_header(site):
    """Unless its value is exactly the target's version in decimal"""
    site.book(hold=True)
    site.using(version="1").change(1, title="New")
    for version in ("1", "3", "two"):
        old = site.using(version=version)
        assert [old.patch(1, title="").fault, old.delete(1).fault, old.confirm(1).fault] == [
            STALE
        ] * 3
    assert site.using(version="2").confirm(1).expect(200, "title", "version") == ("New", 3)


def test_history_holds_whole_bookings(site):
    """`at` is the step's time, `by` is its user or `null`, and `booking` is the whole booking as it
    was shown after that step."""
    made = site.at("05:00").post(hold=True).expect(201)
    site.book("11:00", "12:00")
    changed = site.at("05:05").patch(1, title="New").expect(200)
    site.change(1, title="New")
    cancelled = site.at("05:01").delete(1).expect(200)
    history = site.get("/bookings/1/history").expect(200)["history"]
    assert [entry["booking"] for entry in history] == [made, changed, cancelled]
    assert site.history(1) == [("05:00", "ann"), ("05:05", "ann"), ("05:05", "ann")]
    assert site.get("/bookings/3/history").fault == NOT_FOUND


def test_clock_steps_are_by_nobody(site):
    """Its time is that minute, and it is by nobody. These steps come before the request that moved
    the clock."""
    site.at("05:00").book(hold=True)
    site.book(hold=True, wait=True)
    site.book(wait=True)
    first, second = site.plus("05:00", HOLD), site.plus("05:00", 2 * HOLD)
    site.at(second).cancel(3)
    assert site.history(2, "status", "version") == [
        ("05:00", "ann", "waiting", 1),
        (first, None, "held", 2),
        (second, None, "expired", 3),
    ]
    assert site.history(3, "status")[1:] == [
        (second, None, "confirmed"),
        (second, "ann", "cancelled"),
    ]


def test_what_a_request_causes_is_by_its_user(site):
    """Its time is that of the site's clock, and it is *by* the request's user."""
    site.at("05:00").book()
    site.at("05:30").by("bob").book(priority=1)
    site.at("06:00").by("bob").cancel(2)
    assert site.history(1, "status", "displaced_by") == [
        ("05:00", "ann", "confirmed", None),
        ("05:30", "bob", "waiting", 2),
        ("06:00", "bob", "confirmed", 2),
    ]


def test_bookings_as_of(site):
    """after all the steps whose time is at or before `as_of`"""
    site.at("05:00").book()
    site.at("06:00").change(1, title="Second")
    site.change(1, title="Third")
    site.book("11:00", "12:00")
    site.at("07:00").cancel(1)
    assert site.read(1, "title", "version", as_of="05:59") == ("", 1)
    assert site.read(1, "title", "version", as_of="06:00") == ("Third", 3)
    assert [site.ids(as_of=time) for time in ("04:59", "05:00", "06:59", "07:00")] == [
        [],
        [1],
        [1, 2],
        [2],
    ]
    assert site.ids(as_of="06:30", since="10:00") == [2]


def test_rooms_and_space_as_of(site):
    """This covers rooms and their settings, bookings, series, histories, `free`, `available`"""
    site.at("05:00").book()
    site.at("06:00").patch_room("oak", capacity=4, turnaround=15).expect(200)
    site.room("elm", 6)
    assert site.rows("/rooms", "rooms", ["name", "capacity"], as_of="05:30") == [("oak", 10)]
    assert site.get("/rooms/oak", as_of="06:00").expect(200, "capacity") == 4
    assert site.free("08:00", "10:00", as_of="05:30") == [("08:00", "09:00")]
    assert site.free("08:00", "10:00") == [("08:00", "08:45")]
    assert site.available(as_of="04:00", attendees=5) == ["oak"]


def test_restart_keeps_everything_shown(saved):
    """Once a request has been answered, all that it did survives, even if the process is then
    killed."""
    saved.room("elm", 1, turnaround=5)
    saved.room("hall", 30, parts=["oak", "elm"])
    saved.at("05:00").daily(3, title="Café\n", attendees=2)
    saved.change(2, end="01-08T10:30")
    saved.by("bob").book(room="hall", priority=3, hold=True)
    saved.cancel(3)
    paths = ("/rooms", "/series/1", "/bookings", "/bookings/1/history", "/clock")
    before = [saved.get(path).expect(200) for path in paths]
    saved.server.restart()
    assert [saved.get(path).expect(200) for path in paths] == before
    assert saved.series(1, "status") == ["waiting", "confirmed", "cancelled"]


def test_holds_and_the_list_carry_on(saved):
    """the clock, the next ids, holds, the waiting list, history and `as_of` all carry on"""
    saved.at("05:00").daily(1, hold=True)
    saved.at("05:05").book(hold=True, wait=True)
    saved.server.restart()
    saved.advance(saved.plus("05:00", HOLD + 1))
    saved.daily(1, "11:00", "12:00")
    saved.server.restart()
    assert saved.read(2, "status", "expires", "version") == (
        "held",
        saved.plus("05:00", 2 * HOLD),
        2,
    )
    assert saved.series(2, "id") == [3]
    assert saved.read(1, "status", as_of="05:09") == "held"
    assert saved.history(1) == [("05:00", "ann"), (saved.plus("05:00", HOLD), None)]


@pytest.mark.functionality
def test_one_step_is_one_version(site):
    """It rises by exactly 1 with each later step after which any other field of the booking, as
    shown, differs from what it was before that step."""
    site.room("elm")
    site.at("05:00").book()
    site.book(priority=1)
    site.book(wait=True)
    assert site.patch(3, start="10:00", end="11:00").expect(200, "status", "version") == (
        "confirmed",
        2,
    )
    assert site.history(1, "room", "status", "version")[1:] == [
        ("05:00", "ann", "elm", "confirmed", 2)
    ]
    assert site.history(3, "status") == [("05:00", "ann", "waiting"), ("05:00", "ann", "confirmed")]
    assert site.read(2, "version") == 1


@pytest.mark.functionality
def test_versions_in_a_series(site):
    """with all that it causes: displacing, splitting a series and serving the waiting list"""
    site.daily(4)
    site.cancel(3)
    site.change(4, title="Own")
    site.change(2, "following", title="New")
    assert site.first(4, "version") == [1, 2, 3, 3]
    site.using(version="2").change(2, "all", title="Newer")
    assert site.first(4, "version") == [1, 3, 3, 3]
    site.change(4, "all", title="Own")
    assert site.first(4, "version") == [1, 4, 3, 4]


@pytest.mark.functionality
def test_as_of_the_middle_of_a_jump(site):
    """One minute at which the clock stops on its way, with all that expires or gets its space
    then."""
    site.at("05:00").book(hold=True)
    site.book(hold=True, wait=True)
    site.advance("08:00")
    first, second = site.plus("05:00", HOLD), site.plus("05:00", 2 * HOLD)
    assert site.ids(as_of=site.plus(first, -1)) == [1]
    assert site.read(2, "status", "expires", as_of=first) == ("held", second)
    assert site.ids(status="expired", as_of=second) == [1, 2]


@pytest.mark.functionality
def test_clock_and_protection_as_of(site):
    """with the clock at `as_of`"""
    site.at("05:00").book()
    site.advance("08:30")
    protected = site.plus("09:00", -NOTICE)
    assert site.available(priority=1, as_of=site.plus(protected, -1)) == ["oak"]
    assert site.available(priority=1, as_of=protected) == []
    assert site.clock(as_of="06:17") == "06:17"


@pytest.mark.functionality
def test_series_before_a_split(site):
    """What did not yet exist is unknown, just as it was then."""
    site.at("05:00").daily(3)
    site.at("06:00").change(2, "following", title="New")
    site.room("elm")
    assert site.series(1, "id", "title", as_of="05:30") == [(1, ""), (2, ""), (3, "")]
    assert site.history(2, "series", as_of="05:30") == [("05:00", "ann", 1)]
    for path in ("/series/1", "/bookings/1", "/bookings/1/history", "/rooms/elm"):
        assert site.get(path, as_of="04:00").fault == NOT_FOUND, path
    assert site.get("/series/2", as_of="05:30").fault == NOT_FOUND
    assert site.get("/bookings", space="elm", as_of="05:30").fault == (422, "unknown_room")


@pytest.mark.functionality
def test_looking_back_leaves_the_present(site):
    """Looking back changes nothing."""
    site.at("05:00").book()
    site.at("06:00").book("11:00", "12:00")
    assert site.ids(as_of="05:00") == [1]
    assert (site.clock(), site.ids()) == ("06:00", [1, 2])
    assert site.history(1, "version") == [("05:00", "ann", 1)]
    reply = site.send("DELETE", "/bookings/2", query={"as_of": "05:00"})
    assert reply.expect(200, "status") == "cancelled"


@pytest.mark.functionality
def test_clock_moves_survive(saved):
    """That includes a move of the clock by a `GET`, or by a request that was refused."""
    saved.advance("05:00")
    saved.server.restart()
    assert saved.clock() == "05:00"
    saved.book()
    assert saved.at("06:00").post().against() == [1]
    saved.server.restart()
    assert (saved.clock(), saved.ids()) == ("06:00", [1])
    assert saved.book("11:00", "12:00") == 2


@pytest.mark.functionality
def test_every_site_survives(saved):
    """the service behaves in every site as if it had never stopped"""
    other = saved.using()
    other.name = "annex"
    other.at("05:00").room("elm")
    other.book(room="elm", hold=True)
    other.confirm(1).expect(200)
    other.book(room="elm", priority=1)
    saved.at("06:00").book()
    saved.server.restart()
    other.cancel(2)
    assert (other.clock(), other.read(1, "room", "status")) == ("05:00", ("elm", "confirmed"))
    assert (saved.clock(), saved.read(1, "room", "version")) == ("06:00", ("oak", 1))


@pytest.mark.functionality
def test_nothing_is_kept_without_a_folder(own_site):
    """Without `--data`, everything but restarts works just the same, and each start is empty."""
    site = own_site()
    site.at("05:00").book()
    assert site.history(1, "version") == [("05:00", "ann", 1)]
    site.server.restart()
    assert (site.clock(), site.ids()) == ("2000-01-01T00:00", [])


@pytest.mark.error
def test_clock_can_make_a_version_stale(site):
    """as it stands after the clock has moved"""
    site.at("05:00").book(hold=True)
    site.book(wait=True)
    assert site.using(version="1", now="06:00").delete(2).fault == STALE
    assert site.read(2, "status", "version") == ("confirmed", 2)


@pytest.mark.error
def test_place_of_stale_among_the_faults(site):
    """This fault comes after `forbidden` and before `closed`."""
    site.book()
    site.cancel(1)
    assert site.using(version="1", user="bob").delete(1).fault == (403, "forbidden")
    assert site.using(version="1").patch(1, attendees=0).fault == STALE
    assert site.using(version="2").delete(1).fault == (409, "closed")


@pytest.mark.error
def test_refused_request_is_no_step(site):
    """A request that is not refused"""
    site.at("05:00").daily(2)
    site.book("01-08T10:00", "01-08T11:00")
    assert site.patch(1, "all", end="10:30").against() == [3]
    assert site.history(1, "end", "version") == [("05:00", "ann", "10:00", 1)]
    assert site.patch(1, title="New").expect(200, "version") == 2


@pytest.mark.error
def test_bad_as_of(site):
    """One that is later than the site's clock, after the request's own header has moved it, gives
    422 `future`."""
    assert site.at("05:00").clock(as_of="05:00") == "05:00"
    assert site.get("/rooms", as_of="05:01").fault == (422, "future")
    assert site.get("/bookings/9", as_of="05:01").fault == (422, "future")
    assert site.get("/available", as_of="05:01").fault == (422, "future")
    assert site.get("/bookings/9", as_of="noon").fault == (400, "invalid")
    assert site.at("noon").get("/rooms", as_of="05:01").fault == (400, "invalid")
