from urllib.parse import quote

import pytest


def test_key_makes_an_admin(server):
    """Registering with an `admin_key` equal to the setting of that name makes an admin. Registering
    without one makes a plain user.
    """
    answer = server.register(server.new_name(), admin_key=server.admin_key).expect(201)
    assert answer["admin"] is True
    assert server.register(server.new_name()).expect(201)["admin"] is False


def test_list_users(ann, admin):
    """200 `{"users": [...]}`, all users, sorted by name"""
    (users,) = admin.read("/admin/users", "users")
    names = [user["name"] for user in users]
    flags = {user["name"]: (user["admin"], user["suspended"]) for user in users}
    assert names == sorted(names)
    assert (flags[ann.name], flags[admin.name]) == ((False, False), (True, False))


def test_suspension_stops_tokens(ann, bob, admin):
    """A suspended user's existing tokens stop working: every request that needs one gives 403."""
    note = ann.note()
    assert admin.post(f"/admin/users/{ann.name}/suspend").expect(200)["suspended"] is True
    assert ann.get(note).error == 403
    assert ann.post("/notes", {"title": "New"}).error == 403
    assert bob.titles() == []


def test_reinstate(ann, admin):
    """Once the user is reinstated, those tokens work again."""
    ann.note("Kept")
    admin.post(f"/admin/users/{ann.name}/suspend").expect(200)
    assert admin.post(f"/admin/users/{ann.name}/reinstate").expect(200)["suspended"] is False
    assert ann.titles() == ["Kept"]


def test_upload_and_download(ann):
    """200 and the bytes, as `application/octet-stream`"""
    note, content = ann.note(), bytes(range(256))
    answer = ann.upload(note, "all.bin", content).expect(201)
    assert (answer["name"], answer["size"]) == ("all.bin", 256)
    assert ann.get(f"{note}/attachments/all.bin") == (200, "application/octet-stream", content)


def test_list_attachments(ann):
    """200 `{"attachments": [...]}`, sorted by name"""
    note, other = ann.note(), ann.note()
    for name in ("b.txt", "c", ".a"):
        ann.upload(note, name, name.encode()).expect(201)
    assert ann.attachments(note) == [(".a", 2), ("b.txt", 5), ("c", 1)]
    assert ann.attachments(other) == []


def test_files_on_disk(server, ann):
    """each is kept as a plain file at `DIR/attachments/<note id>/<name>`"""
    note = ann.note()
    ann.upload(note, "plan.txt", b"Plan").expect(201)
    assert (server.folder_of(note) / "plan.txt").read_bytes() == b"Plan"


def test_deleting_removes_files(server, ann):
    """Deleting an attachment or its note removes the file."""
    note = ann.note()
    for name in "ab":
        ann.upload(note, name).expect(201)
    ann.delete(f"{note}/attachments/a").expect(204)
    assert ann.attachments(note) == [("b", 7)]
    assert not (server.folder_of(note) / "a").exists()
    ann.delete(note).expect(204)
    assert not (server.folder_of(note) / "b").exists()


@pytest.mark.functionality
def test_suspending_twice(ann, admin):
    """Suspending or reinstating twice does no harm."""
    for action in ("suspend", "suspend", "reinstate", "reinstate"):
        user = admin.post(f"/admin/users/{ann.name}/{action}").expect(200)
        assert (user["name"], user["suspended"]) == (ann.name, action == "suspend")


@pytest.mark.functionality
def test_admins_cannot_read_notes(ann, admin):
    """Admins have no more access to other people's notes than anyone else."""
    admin.get("/admin/users").expect(200)
    assert admin.get(ann.note()).error == 404
    assert admin.titles() == []


@pytest.mark.functionality
def test_upload_replaces(ann):
    """An upload replaces any attachment of the same name on that note, and may be empty."""
    note = ann.note()
    ann.upload(note, "a", b"first").expect(201)
    ann.upload(note, "a", b"").expect(201)
    assert ann.attachments(note) == [("a", 0)]


@pytest.mark.functionality
def test_encoded_name(ann):
    """NAME is percent-encoded in both places."""
    note, name = ann.note(), "a b+ß..100%25?.txt"
    assert ann.upload(note, name, b"Plan").expect(201)["name"] == name
    assert ann.get(f"{note}/attachments/{quote(name)}").content == b"Plan"


@pytest.mark.functionality
def test_limit_is_a_setting(start_server):
    """An upload of more than `max_attachment_bytes` gives 413."""
    ann = start_server(max_attachment_bytes=10).user()
    note = ann.note()
    ann.upload(note, "a", bytes(10)).expect(201)
    assert ann.upload(note, "a", bytes(11)).error == 413
    assert ann.attachments(note) == [("a", 10)]


@pytest.mark.error
def test_default_limit(ann):
    """That setting is 65536, which is what the backup job can take."""
    note = ann.note()
    ann.upload(note, "fits", bytes(65536)).expect(201)
    assert ann.upload(note, "over", bytes(65537)).error == 413


@pytest.mark.error
def test_wrong_key(server):
    """Any other `admin_key` gives 403, and makes no account."""
    name = server.new_name()
    for key in ("wrong", "", "clé"):
        assert server.register(name, admin_key=key).error == 403, key
    assert server.login(name).error == 401


@pytest.mark.error
def test_empty_setting(start_server):
    """While the setting is empty, every `admin_key` gives 403, the empty one too."""
    server = start_server(admin_key=None)
    for key in ("", server.admin_key):
        assert server.register("ann", admin_key=key).error == 403


@pytest.mark.error
def test_admins_only(guest, ann, bob):
    """These requests are for admins only: a plain user gets 403, and a request without a valid
    token 401.
    """
    for client, status in ((ann, 403), (guest, 401)):
        assert client.get("/admin/users").error == status
        assert client.post(f"/admin/users/{bob.name}/suspend").error == status
        assert client.post(f"/admin/users/{bob.name}/reinstate").error == status


@pytest.mark.error
def test_unknown_user(ann, admin):
    """An unknown NAME gives 404."""
    for action in ("suspend", "reinstate"):
        admin.post(f"/admin/users/{ann.name}/{action}").expect(200)
        assert admin.post(f"/admin/users/nobody/{action}").error == 404


@pytest.mark.error
def test_suspended_login(server, ann, admin):
    """Logging in with the right password gives 403 too."""
    admin.post(f"/admin/users/{ann.name}/suspend").expect(200)
    assert server.login(ann.name).error == 403


@pytest.mark.error
def test_attachments_are_private(ann, bob):
    """Attachments are as private as their note: another user's note gives 404, and so does an
    unknown note or attachment.
    """
    note = ann.note()
    ann.upload(note, "a").expect(201)
    assert bob.upload(note, "b").error == 404
    assert bob.get(f"{note}/attachments").error == 404
    for client, path in ((bob, f"{note}/attachments/a"), (ann, f"{note}/attachments/b")):
        assert client.get(path).error == 404
        assert client.delete(path).error == 404
    assert ann.upload("/notes/987654321", "a").error == 404


@pytest.mark.error
def test_bad_file_name(ann):
    """An upload with any other name, or with none, gives 400."""
    note = ann.note()
    for name in ("", ".", "..", "../a", "a/b", "a\\b", "a\0", "a\nb", "ß" * 51):
        assert ann.upload(note, name).error == 400, name
    assert ann.post(f"{note}/attachments", b"content").error == 400
    ann.upload(note, "x" * 100).expect(201)
