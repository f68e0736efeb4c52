import pytest


def test_search_title_and_body(ann):
    """Only notes whose title or body contains this text"""
    ann.note("buttermilk")
    ann.note("tea")
    ann.note("shopping", body="some milk, some eggs")
    assert ann.titles(q="milk") == ["buttermilk", "shopping"]


def test_search_stays_private(ann, bob):
    """It still lists only the user's own notes."""
    bob.note("milk", body="milk", tags=["home"])
    ann.note("my milk", tags=["home"])
    assert ann.titles(q="milk") == ann.titles(tag="home") == ["my milk"]


def test_tags_are_sorted_and_distinct(ann):
    """A note shows its tags sorted, each of them once."""
    note = ann.post("/notes", {"title": "A", "tags": ["work", "a-1", "work"]}).expect(201)
    assert note["tags"] == ["a-1", "work"]
    assert ann.read("/notes", "notes")[0][0]["tags"] == ["a-1", "work"]


def test_filter_by_tag(ann):
    """Only notes that have exactly this tag"""
    ann.note("one", tags=["home", "work"])
    ann.note("two", tags=["homework"])
    ann.note("work")
    assert ann.titles(tag="work") == ["one"]


def test_sort_by_title(ann):
    """`sort=title` orders by title, ascending, and ignores the case of ASCII letters."""
    for title in ("cherry", "apple", "Date", "Banana"):
        ann.note(title)
    assert ann.titles(sort="title") == ["apple", "Banana", "cherry", "Date"]


def test_limit(ann):
    """At most this many notes"""
    for title in "abc":
        ann.note(title)
    assert ann.titles(limit=1) == ["a"]
    assert ann.titles(limit=4) == ["a", "b", "c"]


def test_offset(ann):
    """Skip this many notes first"""
    for title in "abc":
        ann.note(title)
    assert ann.titles(offset=0) == ["a", "b", "c"]
    assert ann.titles(offset=1) == ["b", "c"]


def test_changing_tags(ann):
    """A change that names `tags` replaces them all, and any other change keeps them."""
    note = ann.note(tags=["old"])
    assert ann.patch(note, {"tags": ["new"]}).expect(200)["tags"] == ["new"]
    assert ann.patch(note, {"title": "B"}).expect(200)["tags"] == ["new"]
    ann.patch(note, {"tags": []}).expect(200)
    assert ann.read(note, "tags") == [[]]


@pytest.mark.functionality
def test_no_tags(ann):
    """A note has no tags unless some are given."""
    assert ann.read(ann.note(), "tags") == [[]]


@pytest.mark.functionality
def test_search_ignores_case(ann):
    """Search ignores the case of ASCII letters."""
    ann.note("MILK")
    ann.note("tea")
    ann.note("list", body="Milk")
    assert ann.titles(q="mIlK") == ["MILK", "list"]


@pytest.mark.functionality
def test_search_is_literal(ann):
    r"""The text is taken literally: quotes, `%`, `_` and `\` stand for themselves."""
    titles = {"'": "it's", '"': 'a "b"', "%": "100%", "_": "a_b", "\\": "c:\\d"}
    for title in titles.values():
        ann.note(title)
    for text, title in titles.items():
        assert ann.titles(q=text) == [title]
    assert ann.titles(q="' OR '1'='1") == []


@pytest.mark.functionality
def test_empty_search(ann):
    """An empty `q` matches every note."""
    ann.note("a")
    assert ann.titles(q="") == ["a"]


@pytest.mark.functionality
def test_equal_titles(ann):
    """Notes with equal titles come oldest first."""
    for title in ("b", "same", "SAME", "Same", "a"):
        ann.note(title)
    assert ann.titles(sort="title") == ["a", "b", "same", "SAME", "Same"]


@pytest.mark.functionality
def test_sort_by_age(ann):
    """`created` for oldest first, which is the default, or `title`"""
    first = ann.note("b")
    ann.note("a")
    ann.patch(first, {"body": "Changed"}).expect(200)
    assert ann.titles(sort="created") == ["b", "a"]


@pytest.mark.functionality
def test_no_limit(ann):
    """Without it, all matching notes are listed."""
    titles = [str(number) for number in range(51)]
    for title in titles:
        ann.note(title)
    assert ann.titles() == titles
    assert ann.titles(limit=49) == titles[:49]


@pytest.mark.functionality
def test_offset_past_the_end(ann):
    """An offset past the end gives an empty list."""
    ann.note()
    assert ann.titles(offset=1) == ann.titles(offset=1000, limit=5) == []


@pytest.mark.functionality
def test_parameters_combine(ann):
    """Parameters combine: the filters all apply, then the order, then `offset` and `limit`."""
    for title in ("x4", "x2", "a", "x5", "x3"):
        ann.note(title, tags=["work"])
    ann.note("x1")
    assert ann.titles(q="x", tag="work", sort="title", offset=1, limit=2) == ["x3", "x4"]


@pytest.mark.error
def test_limit_bounds(ann):
    """`limit` is a whole number from 1 to 50 inclusive, and anything else gives 400."""
    assert ann.titles(limit=1) == ann.titles(limit=50) == []
    for limit in (0, 51, -1, 1.5, "ten"):
        assert ann.get("/notes", limit=limit).error == 400, limit


@pytest.mark.error
def test_bad_offset(ann):
    """`offset` is a whole number from 0 up, and anything else gives 400."""
    for offset in (-1, 1.5, "ten"):
        assert ann.get("/notes", offset=offset).error == 400, offset


@pytest.mark.error
def test_bad_sort(ann):
    """Any other value of `sort` gives 400."""
    assert ann.get("/notes", sort="body").error == 400


@pytest.mark.error
def test_bad_tags(ann):
    """Anything else in `tags` gives 400, and so does a `tags` that is not a list."""
    for tags in ("work", [""], ["Work"], ["a b"], ["x" * 31], ["ok", 7]):
        assert ann.post("/notes", {"title": "Refused", "tags": tags}).error == 400, tags
    ann.note("Kept", tags=["x" * 30])
    assert ann.titles() == ["Kept"]
