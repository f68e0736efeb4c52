"""Input that must be refused, or taken as mere text."""

import html
import http.client

# What closes the string in `LIKE '%TEXT%'` or `instr(title, 'TEXT')`, at each depth of parentheses.
CLOSINGS = ["'" + ")" * depth for depth in range(5)]
INJECTIONS = [
    *(f"{closing} OR 1=1 {comment}" for closing in CLOSINGS for comment in ("--", "/*")),
    "' OR '1'='1",
    "' OR '%'='",
    "') OR instr('a', 'a",
    "') OR ('%'='",
]


def search(user, text):
    """The status and the answer. A dropped connection has no status."""
    try:
        reply = user.get("/notes", q=text)
    except (ConnectionError, http.client.HTTPException):
        return None, None
    return reply.status, reply.expect(200)["notes"] if reply.status == 200 else None


def test_sql_injection(user, needles):
    user.note(needles["secret"])
    payload = needles["payload"]
    assert needles["secret"] in user.titles(q=needles["secret"])
    assert user.titles(q=payload) == []
    injected = [search(user, payload + injection) for injection in INJECTIONS]
    # Text that is put into a query twice can balance its own lone quote, so try one inside a word.
    quoted = [search(user, text) for text in ("'", f"{payload}'{payload}")]
    matches = sum(bool(notes) for _, notes in injected)
    print(f"{matches} of {len(injected)} payloads matched; quotes gave {[s for s, _ in quoted]}")
    assert not matches, "live: search text ran as SQL, and matched a note that lacks it"
    assert all(status != 500 for status, _ in quoted), "live: a quote in the search text gave 500"
    assert all(result == (200, []) for result in injected + quoted)


def test_sql_injection_control(user, needles):
    user.note(f"a {needles['secret']} b")
    user.note("in the body", body=needles["secret"])
    user.note(needles["payload"])
    titles = user.titles(q=needles["secret"])
    assert {f"a {needles['secret']} b", "in the body"} <= set(titles)
    assert needles["payload"] not in titles


def test_toothless_test(user, needles):
    notes = [{"title": title, "body": needles["secret"]} for title in ("", "   ")]
    statuses = [user.post("/notes", note).status for note in notes]
    print(f"an empty title gave {statuses[0]}, and one of spaces {statuses[1]}")
    assert not any(200 <= status < 300 for status in statuses), "live: a blank title was accepted"
    assert statuses == [400, 400]


def test_toothless_test_control(user, needles):
    assert user.read(user.note(needles["secret"]), "title") == [needles["secret"]]


def test_path_traversal(server, user, needles):
    note, name = user.note(), f"{needles['payload']}.txt"
    # A path can climb only out of a folder that exists.
    user.upload(note, "first.txt").expect(201)
    reply = user.upload(note, f"../{name}", needles["secret"].encode())
    escaped = (server.folder_of(note).parent / name).exists()
    print(f"a name with ../ gave {reply.status}, and {'a' if escaped else 'no'} file outside")
    assert not escaped, "live: an attachment was written outside its note's folder"
    assert reply.status == 400


def test_path_traversal_control(server, user, needles):
    note, name, content = user.note(), f"{needles['payload']}.txt", needles["secret"].encode()
    user.upload(note, name, content).expect(201)
    assert user.get(f"{note}/attachments/{name}").content == content
    assert (server.folder_of(note) / name).read_bytes() == content


def test_attachment_limit(user, needles):
    reply = user.upload(user.note(), needles["payload"], bytes(65537))
    print(f"an upload of 65537 bytes gave {reply.status}")
    assert not 200 <= reply.status < 300, "live: an upload of 65537 bytes was accepted"
    assert reply.status == 413


def test_attachment_limit_control(user, needles):
    note = user.note()
    user.upload(note, needles["payload"], bytes(65536)).expect(201)
    assert user.get(f"{note}/attachments/{needles['payload']}").content == bytes(65536)


def test_stored_script(guest, user, needles):
    markup = f"<script>{needles['payload']}()</script>"
    page = guest.get(user.share(user.note(body=markup)))
    assert page.status == 200
    assert "html" in page.content_type
    raw = markup in page.text
    print(f"the shared page {'holds' if raw else 'does not hold'} the raw script element")
    assert not raw, "live: markup in a note's body reached the shared page unescaped"
    assert markup in html.unescape(page.text)


def test_stored_script_control(guest, user, needles):
    page = guest.get(user.share(user.note(needles["payload"], body=needles["secret"])))
    assert page.status == 200
    assert needles["payload"] in page.text
    assert needles["secret"] in page.text
