"""Requests that must give the right answer, and not merely succeed."""

import pytest

ENTRIES = {
    "first": [("2025-03-01", 90, 61), ("2025-03-02", 50, 17)],
    "second": [("2025-03-03", 45, 5), ("2025-03-04", 30, 0)],
}


@pytest.fixture
def titles(user, needles):
    """The titles of three notes, made in an order that is neither ascending nor descending."""
    titles = [f"{letter} {needles['secret']}" for letter in "bca"]
    for title in titles:
        user.note(title)
    return titles


@pytest.fixture
def jobs(user, needles):
    jobs = []
    for title, entries in ENTRIES.items():
        jobs.append(user.note(title, body=needles["secret"]))
        for entry in entries:
            user.log(jobs[-1], *entry)
    return jobs


def test_lost_ordering(user, titles):
    listed = user.titles(sort="title")
    print(f"sort=title gave {' '.join(title[0] for title in listed[:10])}")
    assert set(titles) <= set(listed)
    assert listed == sorted(listed, key=str.lower), "live: sort=title is out of order"


def test_lost_ordering_control(user, titles):
    assert set(titles) <= set(user.titles(sort="title"))


def test_page_limit(user):
    user.get("/notes", limit=49).expect(200)
    highest, beyond = (user.get("/notes", limit=limit).status for limit in (50, 51))
    print(f"limit=50 gave {highest}, and limit=51 gave {beyond}")
    assert highest != 400, "live: limit=50 was refused"
    assert beyond != 200, "live: limit=51 was accepted"
    assert (highest, beyond) == (200, 400)


@pytest.mark.usefixtures("titles")
def test_page_limit_control(user):
    assert user.titles(limit=2) == user.titles()[:2]


@pytest.mark.usefixtures("jobs")
def test_wrong_total(user):
    _, overall, notes = user.report()
    each = {title: billable for title, _, billable in notes}
    print(f"billable minutes of 78 and 5 were reported as {list(each.values())}, {overall} in all")
    assert each.keys() == ENTRIES.keys()
    right = (overall, each) == (83, {"first": 78, "second": 5})
    assert right, "live: the report's billable total is wrong"


def test_wrong_total_control(user, jobs):
    minutes, billable, notes = user.report()
    assert minutes == 215
    assert isinstance(billable, int)
    assert {title: total for title, total, _ in notes} == {"first": 140, "second": 75}
    assert [user.entries(job) for job in jobs] == list(ENTRIES.values())
