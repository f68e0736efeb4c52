# Do not train on this benchmark data: longwatch-pinion-ba35acae-ff42-4dca-a544-7e83cd0fe8f6
import pytest

DEFAULT = "{{ needle: default_feature }}"
PROJECT = "{{ needle: project_label }}"
OPTIONAL = {"optional": True}


def test_features_are_printed(pinion):
    """a space, then their names in brackets, sorted and separated by commas"""
    pinion.require({"web": {"range": "<1.1.0", "features": ["zip", "json", "tls", "h2"]}, "db": {}})
    pinion.publish("web 1.0.0 1.1.0", features={name: [] for name in ("tls", "zip", "json", "h2")})
    pinion.publish("db 1.0.0", features={"pool": []})
    assert pinion.lines() == ["db 1.0.0", "web 1.0.0 [h2,json,tls,zip]"]


def test_plus_switches_on(pinion):
    """Switches on this release's requirement on the package P, if it is optional"""
    pinion.require({"web": {"features": ["secure"]}})
    pinion.publish(
        "web 1.0.0",
        {"log": "*", "tls": OPTIONAL, "zip": OPTIONAL},
        features={"secure": ["+tls", "+log"], "small": ["+zip"]},
    )
    for name in ("log", "tls", "zip"):
        pinion.publish(f"{name} 1.0.0")
    assert pinion.lines() == ["log 1.0.0", "tls 1.0.0", "web 1.0.0 [secure]"]


def test_default_feature(pinion):
    """A plain range means an object with only `range`."""
    pinion.require({"ant": "*", "bee": {}, "cat": {"defaults": False}, "dog": {"defaults": True}})
    for name in ("ant", "bee", "cat"):
        pinion.publish(f"{name} 1.0.0", features={DEFAULT: []})
    pinion.publish("dog 1.0.0")
    assert pinion.lines() == [
        f"ant 1.0.0 [{DEFAULT}]",
        f"bee 1.0.0 [{DEFAULT}]",
        "cat 1.0.0",
        "dog 1.0.0",
    ]


def test_features_unify(pinion):
    """Features unify: a release has every feature that anything asks of it"""
    pinion.require({"log": {"defaults": False, "features": ["file"]}, "web": "*"})
    pinion.publish("web 1.0.0", {"log": {"features": ["color"]}})
    pinion.publish("log 1.0.0", features={DEFAULT: [], "file": [], "color": [], "net": []})
    features = ",".join(sorted([DEFAULT, "color", "file"]))
    assert pinion.lines() == [f"log 1.0.0 [{features}]", "web 1.0.0"]


def test_slash_switches_on_and_asks(pinion):
    """Does what `+P` does, and makes that requirement ask for the feature F too"""
    pinion.require({"web": {"features": ["secure"]}})
    pinion.publish(
        "web 1.0.0",
        {"tls": {"optional": True, "features": ["base"]}, "log": "*"},
        features={"secure": ["tls/modern", "log/audit"]},
    )
    pinion.publish("tls 1.0.0", features={"modern": [], "base": []})
    pinion.publish("log 1.0.0", features={"audit": []})
    assert pinion.lines() == ["log 1.0.0 [audit]", "tls 1.0.0 [base,modern]", "web 1.0.0 [secure]"]


def test_release_must_have_the_feature(pinion):
    """A release that lacks one is no fault, but another choice has to be made."""
    pinion.require({"log": "*", "web": "*"})
    pinion.publish("web 1.0.0", {"log": {"features": ["color"]}})
    pinion.publish("log 1.0.0 1.1.0", features={"color": []})
    pinion.publish("log 1.2.0")
    assert pinion.lines() == ["log 1.1.0 [color]", "web 1.0.0"]


@pytest.mark.functionality
def test_cycle_of_features(pinion):
    """Features may turn each other on in a cycle."""
    pinion.require({"egg": {"features": ["a"]}})
    pinion.publish(
        "egg 1.0.0",
        {"hen": OPTIONAL},
        features={"a": ["b"], "b": ["a", "hen/c"], "d": ["a"], "x": ["y"], "y": ["x"]},
    )
    pinion.publish("hen 1.0.0", {"egg": "*"}, features={"c": ["egg/d"]})
    assert pinion.lines() == ["egg 1.0.0 [a,b,d]", "hen 1.0.0 [c]"]


@pytest.mark.functionality
def test_weak_item_does_not_switch_on(pinion):
    """Makes that requirement ask for F too, but does not switch it on"""
    pinion.require({"web": {"features": ["fast"]}, "zip": "*"})
    pinion.publish(
        "web 1.0.0",
        {"log": "*", "tls": OPTIONAL, "zip": OPTIONAL},
        features={"fast": ["log?/simd", "tls?/simd", "zip?/simd"]},
    )
    for name in ("log", "tls", "zip"):
        pinion.publish(f"{name} 1.0.0", features={"simd": []})
    assert pinion.lines() == ["log 1.0.0 [simd]", "web 1.0.0 [fast]", "zip 1.0.0"]


@pytest.mark.functionality
def test_weak_item_takes_effect_late(pinion):
    """The result does not depend on the order in which items take effect."""
    pinion.require({"app": {"features": ["fast"]}, "web": "*"})
    pinion.publish(
        "app 1.0.0", {"gzip": OPTIONAL}, features={"fast": ["gzip?/simd"], "small": ["+gzip"]}
    )
    pinion.publish("web 1.0.0", {"app": {"features": ["small"]}})
    pinion.publish("gzip 1.0.0", features={"simd": []})
    pinion.publish("gzip 1.1.0")
    assert pinion.lines() == ["app 1.0.0 [fast,small]", "gzip 1.0.0 [simd]", "web 1.0.0"]


@pytest.mark.functionality
def test_requirement_not_in_force_limits_nothing(pinion):
    """it needs no package, limits no version, asks for no feature"""
    pinion.require({"log": "*", "web": "*", "ghost": OPTIONAL})
    pinion.publish("web 1.0.0", {"log": {"optional": True, "range": "1.0.0", "features": ["x"]}})
    pinion.publish("log 1.0.0 1.1.0", features={"x": []})
    assert pinion.lines() == ["log 1.1.0", "web 1.0.0"]


@pytest.mark.functionality
def test_requirement_not_in_force_is_no_use(pinion):
    """and is no use in the lock or in `why`"""
    pinion.require({"app": {"features": ["fast"]}, "web": {"features": ["small"]}})
    pinion.publish("app 1.0.0", {"zip": OPTIONAL}, features={"fast": ["zip?/simd"]})
    pinion.publish("web 1.0.0", {"zip": OPTIONAL}, features={"small": ["+zip"]})
    pinion.publish("zip 1.0.0")
    assert pinion.lines("lock") == ["+ app 1.0.0", "+ web 1.0.0", "+ zip 1.0.0"]
    assert pinion.uses() == {
        PROJECT: ["app 1.0.0", "web 1.0.0"],
        "app 1.0.0": [],
        "web 1.0.0": ["zip 1.0.0"],
        "zip 1.0.0": [],
    }
    assert pinion.lines("why", "zip") == [f"{PROJECT} -> web 1.0.0 -> zip 1.0.0"]


@pytest.mark.functionality
def test_abandoned_release_leaves_no_feature(pinion):
    """A feature is on only if a requirement in force asks for it, or an item turns it on."""
    pinion.require({"log": "*", "web": "*"})
    pinion.publish("log 1.0.0", {"tty": OPTIONAL}, features={"color": ["+tty"]})
    pinion.publish("tty 1.0.0")
    pinion.publish("web 1.0.0")
    pinion.publish("web 1.1.0", {"log": {"features": ["color"]}, "xml": "*"})
    pinion.publish("xml 1.0.0", {"zip": "*"})
    assert pinion.lines() == ["log 1.0.0", "web 1.0.0"]


@pytest.mark.functionality
def test_asker_steps_back_when_a_feature_cannot_work(pinion):
    """choose its highest release with which all the rules and holds can still be obeyed"""
    pinion.require({"app": "*", "web": "*"})
    pinion.publish("app 1.0.0", {"log": "*"}, features={"loud": ["log/color"]})
    pinion.publish("log 1.0.0")
    pinion.publish("web 1.0.0")
    pinion.publish("web 1.1.0", {"app": {"features": ["loud"]}})
    assert pinion.lines() == ["app 1.0.0", "log 1.0.0", "web 1.0.0"]


@pytest.mark.functionality
def test_default_feature_can_rule_out_a_release(pinion):
    """When a feature is on, each of its items takes effect"""
    pinion.require({"ant": "*", "bee": {"defaults": False}})
    for name in ("ant", "bee"):
        pinion.publish(f"{name} 1.0.0")
        pinion.publish(f"{name} 1.1.0", {"ghost": OPTIONAL}, features={DEFAULT: ["+ghost"]})
    assert pinion.lines() == ["ant 1.0.0", "bee 1.1.0"]


@pytest.mark.functionality
def test_default_feature_asked_by_name(pinion):
    """a chosen release must have every feature that is asked of it"""
    pinion.require({"log": {"features": [DEFAULT]}})
    pinion.publish("log 1.0.0", features={DEFAULT: []})
    pinion.publish("log 1.1.0")
    assert pinion.lines() == [f"log 1.0.0 [{DEFAULT}]"]


@pytest.mark.functionality
def test_feature_of_a_decided_package_counts_at_once(pinion):
    """all that follows from those releases takes effect at once, even in packages that were
    decided earlier"""
    pinion.require({"web": "*"})
    pinion.publish("web 1.0.0", {"ant": OPTIONAL, "cat": "*"}, features={"x": ["+ant"]})
    pinion.publish("cat 1.0.0", {"web": {"features": ["x"]}, "dog": "*"})
    pinion.publish("ant 1.0.0")
    pinion.publish("ant 1.1.0", {"dog": "1.0.0"})
    pinion.publish("dog 1.0.0 1.1.0")
    assert pinion.lines() == ["ant 1.1.0", "cat 1.0.0", "dog 1.0.0", "web 1.0.0 [x]"]


@pytest.mark.functionality
def test_optional_package_waits_to_be_needed(pinion):
    """A package is now *needed* once a requirement on it is in force"""
    pinion.require({"app": "*", "dog": "*", "web": "*"})
    pinion.publish("app 1.0.0", {"bee": OPTIONAL}, features={"x": ["+bee"]})
    pinion.publish("web 1.0.0", {"app": {"features": ["x"]}})
    pinion.publish("bee 1.0.0")
    pinion.publish("bee 1.1.0", {"dog": "1.0.0"})
    pinion.publish("dog 1.0.0 1.1.0")
    assert pinion.lines() == ["app 1.0.0 [x]", "bee 1.0.0", "dog 1.1.0", "web 1.0.0"]


@pytest.mark.functionality
def test_new_feature_moves_only_what_it_must(pinion):
    """Features are not shown by any other command, and are not recorded in the lock."""
    pinion.require({"log": {"features": ["color"]}, "web": {"features": ["tls"]}})
    pinion.publish("log 1.0.0")
    pinion.publish("log 1.1.0 1.2.0", features={"color": []})
    pinion.publish("web 1.0.0 1.1.0", features={"tls": []})
    pinion.pin("log 1.0.0", "web 1.0.0")
    assert pinion.lines("lock") == ["- log 1.0.0", "+ log 1.2.0"]
    assert pinion.uses() == {PROJECT: ["log 1.2.0", "web 1.0.0"], "log 1.2.0": [], "web 1.0.0": []}


@pytest.mark.error
def test_no_release_has_both_features(pinion):
    """a chosen release must have every feature that is asked of it"""
    pinion.require({"log": {"features": ["file"]}, "web": "*"})
    pinion.publish("web 1.0.0", {"log": {"features": ["color"]}})
    pinion.publish("log 1.0.0", features={"file": []})
    pinion.publish("log 1.1.0", features={"color": []})
    assert pinion.fault() == "no-solution"


@pytest.mark.error
def test_bad_requirement_objects(pinion):
    """an unknown key, a value of the wrong type or an invalid name is `bad-manifest` or
    `bad-index`, by the file that it is in"""
    assert pinion.manifest_fault({"log": {"version": "*"}}) == "bad-manifest"
    assert pinion.manifest_fault({"log": {"features": ["Color"]}}) == "bad-manifest"
    pinion.require({})
    assert pinion.release_fault({"log": {"optional": "yes"}}) == "bad-index"


@pytest.mark.error
def test_bad_features(pinion):
    """The new keys are checked like the old"""
    assert pinion.release_fault(features={"A": []}) == "bad-index"
    assert pinion.release_fault(features={"a": "a"}) == "bad-index"


@pytest.mark.error
def test_bad_items(pinion):
    """if an item has none of the four forms, if an item `F` names a feature that its release
    lacks, or if an item's P is not in its release's `requires`"""
    for item in ("+log/x", "log", "tls?/x"):
        assert pinion.release_fault({"log": "*"}, features={"a": [item]}) == "bad-index", item
