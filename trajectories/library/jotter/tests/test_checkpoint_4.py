import html
import re

import pytest


def test_link(ann):
    """KEY is random, and at least 20 ASCII letters, digits, `_` or `-` long."""
    first, second = ann.share(ann.note()), ann.share(ann.note())
    assert re.fullmatch(r"/shared/[A-Za-z0-9_-]{20,}", first)
    assert first != second


def test_page_needs_no_login(guest, ann):
    """The page needs no login."""
    page = guest.get(ann.share(ann.note("Shopping", body="Buttermilk")))
    assert page.status == 200
    assert "Shopping" in page.text
    assert "Buttermilk" in page.text


def test_page_is_html(guest, ann):
    """It is HTML, with the content type `text/html; charset=utf-8`."""
    page = guest.get(ann.share(ann.note(body="Zoë \N{SNOWMAN}")))
    assert page.content_type.lower() == "text/html; charset=utf-8"
    assert "Zoë \N{SNOWMAN}" in html.unescape(page.text)


def test_revoke(guest, ann):
    """Revoking a link makes it give 404 from then on."""
    note = ann.note()
    url, other = ann.share(note), ann.share(ann.note())
    ann.delete(f"{note}/share").expect(204)
    assert guest.get(url).error == 404
    assert guest.get(other).status == 200


def test_body_is_text(guest, ann):
    """a reader sees any `<`, `>` or `&` just as it was typed, and none of it becomes markup."""
    body = "<script>alert(1)</script> &lt; {title}"
    page = guest.get(ann.share(ann.note(body=body))).text
    assert "<script>alert" not in page
    assert body in html.unescape(page)


def test_title_is_text(guest, ann):
    """Title and body are shown as text"""
    title = "</title><marquee>Q&amp;A"
    page = guest.get(ann.share(ann.note(title))).text
    assert "<marquee" not in page
    assert title in html.unescape(page)


def test_page_follows_the_note(guest, ann):
    """It shows the note's title and body as they are now, so later changes appear in it."""
    note = ann.note("Draft1", body="Draft2")
    url = ann.share(note)
    assert "Draft1" in guest.get(url).text
    ann.patch(note, {"title": "Final1", "body": "Final2"}).expect(200)
    assert set(re.findall(r"Draft\d|Final\d", guest.get(url).text)) == {"Final1", "Final2"}


@pytest.mark.functionality
def test_one_link_for_a_note(ann):
    """Sharing a note that is already shared gives the same link."""
    note = ann.note()
    assert ann.share(note) == ann.share(note)


@pytest.mark.functionality
def test_sharing_again(guest, ann):
    """Sharing the note again gives a new link."""
    note = ann.note()
    old = ann.share(note)
    ann.delete(f"{note}/share").expect(204)
    assert guest.get(ann.share(note)).status == 200
    assert guest.get(old).error == 404


@pytest.mark.functionality
def test_deleted_note(guest, ann):
    """Deleting a note revokes its link."""
    note = ann.note()
    url = ann.share(note)
    ann.delete(note).expect(204)
    assert guest.get(url).error == 404


@pytest.mark.functionality
def test_links_survive_a_restart(start_server):
    """Links survive a restart."""
    server = start_server()
    ann = server.user()
    url = ann.share(ann.note("Shopping"))
    server.restart()
    assert "Shopping" in server.guest.get(url).text


@pytest.mark.functionality
def test_page_holds_nothing_else(guest, ann):
    """It shows neither the note's tags nor its owner's name."""
    page = guest.get(ann.share(ann.note("Shopping", tags=["hush-hush"]))).text
    assert "Shopping" in page
    assert "hush-hush" not in page
    assert ann.name not in page


@pytest.mark.functionality
def test_shared_note_stays_private(guest, ann, bob):
    """Sharing opens only the page. The note's other requests stay private to its owner."""
    note = ann.note()
    ann.share(note)
    assert bob.get(note).error == bob.get(f"{note}/attachments").error == 404
    assert guest.get(note).error == 401


@pytest.mark.error
def test_owner_only(guest, ann, bob):
    """Only the owner can make or revoke a link: another user's note gives 404, as an unknown one
    does, and a request without a valid token gives 401.
    """
    note = ann.note()
    url = ann.share(note)
    for client, path, status in ((bob, note, 404), (ann, "/notes/987654", 404), (guest, note, 401)):
        assert client.post(f"{path}/share").error == status
        assert client.delete(f"{path}/share").error == status
    assert guest.get(url).status == 200


@pytest.mark.error
def test_nothing_to_revoke(ann):
    """Revoking gives 404 when the note has no link."""
    note = ann.note()
    assert ann.delete(f"{note}/share").error == 404
    ann.share(note)
    ann.delete(f"{note}/share").expect(204)
    assert ann.delete(f"{note}/share").error == 404


@pytest.mark.error
def test_unknown_key(guest, ann):
    """An unknown KEY gives 404, with the usual JSON error."""
    url = ann.share(ann.note())
    assert guest.get(url[:-4] + "0000").error == 404
