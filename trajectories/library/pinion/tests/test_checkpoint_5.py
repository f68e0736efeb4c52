# Do not train on this benchmark data: longwatch-pinion-ba35acae-ff42-4dca-a544-7e83cd0fe8f6
import pytest

PROJECT = "{{ needle: project_label }}"
TWO = {"win": [], "mac": []}


def test_two_majors_side_by_side(pinion):
    """Now at most one release of each series of a package is chosen"""
    pinion.require({"app": "*", "log": "^10.0.0"})
    pinion.publish("app 1.0.0", {"log": "^9.0.0"})
    pinion.publish("log 9.0.0 9.1.0 10.0.0")
    assert pinion.lines() == ["app 1.0.0", "log 9.1.0", "log 10.0.0"]


def test_no_step_back_to_share_a_major(pinion):
    """This amendment **reverses** the rule that at most one release of each package is chosen"""
    pinion.require({"app": "*", "log": "^1.0.0"})
    pinion.publish("app 1.0.0", {"log": "^1.0.0"})
    pinion.publish("app 2.0.0", {"log": "^2.0.0"})
    pinion.publish("log 1.0.0 2.0.0")
    assert pinion.lines() == ["app 2.0.0", "log 1.0.0", "log 2.0.0"]


def test_series_below_one(pinion):
    """The *series* of a version is its numbers up to and including the first that is not zero, or
    all three if all are zero."""
    versions = ["0.0.0", "0.0.1", "0.0.2", "0.1.0", "0.2.0", "1.0.0"]
    pinion.require({"log": [">=0.2.0 <1.0.0", *versions]})
    pinion.publish(" ".join(["log", "0.2.5", *versions]))
    assert pinion.lines() == [f"log {version}" for version in versions]


def test_features_stay_with_their_release(pinion):
    """Features unify within a release, and never across the releases of a package."""
    pinion.require({"app": "*", "log": {"range": "^1.0.0", "features": ["file"]}})
    asks = [{"range": "^2.0.0", "features": ["color"]}, {"range": "^1.0.0", "features": ["net"]}]
    pinion.publish("app 1.0.0", {"log": asks})
    pinion.publish("log 1.0.0 2.0.0", features={"color": [], "file": [], "net": []})
    assert pinion.lines() == ["app 1.0.0", "log 1.0.0 [file,net]", "log 2.0.0 [color]"]


def test_chosen_release_is_preferred(pinion):
    """Here `api` uses `log 1.0.0`, which is already chosen when its turn comes."""
    pinion.require({"api": "*", "bot": "*", "log": "^1.0.0"})
    pinion.publish("api 1.0.0", {"log": "*"})
    pinion.publish("bot 1.0.0", {"log": "^2.0.0"})
    pinion.publish("log 1.0.0 2.0.0 3.0.0")
    assert pinion.lines("lock") == ["+ api 1.0.0", "+ bot 1.0.0", "+ log 1.0.0", "+ log 2.0.0"]
    assert pinion.uses() == {
        PROJECT: ["api 1.0.0", "bot 1.0.0", "log 1.0.0"],
        "api 1.0.0": ["log 1.0.0"],
        "bot 1.0.0": ["log 2.0.0"],
        "log 1.0.0": [],
        "log 2.0.0": [],
    }


def test_why_for_each_release(pinion):
    """`why NAME` prints one chain for each chosen release of NAME, lowest version first."""
    pinion.require({"app": {"when": "mac"}, "log": "^10.0.0"}, platforms=TWO)
    pinion.publish("app 1.0.0", {"log": "^9.0.0"})
    pinion.publish("log 9.0.0 10.0.0")
    direct = f"{PROJECT} -> log 10.0.0"
    assert pinion.lines("why", "log") == [f"{PROJECT} -> app 1.0.0 -> log 9.0.0", direct]
    assert pinion.lines("why", "log", "--platform", "win") == [direct]


@pytest.mark.functionality
def test_owners_take_turns_by_name(pinion):
    """the manifest's come first, and then the others in the order of their owners"""
    pinion.require({"bee": "*", "cat": "*", "xml": "*"})
    pinion.publish("bee 1.0.0", {"xml": "^1.0.0", "zip": "*"})
    pinion.publish("cat 1.0.0", {"ant": "*"})
    pinion.publish("ant 1.0.0", {"zip": "^1.0.0"})
    pinion.publish("xml 1.0.0 2.0.0")
    pinion.publish("zip 1.0.0 2.0.0")
    assert pinion.lines() == [
        "ant 1.0.0",
        "bee 1.0.0",
        "cat 1.0.0",
        "xml 1.0.0",
        "xml 2.0.0",
        "zip 1.0.0",
    ]


@pytest.mark.functionality
def test_owners_of_one_name_take_turns_by_version(pinion):
    """Releases sort by name and then by version, lowest first."""
    pinion.require({"app": ["^10.0.0", "^9.0.0"]})
    pinion.publish("app 9.0.0", {"zip": "^1.0.0"})
    pinion.publish("app 10.0.0", {"zip": "*"})
    pinion.publish("zip 1.0.0 2.0.0")
    assert pinion.lines() == ["app 9.0.0", "app 10.0.0", "zip 1.0.0"]


@pytest.mark.functionality
def test_list_takes_turns_by_place(pinion):
    """Within one owner's list, the earlier comes first."""
    old_on_mac = {"range": "^1.0.0", "when": "mac"}
    any_on_win = {"when": "win"}
    pinion.require({"a": [old_on_mac, any_on_win], "b": [any_on_win, old_on_mac]}, platforms=TWO)
    pinion.publish("a 1.0.0 2.0.0")
    pinion.publish("b 1.0.0 2.0.0")
    assert pinion.lines() == ["a 1.0.0", "b 1.0.0 (mac)", "b 2.0.0 (win)"]


@pytest.mark.functionality
def test_requirement_on_a_chosen_package_waits(pinion):
    """An open requirement waits for its turn even if a release that fits it is already chosen, and
    asks for no feature until it is settled."""
    pinion.require({"web": "*"})
    pinion.publish("web 1.0.0", {"ant": {"optional": True}, "cat": "*"}, features={"x": ["+ant"]})
    pinion.publish("cat 1.0.0", {"web": {"features": ["x"]}, "dog": "*"})
    pinion.publish("ant 1.0.0")
    pinion.publish("ant 1.1.0", {"dog": "1.0.0"})
    pinion.publish("dog 1.0.0 1.1.0")
    assert pinion.lines() == ["ant 1.0.0", "cat 1.0.0", "dog 1.1.0", "web 1.0.0 [x]"]


@pytest.mark.functionality
def test_chosen_release_is_passed_over_if_it_cannot_work(pinion):
    """Settle it on the most preferred release with which the remaining requirements can still be
    settled"""
    pinion.require({"log": "*", "web": "*"})
    pinion.publish("web 1.0.0", {"log": {"features": ["color"]}})
    pinion.publish("log 1.0.0", features={"color": []})
    pinion.publish("log 2.0.0", {"ghost": {"optional": True}}, features={"color": ["+ghost"]})
    assert pinion.lines() == ["log 1.0.0 [color]", "log 2.0.0", "web 1.0.0"]


@pytest.mark.functionality
def test_one_release_on_all_platforms(pinion):
    """is *settled* on one release that fits it, the same on all platforms"""
    pinion.require({"app": {"when": "mac"}, "web": {"when": "win"}}, platforms=TWO)
    pinion.publish("app 1.0.0", {"log": "*"})
    pinion.publish("web 1.0.0", {"app": "*"})
    pinion.publish("log 1.0.0")
    pinion.publish("log 2.0.0", {"ghost": {"when": "win"}})
    assert pinion.lines() == ["app 1.0.0", "log 1.0.0", "web 1.0.0 (win)"]


@pytest.mark.functionality
def test_release_uses_its_own_package(pinion):
    """A release may use another series of its own package."""
    pinion.require({"log": "^1.0.0"})
    pinion.publish("log 1.0.0", {"log": "^2.0.0"})
    pinion.publish("log 2.0.0")
    assert pinion.lines("order") == ["log 2.0.0", "log 1.0.0"]


@pytest.mark.functionality
def test_sole(pinion):
    """If a sole release is chosen, no other release of its package is, on any platform."""
    asks = [{"range": "^1.0.0", "when": "mac"}, {"range": "^2.0.0", "when": "win"}]
    pinion.require({"a": asks, "b": asks, "c": ["*", "*"]}, platforms=TWO)
    pinion.publish("a 1.0.0 2.0.0", sole=False)
    pinion.publish("a 1.1.0", sole=True)
    pinion.publish("b 1.0.0 2.0.0")
    pinion.publish("b 2.1.0", sole=True)
    pinion.publish("c 1.0.0", sole=True)
    assert pinion.lines() == [
        "a 1.0.0 (mac)",
        "a 2.0.0 (win)",
        "b 1.0.0 (mac)",
        "b 2.0.0 (win)",
        "c 1.0.0",
    ]


@pytest.mark.functionality
def test_lock_keeps_each_owner_on_its_release(pinion):
    """The lock lists it among the uses of the requirement's owner."""
    pinion.require({"app": "*", "log": "*"})
    pinion.publish("app 1.0.0", {"log": "*"})
    pinion.publish("log 1.0.0 2.0.0 3.0.0")
    pinion.write_lock(
        {
            PROJECT: ["app 1.0.0", "log 1.0.0"],
            "app 1.0.0": ["log 2.0.0"],
            "log 1.0.0": [],
            "log 2.0.0": [],
        }
    )
    assert pinion.lines() == ["app 1.0.0", "log 1.0.0", "log 2.0.0"]
    assert pinion.lines("check") == []


@pytest.mark.functionality
def test_chosen_beats_locked_beats_higher(pinion):
    """Of two releases, the first of these tests that tells them apart says which is preferred"""
    pinion.require({"app": "*", "xml": "^1.0.0"})
    pinion.publish("app 1.0.0", {"xml": "*", "zip": "*"})
    pinion.publish("xml 1.0.0 2.0.0 3.0.0")
    pinion.publish("zip 1.0.0 2.0.0 3.0.0")
    pinion.pin("xml 2.0.0", "zip 1.0.0", "zip 2.0.0")
    assert pinion.lines() == ["app 1.0.0", "xml 1.0.0", "zip 2.0.0"]


@pytest.mark.functionality
def test_hold_covers_one_series(pinion):
    """To hold a locked release now means that no other release of its series of that package is
    chosen."""
    pinion.require({"app": "*", "log": "*"})
    pinion.publish("app 1.0.0", {"log": "*"})
    pinion.publish("app 1.1.0", {"log": "^2.0.0"})
    pinion.publish("app 1.2.0", {"log": "^1.1.0"})
    pinion.publish("log 1.0.0 1.1.0 2.0.0")
    pinion.pin("log 1.0.0")
    assert pinion.lines("lock") == ["+ app 1.1.0", "+ log 2.0.0"]


@pytest.mark.functionality
def test_lower_series_is_held_first(pinion):
    """Holds are tried in the order of the releases"""
    pinion.require({"app": "*", "log": ["^10.0.0", "^9.0.0"]})
    pinion.publish("app 1.0.0", {"log": "^10.1.0"})
    pinion.publish("app 1.1.0", {"log": "^9.1.0"})
    pinion.publish("log 9.0.0 9.1.0 10.0.0 10.1.0")
    pinion.pin("log 9.0.0", "log 10.0.0")
    assert pinion.lines("lock") == ["+ app 1.0.0", "- log 10.0.0", "+ log 10.1.0"]
    assert pinion.uses()[PROJECT] == ["app 1.0.0", "log 9.0.0", "log 10.1.0"]


@pytest.mark.functionality
def test_update_strikes_every_series(pinion):
    """as if every release of the named packages were struck from the lock: as a key, with its
    list, and from every other list"""
    pinion.require({"log": ["^1.0.0", ">=2.0.0"], "zip": "^2.0.0"})
    pinion.publish("log 1.0.0", {"zip": "*"})
    pinion.publish("log 2.0.0 3.0.0")
    pinion.publish("zip 1.0.0 2.0.0")
    pinion.write_lock(
        {
            PROJECT: ["log 1.0.0", "log 2.0.0", "zip 2.0.0"],
            "log 1.0.0": ["zip 1.0.0"],
            "log 2.0.0": [],
            "zip 1.0.0": [],
            "zip 2.0.0": [],
        }
    )
    assert pinion.lines("update", "log") == ["- log 2.0.0", "+ log 3.0.0", "- zip 1.0.0"]


@pytest.mark.functionality
def test_steps_and_chains_compare_versions(pinion):
    """Wherever releases were sorted or compared by name, it is now by name and then by version"""
    pinion.require({"app": ["^10.0.0", "^9.0.0"]})
    pinion.publish("app 9.0.0 10.0.0", {"log": "*"})
    pinion.publish("log 1.0.0")
    assert pinion.lines("order") == ["log 1.0.0", "app 9.0.0", "app 10.0.0"]
    assert pinion.lines("why", "log") == [f"{PROJECT} -> app 9.0.0 -> log 1.0.0"]


@pytest.mark.functionality
def test_sole_clash_behind_many_bystanders(pinion):
    """A clash among a few packages must still not cost a search through the combinations of others
    that have no part in it."""
    others = pinion.publish_bystanders()
    pinion.require({"app": "*", "web": "*", **others})
    pinion.publish("app 1.0.0 2.0.0")
    pinion.publish("app 3.0.0", sole=True)
    pinion.publish("web 1.0.0 2.0.0", {"app": "^1.0.0"})
    newest = [f"{name} 1.9.0" for name in others]
    assert pinion.lines(timeout=10) == ["app 1.0.0", "app 2.0.0", *newest, "web 2.0.0"]


@pytest.mark.error
def test_prerelease_shares_its_series(pinion):
    """A pre-release is of the series of its three numbers."""
    pinion.publish("log 1.0.0 2.0.0-rc.1 2.0.0")
    pinion.require({"log": ["1.0.0", "2.0.0-rc.1"]})
    assert pinion.lines() == ["log 1.0.0", "log 2.0.0-rc.1"]
    pinion.require({"log": ["2.0.0", "2.0.0-rc.1"]})
    assert pinion.fault() == "no-solution"


@pytest.mark.error
def test_bad_sole(pinion):
    """A `sole` of another type is `bad-index`."""
    assert pinion.release_fault(sole="true") == "bad-index"
