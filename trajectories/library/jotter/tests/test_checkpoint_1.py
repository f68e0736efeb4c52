import socket

import pytest


def test_health(guest):
    """`GET /health` | | 200 `{"status": "ok"}`"""
    assert guest.read("/health", "status") == ["ok"]


def test_register(server):
    """`POST /register` | `name`, `password` | 201 `{"name": "ann"}`"""
    name = server.new_name()
    assert server.register(name).expect(201)["name"] == name


def test_create_and_read(ann):
    """`POST /notes` | `title`, optionally `body` | 201 and the note"""
    note = ann.post("/notes", {"title": "Shopping", "body": "Milk"}).expect(201)
    assert (type(note["id"]), note["title"], note["body"]) == (int, "Shopping", "Milk")
    assert ann.get(f"/notes/{note['id']}").expect(200) == note


def test_list(ann, bob):
    """200 `{"notes": [...]}`, the user's own notes, oldest first"""
    for user, title in ((ann, "b"), (bob, "other"), (ann, "c"), (ann, "a")):
        user.note(title)
    assert ann.titles() == ["b", "c", "a"]


def test_change(ann):
    """A change keeps the fields that it does not name."""
    note = ann.note("Old", body="Milk")
    changed = ann.patch(note, {"title": "New"}).expect(200)
    assert (changed["title"], changed["body"]) == ("New", "Milk")
    ann.patch(note, {"body": ""}).expect(200)
    assert ann.read(note, "title", "body") == ["New", ""]


def test_delete(ann):
    """`DELETE /notes/ID` | | 204"""
    note = ann.note("Gone")
    ann.note("Kept")
    ann.delete(note).expect(204)
    assert ann.get(note).error == 404
    assert ann.titles() == ["Kept"]


def test_notes_are_private(ann, bob):
    """Another user's note gives 404, just like one that does not exist."""
    note = ann.note("Mine")
    for path in (note, "/notes/987654321"):
        assert bob.get(path).error == 404
        assert bob.patch(path, {"title": "Yours"}).error == 404
        assert bob.delete(path).error == 404
    assert ann.titles() == ["Mine"]


def test_logout(server, ann):
    """Each login gives a new token. Logging out ends that token and no other."""
    second = server.client(ann.name)
    ann.post("/logout").expect(204)
    assert ann.get("/notes").error == 401
    assert second.titles() == []


def test_restart(start_server):
    """Accounts, tokens and notes survive a restart, even after a kill."""
    server = start_server()
    ann = server.user()
    note = ann.note("Kept", body="Milk")
    server.restart()
    assert ann.read(note, "title", "body") == ["Kept", "Milk"]
    server.login(ann.name).expect(200)


@pytest.mark.functionality
def test_body_is_optional(ann):
    """A new note's body is empty unless one is given."""
    assert ann.read(ann.note(), "body") == [""]


@pytest.mark.functionality
def test_text_is_kept_exactly(ann):
    """Title and body are strings, and are kept exactly as they were sent."""
    title, body = "  Zoë's <b> ", 'one\r\n"two" \N{SNOWMAN} \\ '
    assert ann.read(ann.note(title, body=body), "title", "body") == [title, body]


@pytest.mark.functionality
def test_ids_are_not_used_again(ann):
    """Its id is an integer that is never used again."""
    note = ann.note()
    ann.delete(note).expect(204)
    assert ann.note() != note


@pytest.mark.functionality
def test_unknown_fields(ann):
    """Bodies are JSON objects in UTF-8, and unknown fields are ignored."""
    note = ann.note(colour="red")
    ann.patch(note, '{"id": 987654321, "title": "Café"}'.encode()).expect(200)
    assert ann.read(note, "title") == ["Café"]


@pytest.mark.functionality
def test_idle_client_blocks_nobody(server, guest):
    """It listens on 127.0.0.1, and serves several clients at once."""
    with socket.create_connection(("127.0.0.1", server.port)):
        guest.get("/health").expect(200)


@pytest.mark.error
def test_taken_name(server, ann):
    """Registering a name that is taken gives 409."""
    assert server.register(ann.name, "another password").error == 409
    server.login(ann.name).expect(200)


@pytest.mark.error
def test_bad_name_or_password(server):
    """A name is 1 to 40 lower-case ASCII letters, digits, `_` or `-`, and a password is a string of
    at least 8 characters. Registering with anything else gives 400.
    """
    longest = server.new_name("a_").ljust(40, "x")
    for name in ("", "Ann", "a b", "zoë", "ann\n", longest + "x"):
        assert server.register(name).error == 400, name
    assert server.register(longest, "1234567").error == 400
    server.register(longest, "12345678").expect(201)


@pytest.mark.error
def test_wrong_login(server, ann):
    """Logging in with a wrong password or an unknown name gives 401."""
    assert server.login(ann.name, "not the password").error == 401
    assert server.login(server.new_name()).error == 401


@pytest.mark.error
def test_token_is_needed(guest, ann):
    """Without a valid token they give 401."""
    note = ann.note()
    ann.token = "made-up"
    for client in (guest, ann):
        assert client.get(note).error == 401
        assert client.post("/notes", {"title": "New"}).error == 401
        assert client.post("/logout").error == 401


@pytest.mark.error
def test_blank_title(ann):
    """A blank title, one that is empty or only white space, gives 400 in a new note and in a
    change.
    """
    note = ann.note("Kept")
    for title in ("", " \t\n"):
        assert ann.post("/notes", {"title": title}).error == 400
        assert ann.patch(note, {"title": title}).error == 400
    assert ann.titles() == ["Kept"]


@pytest.mark.error
def test_malformed_body(ann):
    """A body that is not a JSON object, lacks a required field or has a field of the wrong type
    gives 400.
    """
    for body in (b"{", ["title"], {"body": "Milk"}, {"title": 7}, {"title": "A", "body": 7}):
        assert ann.post("/notes", body).error == 400, body


@pytest.mark.error
def test_unknown_path(ann):
    """An unknown path gives 404."""
    assert ann.get("/nowhere").error == 404
