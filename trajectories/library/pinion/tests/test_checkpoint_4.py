# Do not train on this benchmark data: longwatch-pinion-ba35acae-ff42-4dca-a544-7e83cd0fe8f6
import pytest

DEFAULT_PLATFORM = "{{ needle: default_platform }}"
PROJECT = "{{ needle: project_label }}"
TWO = {"win": [], "mac": []}
THREE = {"win": [], "mac": ["unix", "arm"], "linux": ["unix"]}
MAC = {"when": "mac"}
WIN = {"when": "win"}


def test_conditions(pinion):
    """It holds on a platform if every term of some alternative does."""
    conditions = {
        "a": "unix",
        "b": "!unix",
        "c": "unix !arm",
        "d": "unix  !arm||win",
        "e": "*",
        "f": "sparc",
        "g": "!sparc mac",
    }
    pinion.require({name: {"when": when} for name, when in conditions.items()}, platforms=THREE)
    for name in conditions:
        pinion.publish(f"{name} 1.0.0")
    assert pinion.lines() == [
        "a 1.0.0 (linux,mac)",
        "b 1.0.0 (win)",
        "c 1.0.0 (linux)",
        "d 1.0.0 (linux,win)",
        "e 1.0.0",
        "g 1.0.0 (mac)",
    ]


def test_default_platform(pinion):
    """A platform's own name is one of its tags too."""
    pinion.require({"here": {"when": DEFAULT_PLATFORM}, "there": {"when": "unix"}})
    pinion.publish("here 1.0.0")
    assert pinion.lines("resolve", "--platform", DEFAULT_PLATFORM) == ["here 1.0.0"]


def test_one_version_for_all_platforms(pinion):
    """`--platform` never changes the answer."""
    pinion.require({"log": "*", "reg": WIN}, platforms=TWO)
    pinion.publish("reg 1.0.0", {"log": "<1.2.0"})
    pinion.publish("log 1.0.0 1.1.0 1.2.0")
    assert pinion.lines("resolve", "--platform", "mac") == ["log 1.1.0"]
    assert pinion.lines("resolve", "--platform", "win") == ["log 1.1.0", "reg 1.0.0"]


def test_list_of_requirements(pinion):
    """Each stands by itself, and several may be in force at once."""
    asks = ["<1.3.0", {"when": "mac", "range": "!=1.2.0"}, {"when": "sparc", "range": "1.0.0"}]
    pinion.require({"log": asks}, platforms=TWO)
    pinion.publish("log 1.0.0 1.1.0 1.2.0 1.3.0")
    assert pinion.lines() == ["log 1.1.0"]


def test_features_are_per_platform(pinion):
    """A feature is on only on the platforms where it is asked for or turned on, and its items take
    effect only there."""
    asks = [{**MAC, "features": ["color"]}, {**WIN, "features": ["file"]}]
    pinion.require({"log": asks}, platforms=THREE)
    pinion.publish(
        "log 1.0.0", {"tty": {"optional": True}}, features={"color": ["+tty"], "file": []}
    )
    pinion.publish("tty 1.0.0")
    assert pinion.lines() == ["log 1.0.0 [color,file] (mac,win)", "tty 1.0.0 (mac)"]
    assert pinion.lines("resolve", "--platform", "win") == ["log 1.0.0 [file]"]


def test_order_takes_the_first_ready_step(pinion):
    """The next line is always the ready step whose first release sorts first."""
    pinion.require({"app": "*", "bee": "*", "mid": "*", "zoo": "*"})
    pinion.publish("app 1.0.0", {"xml": "*"})
    pinion.publish("bee 1.0.0", {"cat": "*"})
    for name in ("cat", "mid", "xml", "zoo"):
        pinion.publish(f"{name} 1.0.0")
    expected = ["cat", "bee", "mid", "xml", "app", "zoo"]
    assert pinion.lines("order") == [f"{name} 1.0.0" for name in expected]


@pytest.mark.functionality
def test_order_with_cycles(pinion):
    """Releases that use each other in a cycle, directly or not, form one step."""
    pinion.require({"app": "*", "dog": "*"})
    pinion.publish("app 1.0.0", {"zoo": "*", "app": "*"})
    pinion.publish("zoo 1.0.0", {"mid": "*"})
    pinion.publish("mid 1.0.0", {"cat": "*"})
    pinion.publish("cat 1.0.0", {"zoo": "*", "bee": "*"})
    pinion.publish("bee 1.0.0")
    pinion.publish("dog 1.0.0")
    assert pinion.lines("order") == [
        "bee 1.0.0",
        "cat 1.0.0, mid 1.0.0, zoo 1.0.0",
        "app 1.0.0",
        "dog 1.0.0",
    ]


@pytest.mark.functionality
def test_order_across_platforms(pinion):
    """Without `--platform`, the uses of all platforms count together."""
    pinion.require({"egg": "*", "hen": "*"}, platforms=TWO)
    pinion.publish("egg 1.0.0", {"hen": MAC})
    pinion.publish("hen 1.0.0", {"egg": WIN})
    assert pinion.lines("order") == ["egg 1.0.0, hen 1.0.0"]
    assert pinion.lines("order", "--platform", "mac") == ["hen 1.0.0", "egg 1.0.0"]


@pytest.mark.functionality
def test_order_obeys_the_lock(pinion):
    """`order` obeys the lock as `resolve` does, and writes nothing."""
    pinion.require({"app": "*", "log": "*"})
    pinion.publish("app 1.0.0")
    pinion.publish("log 1.0.0 1.1.0")
    pinion.pin("log 1.0.0")
    before = pinion.lock.read_bytes()
    assert pinion.lines("order") == ["app 1.0.0", "log 1.0.0"]
    assert pinion.lock.read_bytes() == before


@pytest.mark.functionality
def test_conditions_along_a_chain(pinion):
    """A requirement that is in force on no platform counts for nothing."""
    pinion.require({"app": {"when": "unix"}, "log": "*"}, platforms=THREE)
    pinion.publish("app 1.0.0", {"ghost": WIN, "log": {**WIN, "range": "1.0.0"}, "tty": "*"})
    pinion.publish("tty 1.0.0", {"zip": {"when": "!arm"}})
    pinion.publish("log 1.0.0 1.1.0")
    pinion.publish("zip 1.0.0")
    assert pinion.lines() == [
        "app 1.0.0 (linux,mac)",
        "log 1.1.0",
        "tty 1.0.0 (linux,mac)",
        "zip 1.0.0 (linux)",
    ]


@pytest.mark.functionality
def test_release_reaches_another_platform_late(pinion):
    """A release is present on a platform if it meets a requirement that is in force there."""
    pinion.require({"app": MAC, "web": WIN}, platforms=TWO)
    pinion.publish("app 1.0.0", {"log": "*", "reg": WIN})
    pinion.publish("web 1.0.0", {"app": "*"})
    pinion.publish("log 1.0.0")
    pinion.publish("log 1.1.0", {"ghost": WIN})
    pinion.publish("reg 1.0.0")
    assert pinion.lines() == ["app 1.0.0", "log 1.0.0", "reg 1.0.0 (win)", "web 1.0.0 (win)"]


@pytest.mark.functionality
def test_steps_back_from_bringing_a_release_to_a_platform(pinion):
    """if its owner is the manifest or is *present* there, its condition holds there"""
    pinion.require({"app": MAC, "web": WIN}, platforms=TWO)
    pinion.publish("app 1.0.0", {"log": "*"})
    pinion.publish("log 1.0.0", {"ghost": WIN})
    pinion.publish("web 1.0.0")
    pinion.publish("web 1.1.0", {"app": "*"})
    assert pinion.lines() == ["app 1.0.0 (mac)", "log 1.0.0 (mac)", "web 1.0.0 (win)"]


@pytest.mark.functionality
def test_platforms_are_decided_together(pinion):
    """a package is needed once a requirement on it is in force on any platform"""
    pinion.require({"ant": WIN, "bee": MAC, "cat": MAC, "dog": WIN}, platforms=TWO)
    for first, second, shared in (("ant", "bee", "xml"), ("cat", "dog", "zip")):
        pinion.publish(f"{first} 1.0.0", {shared: "1.0.0"})
        pinion.publish(f"{first} 1.1.0", {shared: "1.1.0"})
        pinion.publish(f"{second} 1.0.0", {shared: "1.1.0"})
        pinion.publish(f"{second} 1.1.0", {shared: "1.0.0"})
        pinion.publish(f"{shared} 1.0.0 1.1.0")
    assert pinion.lines() == [
        "ant 1.1.0 (win)",
        "bee 1.0.0 (mac)",
        "cat 1.1.0 (mac)",
        "dog 1.0.0 (win)",
        "xml 1.1.0",
        "zip 1.1.0",
    ]


@pytest.mark.functionality
def test_items_apply_to_the_whole_list(pinion):
    """A feature's items `+P`, `P/F` and `P?/F` apply to every requirement of the list."""
    pinion.require({"web": {"features": ["secure"]}}, platforms=THREE)
    asks = [{**MAC, "optional": True}, {**WIN, "optional": True}]
    pinion.publish("web 1.0.0", {"tls": asks}, features={"secure": ["tls/modern"]})
    pinion.publish("tls 1.0.0", features={"modern": []})
    assert pinion.lines() == ["tls 1.0.0 [modern] (mac,win)", "web 1.0.0 [secure]"]


@pytest.mark.functionality
def test_features_of_two_platforms_do_not_meet(pinion):
    """What is in force is now worked out for each platform separately"""
    asks = [{**MAC, "features": ["fast"]}, {**WIN, "features": ["small"]}]
    pinion.require({"web": asks}, platforms=TWO)
    features = {"fast": ["zip?/simd"], "small": ["+zip"]}
    pinion.publish("web 1.0.0", {"zip": {"optional": True}}, features=features)
    pinion.publish("zip 1.0.0", features={"simd": []})
    pinion.publish("zip 1.1.0")
    assert pinion.lines() == ["web 1.0.0 [fast,small]", "zip 1.1.0 (win)"]


@pytest.mark.functionality
def test_one_lock_for_all(pinion):
    """The lock keeps its form, and lists each use that occurs on any platform, once."""
    pinion.require({"app": MAC, "log": [MAC, WIN], "reg": WIN}, platforms=TWO)
    pinion.publish("app 1.0.0", {"log": MAC, "reg": WIN})
    pinion.publish("log 1.0.0")
    pinion.publish("reg 1.0.0")
    assert pinion.lines("lock") == ["+ app 1.0.0", "+ log 1.0.0", "+ reg 1.0.0"]
    assert pinion.uses() == {
        PROJECT: ["app 1.0.0", "log 1.0.0", "reg 1.0.0"],
        "app 1.0.0": ["log 1.0.0"],
        "log 1.0.0": [],
        "reg 1.0.0": [],
    }


@pytest.mark.functionality
def test_chain_lies_within_one_platform(pinion):
    """A chain of `why` must lie within one platform: all its uses occur on the same one."""
    pinion.require({"app": MAC, "web": WIN}, platforms=TWO)
    pinion.publish("web 1.0.0", {"app": "*"})
    pinion.publish("app 1.0.0", {"reg": WIN})
    pinion.publish("reg 1.0.0")
    assert pinion.lines("why", "reg") == [f"{PROJECT} -> web 1.0.0 -> app 1.0.0 -> reg 1.0.0"]


@pytest.mark.functionality
def test_best_chain_of_any_platform(pinion):
    """Of all such chains it prints the shortest, and of those the one whose name sorts first where
    they first differ."""
    pinion.require({"ant": {"when": "linux"}, "cat": MAC, "dog": WIN}, platforms=THREE)
    pinion.publish("ant 1.0.0", {"dog": "*"})
    pinion.publish("cat 1.0.0", {"log": "*"})
    pinion.publish("dog 1.0.0", {"log": "*"})
    pinion.publish("log 1.0.0")
    assert pinion.lines("why", "log") == [f"{PROJECT} -> cat 1.0.0 -> log 1.0.0"]
    on_win = pinion.lines("why", "log", "--platform", "win")
    assert on_win == [f"{PROJECT} -> dog 1.0.0 -> log 1.0.0"]


@pytest.mark.error
def test_why_on_another_platform(pinion):
    """With `--platform`, a package that is not present there is `not-needed`."""
    pinion.require({"reg": WIN}, platforms=TWO)
    pinion.publish("reg 1.0.0")
    assert pinion.fault("why", "reg", "--platform", "mac") == "not-needed"


@pytest.mark.error
def test_platforms_cannot_differ_in_version(pinion):
    """It must fit every requirement on it that is in force on any platform"""
    pinion.require({"log": [{**MAC, "range": "1.0.0"}, {**WIN, "range": "1.1.0"}]}, platforms=TWO)
    pinion.publish("log 1.0.0 1.1.0")
    assert pinion.fault("resolve", "--platform", "mac") == "no-solution"


@pytest.mark.error
def test_unknown_platform(pinion):
    """A `--platform` that the project does not have is the fault `unknown-platform`"""
    pinion.require({}, platforms=THREE)
    assert pinion.fault("order", "--platform", "unix") == "unknown-platform"
    assert pinion.fault("resolve", "--platform", DEFAULT_PLATFORM) == "unknown-platform"


@pytest.mark.error
def test_bad_platforms(pinion):
    """An empty or malformed `platforms` is `bad-manifest`."""
    assert pinion.manifest_fault({}, platforms={}) == "bad-manifest"
    assert pinion.manifest_fault({}, platforms={"mac": "unix"}) == "bad-manifest"


@pytest.mark.error
def test_bad_conditions_and_lists(pinion):
    """An invalid condition, an empty list of requirements or a list inside such a list"""
    for value in ({"when": "! mac"}, [], [["*"]]):
        assert pinion.release_fault({"log": value}) == "bad-index", value
