# Do not train on this benchmark data: longwatch-pinion-ba35acae-ff42-4dca-a544-7e83cd0fe8f6
import pytest

DEFAULT = "{{ needle: default_feature }}"
PROJECT = "{{ needle: project_label }}"
TWO = {"win": [], "mac": []}
MAIL = {"mail": "1.0.0"}


def test_provider_meets_a_requirement(pinion):
    """A requirement can be settled on any release that offers its name at a version that fits its
    range."""
    pinion.require({"mail": "^2.0.0"})
    pinion.publish("post 1.0.0", provides={"mail": "2.1.0"})
    pinion.publish("post 2.0.0", provides={"mail": "3.0.0"})
    pinion.publish("post 2.1.0", provides={"mail": "2.2.0-rc.1"})
    pinion.publish("post 2.2.0", provides={"mail": "2.2.0"}, yanked=True)
    pinion.publish("post 2.3.0")
    assert pinion.lines() == ["post 1.0.0"]


def test_provider_is_locked_under_its_own_name(pinion):
    """it is shown and locked under its own name and version"""
    pinion.require({"mail": "*", "news": "*", "nano": "*"})
    pinion.publish("post 3.0.0", {"nano": "*"}, provides={"mail": "1.0.0", "news": "1.0.0"})
    pinion.publish("nano 1.0.0")
    assert pinion.lines("lock") == ["+ nano 1.0.0", "+ post 3.0.0"]
    assert pinion.uses() == {
        PROJECT: ["nano 1.0.0", "post 3.0.0"],
        "nano 1.0.0": [],
        "post 3.0.0": ["nano 1.0.0"],
    }


def test_package_then_name_then_version(pinion):
    """Of two releases, the first of these tests that tells them apart now says which is
    preferred"""
    pinion.require({"mail": "*", "zip": "*"})
    pinion.publish("exim 1.0.0", provides={"mail": "5.0.0"})
    pinion.publish("exim 1.1.0", provides=MAIL)
    for name in ("post", "exim-ng", "qmail", "smtp"):
        pinion.publish(f"{name} 9.0.0", provides={"mail": "9.0.0"})
    pinion.publish("gzip 9.0.0", provides={"zip": "9.0.0"})
    pinion.publish("zip 1.0.0")
    assert pinion.lines() == ["exim 1.1.0", "zip 1.0.0"]


def test_conflicts_work_both_ways(pinion):
    """no other release that offers such a name at a version that fits the range may be present on
    the same platform"""
    pinion.require({"ant": "*", "mid": "*", "zoo": "*"})
    pinion.publish("mid 1.0.0", conflicts={"ant": ">=1.2.0", "zoo": ">=1.1.0"})
    pinion.publish("ant 1.0.0 1.1.0 1.2.0")
    pinion.publish("zoo 1.0.0 1.1.0 1.2.0")
    assert pinion.lines() == ["ant 1.1.0", "mid 1.0.0", "zoo 1.0.0"]


def test_override_replaces_the_range(pinion):
    """Its own range is forgotten."""
    pinion.require({"app": "*"}, overrides={"log": "^2.0.0", "zip": {}})
    pinion.publish("app 1.0.0", {"log": "^1.0.0", "zip": "1.0.0"})
    pinion.publish("log 1.0.0 2.0.0 3.0.0")
    pinion.publish("zip 1.0.0 2.0.0")
    assert pinion.lines() == ["app 1.0.0", "log 2.0.0", "zip 2.0.0"]


def test_override_names_another_package(pinion):
    """The requirement is then met as if it required that package in that range, by the package
    itself or by a provider."""
    overrides = {"log": {"package": "fork", "range": "<3.0.0"}, "smtp": {"package": "mail"}}
    pinion.require({"app": "*"}, overrides=overrides)
    pinion.publish("app 1.0.0", {"log": "1.0.0", "smtp": "7.0.0"})
    pinion.publish("log 1.0.0")
    pinion.publish("fork 2.0.0 3.0.0")
    pinion.publish("exim 1.0.0", provides={"fork": "2.5.0"})
    pinion.publish("post 1.0.0", provides=MAIL)
    assert pinion.lines() == ["app 1.0.0", "fork 2.0.0", "post 1.0.0"]


@pytest.mark.functionality
def test_turn_goes_by_the_required_name(pinion):
    """Open requirements take their turns as before, by the name that is written in `requires`."""
    pinion.require({"mail": "*", "post": "*", "zip": "*", "tar": "*"})
    pinion.publish("exim 1.0.0", provides=MAIL)
    pinion.publish("post 1.0.0", provides=MAIL)
    pinion.publish("zip 1.0.0")
    pinion.publish("tar 1.0.0", provides={"zip": "1.0.0"})
    assert pinion.lines() == ["exim 1.0.0", "post 1.0.0", "tar 1.0.0"]


@pytest.mark.functionality
def test_features_are_asked_of_the_provider(pinion):
    """the requirement's features, with the default one, are asked of it"""
    pinion.require({"app": {"features": ["safe"]}})
    pinion.publish("app 1.0.0", {"mail": {"optional": True}}, features={"safe": ["mail/tls"]})
    pinion.publish("exim 1.0.0", provides=MAIL)
    pinion.publish("post 1.0.0", provides=MAIL, features={"tls": [], DEFAULT: []})
    features = ",".join(sorted([DEFAULT, "tls"]))
    assert pinion.lines() == ["app 1.0.0 [safe]", f"post 1.0.0 [{features}]"]


@pytest.mark.functionality
def test_series_and_sole_ignore_provided_names(pinion):
    """Series, `sole`, holds and `update` go by a release's own name and version only"""
    pinion.require({"mail": ["1.0.0", "1.1.0", "1.2.0"]})
    pinion.publish("exim 1.2.0", provides={"mail": "1.2.0"})
    pinion.publish("mail 1.0.0", sole=True)
    pinion.publish("post 1.1.0", provides={"mail": "1.1.0"})
    pinion.publish("smtp 5.0.0", provides={"mail": "1.1.0"})
    pinion.publish("smtp 6.0.0", provides={"mail": "1.2.0"})
    pinion.pin("mail 1.0.0")
    assert pinion.lines() == ["exim 1.2.0", "mail 1.0.0", "post 1.1.0"]


@pytest.mark.functionality
def test_locked_provider_stays_until_updated(pinion):
    """The lock lists it among the uses of the requirement's owner."""
    pinion.require({"mail": "*"})
    pinion.publish("mail 1.0.0")
    pinion.publish("post 1.0.0", provides=MAIL)
    pinion.pin("post 1.0.0")
    assert pinion.lines() == ["post 1.0.0"]
    assert pinion.fault("update", "mail") == "not-locked"
    assert pinion.lines("update", "post") == ["+ mail 1.0.0", "- post 1.0.0"]


@pytest.mark.functionality
def test_why_of_a_provided_name(pinion):
    """`why NAME` now prints a chain for each chosen release that offers NAME, whatever it was
    chosen for"""
    pinion.require({"app": "*", "post": "*"})
    pinion.publish("app 1.0.0", {"exim": "*"})
    pinion.publish("exim 4.0.0", provides={"mail": "2.0.0"})
    pinion.publish("post 3.0.0", provides=MAIL)
    pinion.publish("smtp 1.0.0", provides=MAIL)
    assert pinion.lines("why", "mail") == [
        f"{PROJECT} -> app 1.0.0 -> exim 4.0.0",
        f"{PROJECT} -> post 3.0.0",
    ]


@pytest.mark.functionality
def test_only_provider(pinion):
    """A release never conflicts with itself, so it may provide a name and conflict with it"""
    pinion.require({"mail": "*", "post": "*"})
    pinion.publish("exim 1.0.0", provides=MAIL)
    pinion.publish("post 1.0.0", provides=MAIL, conflicts={"mail": "*"})
    assert pinion.lines() == ["post 1.0.0"]


@pytest.mark.functionality
def test_conflict_tests_the_offered_version(pinion):
    """The manifest's conflicts apply on every platform."""
    conflicts = {"mail": ">=2.0.0", "ghost": "*"}
    pinion.require({"post": {"when": "mac"}}, platforms=TWO, conflicts=conflicts)
    pinion.publish("post 2.0.0", provides=MAIL)
    pinion.publish("post 3.0.0", provides={"mail": "2.0.0"})
    assert pinion.lines() == ["post 2.0.0 (mac)"]


@pytest.mark.functionality
def test_conflict_needs_a_shared_platform(pinion):
    """Releases that conflict may both be chosen if they share no platform."""
    pinion.require({"ant": {"when": "mac"}, "bee": {"when": "win"}, "web": "*"}, platforms=TWO)
    pinion.publish("ant 1.0.0", conflicts={"cat": "*"})
    pinion.publish("bee 1.0.0", {"cat": "*"})
    pinion.publish("cat 1.0.0")
    pinion.publish("web 1.0.0")
    pinion.publish("web 1.1.0", {"bee": "*"})
    assert pinion.lines() == ["ant 1.0.0 (mac)", "bee 1.0.0 (win)", "cat 1.0.0 (win)", "web 1.0.0"]


@pytest.mark.functionality
def test_conflict_behind_many_bystanders(pinion):
    """A clash among a few packages, through conflicts too, must still not cost a search through the
    combinations of others that have no part in it."""
    others = pinion.publish_bystanders()
    pinion.require({"db": "*", "web": "*", **others})
    pinion.publish("ant 1.0.0 1.1.0", provides={"db": "1.0.0", "old": "1.0.0"})
    pinion.publish("bee 1.0.0", provides={"db": "1.0.0"})
    pinion.publish("web 1.0.0 1.1.0", {"xml": "*"})
    pinion.publish("xml 1.0.0", conflicts={"old": "*"})
    newest = [f"{name} 1.9.0" for name in others]
    assert pinion.lines(timeout=10) == ["bee 1.0.0", *newest, "web 1.1.0", "xml 1.0.0"]


@pytest.mark.functionality
def test_override_for_one_owner(pinion):
    """The requirements on NAME of every release whose own name is OWNER. For those, the key `NAME`
    is ignored"""
    overrides = {"post/log": "^2.0.0", "log": {"package": "fork"}, "mail/log": "^3.0.0"}
    pinion.require({"app": "*", "mail": "*"}, overrides=overrides)
    pinion.publish("app 1.0.0", {"log": "^1.0.0"})
    pinion.publish("post 1.0.0", {"log": "^1.0.0"}, provides=MAIL)
    pinion.publish("log 1.0.0 2.0.0 3.0.0")
    pinion.publish("fork 5.0.0")
    assert pinion.lines() == ["app 1.0.0", "fork 5.0.0", "log 2.0.0", "post 1.0.0"]


@pytest.mark.functionality
def test_manifest_and_conflicts_are_not_overridden(pinion):
    """The manifest's own requirements are never overridden, and nor are conflicts."""
    pinion.require({"app": "*", "log": "^1.0.0"}, overrides={"log": "^2.0.0", "ghost": "*"})
    pinion.publish("app 1.0.0", {"log": "*"}, conflicts={"log": "1.1.0"})
    pinion.publish("log 1.0.0 1.1.0 2.0.0")
    assert pinion.lines() == ["app 1.0.0", "log 1.0.0", "log 2.0.0"]


@pytest.mark.functionality
def test_overrides_do_not_chain(pinion):
    """The result is not overridden again."""
    pinion.require({"app": "*"}, overrides={"log": {"package": "fork"}, "fork": "1.0.0"})
    pinion.publish("app 1.0.0", {"log": "*"})
    pinion.publish("fork 1.0.0 2.0.0")
    assert pinion.lines() == ["app 1.0.0", "fork 2.0.0"]


@pytest.mark.functionality
def test_overridden_requirement_keeps_the_rest(pinion):
    """All else about the requirement stays: its features, its condition, whether it is optional"""
    overrides = {"log": {"package": "fork"}, "zip": "*"}
    pinion.require({"app": {"features": ["loud"]}}, platforms=TWO, overrides=overrides)
    pinion.publish(
        "app 1.0.0",
        {"log": {"optional": True, "when": "mac", "features": ["file"]}, "zip": {"optional": True}},
        features={"loud": ["log/color"]},
    )
    pinion.publish("fork 1.0.0", features={"color": [], "file": []})
    assert pinion.lines() == ["app 1.0.0 [loud]", "fork 1.0.0 [color,file] (mac)"]


@pytest.mark.functionality
def test_overridden_requirement_keeps_its_turn(pinion):
    """its written name, by which it takes its turn"""
    pinion.require({"app": "*", "mid": "*"}, overrides={"zip": {"package": "fork"}})
    pinion.publish("app 1.0.0", {"zip": "*"})
    pinion.publish("fork 1.0.0")
    pinion.publish("fork 1.1.0", {"mid": "1.0.0"})
    pinion.publish("mid 1.0.0 1.1.0")
    assert pinion.lines() == ["app 1.0.0", "fork 1.0.0", "mid 1.1.0"]


@pytest.mark.error
def test_conflict_with_another_series(pinion):
    """where a release is present, no other release that offers such a name"""
    pinion.require({"log": ["^1.0.0", "^2.0.0"]})
    pinion.publish("log 1.0.0")
    pinion.publish("log 2.0.0", conflicts={"log": "*"})
    assert pinion.fault() == "no-solution"


@pytest.mark.error
def test_bad_provides(pinion):
    """A release that provides its own name is `bad-index`."""
    assert pinion.release_fault(provides={"spare": "2.0.0"}) == "bad-index"


@pytest.mark.error
def test_bad_values_in_the_new_keys(pinion):
    """In the new keys, an unknown key, a value of the wrong type, or an invalid name, version or
    range is `bad-manifest` or `bad-index`"""
    assert pinion.manifest_fault({}, overrides={"log": {"package": "Fork"}}) == "bad-manifest"
    assert pinion.manifest_fault({}, conflicts={"log": {"range": "*"}}) == "bad-manifest"
    pinion.require({})
    assert pinion.release_fault(provides={"mail": "^1.0.0"}) == "bad-index"


@pytest.mark.error
def test_bad_override_key(pinion):
    """A key of `overrides` that has neither of the two forms is `bad-manifest`."""
    assert pinion.manifest_fault({}, overrides={"app/web/log": "*"}) == "bad-manifest"
