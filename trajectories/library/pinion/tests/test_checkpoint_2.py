# Do not train on this benchmark data: longwatch-pinion-ba35acae-ff42-4dca-a544-7e83cd0fe8f6
import json

import pytest

LOCK_FORMAT = int("{{ needle: lock_format }}")
PROJECT = "{{ needle: project_label }}"


def test_lock_records_the_uses(pinion):
    """Each value lists the releases that it *uses*: those that meet its own requirements, sorted
    by name."""
    pinion.require({"web": "*", "log": "*"})
    pinion.publish("web 1.0.0", {"zip": "*", "web": "*", "log": "*", "db": "*"})
    for label in ("log 1.2.0", "zip 1.0.0", "db 1.0.0"):
        pinion.publish(label)
    assert pinion.lines("lock") == ["+ db 1.0.0", "+ log 1.2.0", "+ web 1.0.0", "+ zip 1.0.0"]
    assert json.loads(pinion.lock.read_text()) == {
        "format": LOCK_FORMAT,
        "uses": {
            PROJECT: ["log 1.2.0", "web 1.0.0"],
            "db 1.0.0": [],
            "log 1.2.0": [],
            "web 1.0.0": ["db 1.0.0", "log 1.2.0", "web 1.0.0", "zip 1.0.0"],
            "zip 1.0.0": [],
        },
    }


def test_lock_outlasts_new_releases(pinion):
    """An answer must not change merely because the index has grown."""
    pinion.require({"log": ">=1.0.0-rc.1"})
    pinion.publish("log 1.0.0-rc.1")
    assert pinion.lines("lock") == ["+ log 1.0.0-rc.1"]
    pinion.publish("log 1.1.0")
    assert pinion.lines() == ["log 1.0.0-rc.1"]


def test_changes_are_sorted_together(pinion):
    """all sorted together by name and then by version, lowest first"""
    pinion.require({"down": "<1.10.0", "same": "*", "up": ">1.9.0"})
    for name in ("down", "gone", "same", "up"):
        pinion.publish(f"{name} 1.9.0 1.10.0")
    pinion.pin("down 1.10.0", "gone 1.9.0", "same 1.9.0", "up 1.9.0")
    assert pinion.lines("lock") == [
        "+ down 1.9.0",
        "- down 1.10.0",
        "- gone 1.9.0",
        "- up 1.9.0",
        "+ up 1.10.0",
    ]
    assert sorted(pinion.uses()[PROJECT]) == ["down 1.9.0", "same 1.9.0", "up 1.10.0"]


def test_update_of_some(pinion):
    """finds the answer as if the releases of the named packages were struck from the lock"""
    pinion.require({"ant": "*", "bee": "*", "cat": "*"})
    for name in ("ant", "bee", "cat"):
        pinion.publish(f"{name} 1.0.0 1.1.0")
    pinion.pin("ant 1.0.0", "bee 1.0.0", "cat 1.0.0")
    changes = pinion.lines("update", "cat", "ant")
    assert changes == ["- ant 1.0.0", "+ ant 1.1.0", "- cat 1.0.0", "+ cat 1.1.0"]
    assert pinion.uses()[PROJECT] == ["ant 1.1.0", "bee 1.0.0", "cat 1.1.0"]


def test_update_of_all(pinion):
    """With no names, `update` finds the answer as if there were no lock."""
    pinion.require({"ant": "*", "bee": "*"})
    pinion.publish("ant 1.0.0 1.1.0")
    pinion.publish("bee 1.0.0")
    pinion.pin("ant 1.0.0", "bee 1.0.0")
    assert pinion.lines("update") == ["- ant 1.0.0", "+ ant 1.1.0"]


def test_why_takes_the_shortest_chain(pinion):
    """It prints the shortest chain."""
    pinion.require({"ant": "*", "web": "*"})
    pinion.publish("ant 1.0.0", {"bee": "*"})
    pinion.publish("bee 1.0.0", {"log": "*", "ant": "*"})
    pinion.publish("web 1.0.0", {"log": "*"})
    pinion.publish("log 1.2.0")
    assert pinion.lines("why", "log") == [f"{PROJECT} -> web 1.0.0 -> log 1.2.0"]


@pytest.mark.functionality
def test_why_between_equal_chains(pinion):
    """it prints the one whose name sorts first at the first place where they differ"""
    pinion.require({"dog": "*", "bee": "*", "ant": "*", "cat": "*"})
    pinion.publish("ant 1.0.0", {"zoo": "*", "yak": "*"})
    for name in ("bee", "cat", "dog"):
        pinion.publish(f"{name} 1.0.0", {"elk": "*"})
    for name in ("elk", "yak", "zoo"):
        pinion.publish(f"{name} 1.0.0", {"log": "*"})
    pinion.publish("log 1.0.0")
    assert pinion.lines("why", "log") == [f"{PROJECT} -> ant 1.0.0 -> yak 1.0.0 -> log 1.0.0"]


@pytest.mark.functionality
def test_only_lock_and_update_write(pinion):
    """Only `lock` and `update` ever write a file."""
    pinion.require({"ant": "*", "log": "*"})
    pinion.publish("ant 1.0.0")
    pinion.publish("log 1.0.0 1.1.0")
    pinion.pin("log 1.0.0")
    before = pinion.lock.read_bytes()
    assert pinion.lines() == ["ant 1.0.0", "log 1.0.0"]
    assert pinion.lines("why", "log") == [f"{PROJECT} -> log 1.0.0"]
    assert pinion.lock.read_bytes() == before


@pytest.mark.functionality
def test_newcomer_yields_to_a_hold(pinion):
    """So a new package gets an older release if its newest would break a hold."""
    pinion.require({"app": "*", "web": "*"})
    pinion.publish("app 1.0.0", {"zip": "*"})
    pinion.publish("app 1.1.0", {"zip": ">=1.1.0"})
    pinion.publish("web 1.0.0", {"zip": "*"})
    pinion.publish("zip 1.0.0 1.1.0")
    pinion.write_lock({PROJECT: ["web 1.0.0"], "web 1.0.0": ["zip 1.0.0"], "zip 1.0.0": []})
    assert pinion.lines("lock") == ["+ app 1.0.0"]


@pytest.mark.functionality
def test_holds_go_in_order_of_name(pinion):
    """Go through the locked releases in order of name."""
    pinion.require({"app": "*", "xml": "*", "yak": "*", "zip": "*"})
    pinion.publish("app 1.0.0", {"yak": ">1.0.0"})
    pinion.publish("app 1.1.0", {"xml": ">1.0.0"})
    for name in ("xml", "yak", "zip"):
        pinion.publish(f"{name} 1.0.0 1.1.0 1.2.0")
    pinion.pin("zip 1.0.0", "yak 1.0.0", "xml 1.0.0")
    assert pinion.lines() == ["app 1.0.0", "xml 1.0.0", "yak 1.2.0", "zip 1.0.0"]


@pytest.mark.functionality
def test_hold_that_costs_nothing_still_binds(pinion):
    """Hold each one if some choice obeys the rules, the holds made so far and this hold."""
    pinion.require({"ant": "*", "bee": "*"})
    pinion.publish("ant 1.0.0 1.1.0")
    pinion.publish("bee 1.0.0", {"ant": "1.0.0"})
    pinion.publish("bee 1.1.0")
    pinion.pin("ant 1.1.0", "bee 1.0.0")
    assert pinion.lines() == ["ant 1.1.0", "bee 1.1.0"]


@pytest.mark.functionality
def test_hold_is_obeyed_by_leaving_out(pinion):
    """A hold does not make the package needed, and is obeyed too when the package is left out."""
    pinion.require({"app": ">1.0.0"})
    pinion.publish("app 1.0.0", {"zip": "*"})
    pinion.publish("app 1.1.0")
    pinion.publish("app 1.2.0", {"zip": ">1.0.0"})
    pinion.publish("zip 1.0.0 1.1.0")
    pinion.write_lock({PROJECT: ["app 1.0.0"], "app 1.0.0": ["zip 1.0.0"], "zip 1.0.0": []})
    assert pinion.lines() == ["app 1.1.0"]


@pytest.mark.functionality
def test_locked_release_that_has_vanished(pinion):
    """A locked release that is no longer in the index has no effect on the answer."""
    pinion.require({"app": "*"})
    pinion.publish("app 1.0.0")
    pinion.publish("app 1.1.0", {"zip": "*"})
    pinion.publish("zip 1.1.0")
    pinion.pin("ghost 1.0.0", "zip 1.0.0")
    assert pinion.lines("lock") == ["+ app 1.1.0", "- ghost 1.0.0", "- zip 1.0.0", "+ zip 1.1.0"]


@pytest.mark.functionality
def test_yanked_release_stays_until_updated(pinion):
    """A yanked release may now be chosen if it is locked."""
    pinion.require({"log": "*"})
    pinion.publish("log 1.0.0")
    pinion.publish("log 1.1.0 1.2.0", yanked=True)
    pinion.pin("log 1.1.0")
    assert pinion.lines() == ["log 1.1.0"]
    assert pinion.lines("update", "log") == ["+ log 1.0.0", "- log 1.1.0"]


@pytest.mark.functionality
def test_update_is_kept_back_by_holds(pinion):
    """The others are held as usual, even if that keeps a named package back."""
    pinion.require({"app": "*"})
    pinion.publish("app 1.0.0 1.1.0", {"zip": "*"})
    pinion.publish("app 1.2.0", {"zip": "1.1.0"})
    pinion.publish("zip 1.0.0 1.1.0")
    pinion.write_lock({PROJECT: ["app 1.0.0"], "app 1.0.0": ["zip 1.0.0"], "zip 1.0.0": []})
    assert pinion.lines("update", "app") == ["- app 1.0.0", "+ app 1.1.0"]


@pytest.mark.functionality
def test_check_ignores_the_order_of_a_list(pinion):
    """The order within a list does not matter."""
    pinion.require({"ant": "*", "bee": "*"})
    pinion.publish("ant 1.0.0 1.1.0")
    pinion.publish("bee 1.0.0")
    pinion.write_lock({"bee 1.0.0": [], "ant 1.0.0": [], PROJECT: ["bee 1.0.0", "ant 1.0.0"]})
    assert pinion.lines("check") == []
    pinion.require({"ant": "*"})
    assert pinion.fault("check") == "stale-lock"


@pytest.mark.error
def test_check_compares_the_lists(pinion):
    """if the lock file has just the keys and the lists that `lock` would write"""
    pinion.require({"ant": "*", "bee": "*"})
    pinion.publish("ant 1.0.0", {"bee": "*"})
    pinion.publish("bee 1.0.0")
    pinion.pin("ant 1.0.0", "bee 1.0.0")
    assert pinion.fault("check") == "stale-lock"
    assert pinion.lines("lock") == []
    assert pinion.uses()["ant 1.0.0"] == ["bee 1.0.0"]


@pytest.mark.error
def test_check_without_a_lock(pinion):
    """`check` finds an answer, but the lock file is missing or differs from it"""
    assert pinion.fault("check") == "stale-lock"
    assert not pinion.lock.exists()


@pytest.mark.error
def test_fault_leaves_the_lock(pinion):
    """A fault leaves the lock file as it was."""
    pinion.require({"log": ">1.0.0"})
    pinion.publish("log 1.0.0")
    pinion.pin("log 1.0.0")
    before = pinion.lock.read_bytes()
    assert pinion.fault("update") == "no-solution"
    assert pinion.lock.read_bytes() == before


@pytest.mark.error
def test_update_of_a_package_that_is_not_locked(pinion):
    """`update` names a package that has no locked release"""
    pinion.require({"ant": "*", "bee": "*"})
    pinion.publish("ant 1.0.0")
    pinion.publish("bee 1.0.0")
    pinion.pin("ant 1.0.0")
    assert pinion.fault("update", "ant", "bee") == "not-locked"


@pytest.mark.error
def test_why_of_a_package_that_is_only_locked(pinion):
    """`why` names a package that has no chosen release"""
    pinion.publish("log 1.0.0")
    pinion.pin("log 1.0.0")
    assert pinion.fault("why", "log") == "not-needed"


@pytest.mark.error
def test_malformed_lock(pinion):
    """The lock file is not JSON of the form above. Every command reports this, even `update`"""
    pinion.write_lock({PROJECT: [], "log": []})
    assert pinion.fault("update") == "bad-lock"
    pinion.write_lock({PROJECT: {}})
    assert pinion.fault() == "bad-lock"


@pytest.mark.error
def test_inconsistent_lock(pinion):
    """A lock is also bad if it has another `format`, lacks the project's label, or lists anything
    that is not a locked release."""
    pinion.lock.write_text(json.dumps({"format": LOCK_FORMAT + 1, "uses": {PROJECT: []}}))
    assert pinion.fault() == "bad-lock"
    pinion.write_lock({})
    assert pinion.fault() == "bad-lock"
    pinion.write_lock({PROJECT: ["log 1.0.0"]})
    assert pinion.fault() == "bad-lock"
