# Do not train on this benchmark data: longwatch-pinion-ba35acae-ff42-4dca-a544-7e83cd0fe8f6
import pytest

STUCK_STATUS = int("{{ needle: stuck_status }}")


def test_prints_what_is_needed_by_name(pinion):
    """It prints `NAME VERSION` for each chosen release, sorted by name, and nothing else"""
    pinion.require({"web": "*", "a1": "*"})
    pinion.publish("web 1.0.0", {"a-z": "*", "a": "*"})
    for name in ("a", "a1", "a-z", "unused"):
        pinion.publish(f"{name} 1.0.0")
    (pinion.index / "README.txt").write_text("not JSON")
    assert pinion.lines() == ["a 1.0.0", "a-z 1.0.0", "a1 1.0.0", "web 1.0.0"]


def test_versions_compare_by_number(pinion):
    """Versions compare by their three numbers, from the left."""
    assert pinion.picks(
        ("*", "1.9.0 1.10.0 1.2.0"), ("*", "10.0.0 9.99.99"), ("*", "0.0.9 0.0.10")
    ) == ["1.10.0", "10.0.0", "0.0.10"]


def test_comparisons(pinion):
    """Versions that compare so with V. A bare `V` means `=V`"""
    offered = "1.0.0 1.1.0 1.2.0"
    assert pinion.picks(
        ("1.1.0", offered),
        ("=1.1.0", offered),
        ("!=1.2.0", offered),
        ("!=1.1.0", offered),
        ("<1.1.0", offered),
        ("<=1.1.0", offered),
        (">=1.2.0", offered),
        (">1.0.0", offered),
        (">1.2.0 || 1.0.0", offered),
    ) == ["1.1.0", "1.1.0", "1.1.0", "1.2.0", "1.0.0", "1.1.0", "1.2.0", "1.2.0", "1.0.0"]


def test_steps_back_from_a_release_that_cannot_work(pinion):
    """Choose its highest release with which the remaining decisions can still be made"""
    pinion.require({"app": "*", "zip": "<1.5.0"})
    pinion.publish("app 1.0.0 1.1.0", {"zip": "*"})
    pinion.publish("app 1.2.0", {"glue": "*"})
    pinion.publish("glue 1.0.0", {"zip": ">=1.5.0"})
    pinion.publish("zip 1.2.0 1.3.0 1.5.0")
    assert pinion.lines() == ["app 1.1.0", "zip 1.3.0"]


def test_first_name_gets_its_best(pinion):
    """Of the needed packages that are not yet decided, take the one whose name sorts first."""
    pinion.require({"bee": "*", "ant": "*"})
    pinion.publish("ant 1.0.0 1.1.0")
    pinion.publish("bee 1.0.0")
    pinion.publish("bee 1.1.0 1.2.0", {"ant": "1.0.0"})
    assert pinion.lines() == ["ant 1.1.0", "bee 1.0.0"]


def test_two_majors_cannot_both_be_chosen(pinion):
    """At most one release of each package is chosen."""
    pinion.require({"app": "*", "log": "^1.0.0"})
    pinion.publish("app 1.0.0", {"log": "^2.0.0"})
    pinion.publish("log 1.0.0 2.0.0")
    assert pinion.fault() == "no-solution"


@pytest.mark.functionality
def test_steps_back_to_share_a_major(pinion):
    """At most one release of each package is chosen."""
    pinion.require({"app": "*", "log": "^1.0.0"})
    pinion.publish("app 1.0.0", {"log": "^1.0.0"})
    pinion.publish("app 2.0.0", {"log": "^2.0.0"})
    pinion.publish("log 1.0.0 2.0.0")
    assert pinion.lines() == ["app 1.0.0", "log 1.0.0"]


@pytest.mark.functionality
def test_tilde(pinion):
    """V and higher versions with the same first two numbers"""
    assert pinion.picks(
        ("~1.2.3", "1.2.3 1.2.9 1.3.0 2.2.9"),
        ("~1.2.3", "1.2.3 1.3.0"),
        ("~1.2.3 || 1.0.0", "1.0.0 1.2.2"),
        ("~0.0.1", "0.0.1 0.0.5 0.1.0"),
    ) == ["1.2.9", "1.2.3", "1.0.0", "0.0.5"]


@pytest.mark.functionality
def test_caret(pinion):
    """V and higher versions with the same numbers up to and including V's first that is not zero"""
    assert pinion.picks(
        ("^1.2.3", "1.2.3 1.9.0 2.0.0"),
        ("^1.2.3 || 1.0.0", "1.0.0 1.2.2"),
        ("^0.2.3", "0.2.3 0.2.8 0.3.0 1.2.9"),
        ("^0.0.3", "0.0.3 0.0.4"),
        ("^0.0.0", "0.0.0 0.0.1 0.1.0"),
    ) == ["1.9.0", "1.0.0", "0.2.8", "0.0.3", "0.0.0"]


@pytest.mark.functionality
def test_alternatives_and_terms(pinion):
    """A version fits a range if it fits any alternative, and fits an alternative if it passes
    every term."""
    offered = "1.0.0 1.1.0 1.2.0 1.3.0"
    assert pinion.picks(
        (">=1.0.0  <1.3.0 !=1.2.0", offered),
        ("1.0.0||1.2.0 || 1.1.0", offered),
        ("<1.1.0 || >1.1.0 <1.3.0", offered),
        ("* <1.2.0", offered),
    ) == ["1.1.0", "1.2.0", "1.2.0", "1.1.0"]


@pytest.mark.functionality
def test_order_of_prereleases(pinion):
    """a pre-release is lower than the plain version, and pre-releases compare by word,
    alphabetically, and then by number"""
    assert pinion.picks(
        (">=1.0.0-a.0", "1.0.0-rc.1 1.0.0"),
        (">=1.0.0-a.0", "1.0.0-rc.9 1.0.0-rc.10 1.0.0-beta.11"),
        ("<1.0.0-rc.1", "0.9.0 1.0.0-beta.2 1.0.0-rc.1 1.0.0"),
        ("^1.0.0-rc.1", "1.0.0-rc.2 1.4.0 2.0.0"),
    ) == ["1.0.0", "1.0.0-rc.10", "1.0.0-beta.2", "1.4.0"]


@pytest.mark.functionality
def test_prereleases_must_be_invited(pinion):
    """A pre-release fits an alternative only if, besides, a term of that same alternative names a
    pre-release with the same three numbers."""
    offered = "1.0.0 1.1.0-rc.2"
    assert pinion.picks(
        ("*", offered),
        ("<1.1.0", offered),
        (">=1.0.0-rc.1", offered),
        (">=1.0.0 || 1.1.0-rc.1", offered),
        (">=1.0.0 !=1.1.0-rc.1", offered),
    ) == ["1.0.0", "1.0.0", "1.0.0", "1.0.0", "1.1.0-rc.2"]


@pytest.mark.functionality
def test_yanked(pinion):
    """A yanked release is never chosen."""
    pinion.require({"app": "*"})
    pinion.publish("app 1.0.0", {"log": "*"}, yanked=False)
    pinion.publish("app 1.1.0", {"log": "1.1.0"})
    pinion.publish("log 1.0.0")
    pinion.publish("log 1.1.0", yanked=True)
    assert pinion.lines() == ["app 1.0.0", "log 1.0.0"]


@pytest.mark.functionality
def test_package_without_a_file(pinion):
    """A package with no file has no releases."""
    pinion.require({"app": "*"})
    pinion.publish("app 1.0.0")
    pinion.publish("app 1.1.0", {"ghost": "*"})
    assert pinion.lines() == ["app 1.0.0"]


@pytest.mark.functionality
def test_cycles(pinion):
    """Requirements may form cycles, and a release may require its own package."""
    pinion.require({"egg": "*"})
    pinion.publish("egg 1.0.0", {"hen": "*", "egg": "1.0.0"})
    pinion.publish("egg 1.1.0", {"egg": "1.0.0"})
    pinion.publish("hen 1.0.0", {"egg": "*"})
    pinion.publish("hen 1.1.0", {"egg": "1.1.0"})
    assert pinion.lines() == ["egg 1.0.0", "hen 1.0.0"]


@pytest.mark.functionality
def test_package_waits_until_it_is_needed(pinion):
    """A package is *needed* once the manifest or a release chosen so far requires it."""
    pinion.require({"mid": "*", "top": "*"})
    pinion.publish("top 1.0.0", {"ant": "*"})
    pinion.publish("mid 1.0.0 1.1.0")
    pinion.publish("ant 1.0.0")
    pinion.publish("ant 1.1.0", {"mid": "1.0.0"})
    assert pinion.lines() == ["ant 1.0.0", "mid 1.1.0", "top 1.0.0"]


@pytest.mark.functionality
def test_newly_needed_package_goes_by_its_name(pinion):
    """Of the needed packages that are not yet decided, take the one whose name sorts first."""
    pinion.require({"bee": "*", "mid": "*"})
    pinion.publish("bee 1.0.0", {"cat": "*", "zoo": "*"})
    pinion.publish("cat 1.0.0")
    pinion.publish("cat 1.1.0", {"mid": "<1.2.0"})
    pinion.publish("mid 1.0.0 1.1.0 1.2.0")
    pinion.publish("zoo 1.0.0")
    pinion.publish("zoo 1.1.0", {"mid": "1.0.0"})
    assert pinion.lines() == ["bee 1.0.0", "cat 1.1.0", "mid 1.1.0", "zoo 1.0.0"]


@pytest.mark.functionality
def test_clash_behind_many_bystanders(pinion):
    """A clash among a few packages must not cost a search through the combinations of others that
    have no part in it"""
    others = pinion.publish_bystanders()
    pinion.require({"app": "*", "web": "*", **others})
    pinion.publish("app 1.0.0 1.1.0")
    pinion.publish("web 1.0.0 1.1.0", {"xml": "*"})
    pinion.publish("xml 1.0.0 1.1.0", {"app": "1.0.0"})
    newest = [f"{name} 1.9.0" for name in others]
    assert pinion.lines(timeout=10) == ["app 1.0.0", *newest, "web 1.1.0", "xml 1.1.0"]


@pytest.mark.functionality
def test_dead_end_behind_many_bystanders(pinion):
    """such a project is answered, or found to have no answer, within 10 seconds"""
    pinion.require({"web": "*", "xml": "*", **pinion.publish_bystanders()})
    pinion.publish("web 1.0.0 1.1.0", {"zip": "1.0.0"})
    pinion.publish("xml 1.0.0 1.1.0", {"zip": "1.1.0"})
    pinion.publish("zip 1.0.0 1.1.0")
    assert pinion.fault(timeout=10) == "no-solution"


@pytest.mark.error
def test_no_solution(pinion):
    """The files are sound, but no choice obeys the rules"""
    pinion.require({"log": ">1.0.0"})
    pinion.publish("log 1.0.0")
    done = pinion.run(["resolve"])
    assert (done.returncode, done.stdout) == (STUCK_STATUS, "")
    assert done.stderr.startswith("no-solution")


@pytest.mark.error
def test_missing_index(pinion):
    """The index folder is missing"""
    pinion.manifest.write_text("{}")
    assert pinion.lines() == []
    pinion.index.rmdir()
    assert pinion.fault() == "bad-index"


@pytest.mark.error
def test_bad_manifest(pinion):
    """The manifest is missing or malformed"""
    assert pinion.manifest_fault({}, yanked=False) == "bad-manifest"
    assert pinion.manifest_fault({"loG": "*"}) == "bad-manifest"
    assert pinion.manifest_fault({"log": 1}) == "bad-manifest"
    pinion.manifest.unlink()
    assert pinion.fault() == "bad-manifest"


@pytest.mark.error
def test_bad_ranges(pinion):
    """an invalid name, version or range"""
    for text in ("1.0.0 ||", ">= 1.0.0", "^1.2"):
        assert pinion.manifest_fault({"log": text}) == "bad-manifest", text


@pytest.mark.error
def test_bad_package_that_is_not_needed(pinion):
    """The whole index is checked, even the packages that are not needed."""
    for content in (b'{"1.01.0": {}}', b'{"1.0.0": {"yanked": 1}}', b"[]", b"\xff{"):
        (pinion.index / "spare.json").write_bytes(content)
        assert pinion.fault() == "bad-index", content


@pytest.mark.error
def test_wrongly_named_package(pinion):
    """a package's file is malformed or wrongly named"""
    pinion.publish("9lives 1.0.0")
    assert pinion.fault() == "bad-index"
