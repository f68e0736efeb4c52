import pytest


def test_a_job_from_start_to_end(guest, ann):
    """Everything that works today must go on working."""
    note = ann.note("Audit", body="Ledgers", tags=["client"])
    ann.upload(note, "scope.txt", b"Scope").expect(201)
    ann.log(note, "2025-03-01", 90, 60)
    assert "Ledgers" in guest.get(ann.share(note)).text
    assert ann.titles(q="ledger", tag="client") == ["Audit"]
    assert ann.report() == (90, 60, [("Audit", 90, 60)])


def test_everything_survives_a_kill(start_server):
    """Everything that works today must go on working."""
    server = start_server()
    ann, bob, admin = server.user(), server.user(), server.admin()
    note = ann.note("Audit", tags=["client"])
    ann.upload(note, "scope.txt", b"Scope").expect(201)
    ann.log(note, "2025-03-01", 90, 60)
    admin.post(f"/admin/users/{bob.name}/suspend").expect(200)
    newest = ann.note()
    ann.delete(newest).expect(204)
    server.restart()
    assert ann.titles(tag="client") == ["Audit"]
    assert ann.get(f"{note}/attachments/scope.txt").content == b"Scope"
    assert ann.entries(note) == [("2025-03-01", 90, 60)]
    assert bob.get("/notes").error == 403
    assert admin.get("/admin/users").status == 200
    assert ann.note() != newest


def test_deleting_a_note_leaves_nothing(server, guest, ann):
    """Everything that works today must go on working."""
    note = ann.note(tags=["client"])
    ann.upload(note, "scope.txt").expect(201)
    ann.log(note, "2025-03-01", 90, 60)
    url = ann.share(note)
    ann.delete(note).expect(204)
    assert guest.get(url).error == ann.get(f"{note}/time").error == 404
    assert not (server.folder_of(note) / "scope.txt").exists()
    assert (ann.titles(tag="client"), ann.report()) == ([], (0, 0, []))


def test_a_change_keeps_what_hangs_on_a_note(ann):
    """Everything that works today must go on working."""
    note = ann.note()
    ann.upload(note, "a").expect(201)
    ann.log(note, "2025-03-01", 90, 60)
    url = ann.share(note)
    ann.patch(note, {"title": "New", "body": "New", "tags": ["new"]}).expect(200)
    assert ann.attachments(note) == [("a", 7)]
    assert ann.entries(note) == [("2025-03-01", 90, 60)]
    assert ann.share(note) == url


def test_suspension_covers_every_feature(ann, admin):
    """Everything that works today must go on working."""
    note = ann.note()
    admin.post(f"/admin/users/{ann.name}/suspend").expect(200)
    for path in ("/notes?q=a", "/report", f"{note}/time", f"{note}/attachments"):
        assert ann.get(path).error == 403, path
    assert ann.post(f"{note}/share").error == 403


def test_logout_covers_every_feature(admin):
    """Everything that works today must go on working."""
    note = admin.note()
    admin.post("/logout").expect(204)
    for path in ("/admin/users", "/report", f"{note}/time", f"{note}/attachments"):
        assert admin.get(path).error == 401, path


@pytest.mark.functionality
def test_suspended_admin(server, admin):
    """Everything that works today must go on working."""
    server.admin().post(f"/admin/users/{admin.name}/suspend").expect(200)
    assert admin.post(f"/admin/users/{admin.name}/reinstate").error == 403


@pytest.mark.functionality
def test_admins_get_no_way_into_a_note(ann, admin):
    """Everything that works today must go on working."""
    note = ann.note()
    ann.log(note, "2025-03-01", 90, 60)
    assert admin.get(f"{note}/time").error == admin.post(f"{note}/share").error == 404
    assert admin.report() == (0, 0, [])


@pytest.mark.functionality
def test_notes_made_at_once(ann, at_once):
    """Everything that works today must go on working."""
    titles = list("abcdefghijkl")
    assert len(set(at_once(ann.note, titles))) == len(titles)
    assert sorted(ann.titles()) == titles


@pytest.mark.functionality
def test_time_logged_at_once(ann, at_once):
    """Everything that works today must go on working."""
    note = ann.note("Audit")
    at_once(lambda minutes: ann.log(note, "2025-03-01", minutes, 1), range(1, 9))
    assert ann.report() == (36, 8, [("Audit", 36, 8)])


@pytest.mark.functionality
def test_shared_at_once(ann, at_once):
    """Everything that works today must go on working."""
    assert len(set(at_once(ann.share, [ann.note()] * 4))) == 1


@pytest.mark.functionality
def test_uploads_at_once(ann, at_once):
    """Everything that works today must go on working."""
    note = ann.note()
    at_once(lambda name: ann.upload(note, name, name.encode() * 1000).expect(201), "abcd")
    for name in "abcd":
        assert ann.get(f"{note}/attachments/{name}").content == name.encode() * 1000


@pytest.mark.error
def test_one_name_registered_at_once(server, at_once):
    """Everything that works today must go on working."""
    replies = at_once(server.register, [server.new_name()] * 4)
    assert sorted(reply.status for reply in replies) == [201, 409, 409, 409]


@pytest.mark.error
def test_malformed_bodies_everywhere(ann):
    """Everything that works today must go on working."""
    note = ann.note()
    for body in (b"", b"null", b'{"title": "\xff"}'):
        for path in ("/register", "/login", "/notes", f"{note}/time"):
            assert ann.post(path, body).error == 400, (path, body)
    assert ann.patch(note, []).error == 400


@pytest.mark.error
def test_refused_change_changes_nothing(ann):
    """Everything that works today must go on working."""
    note = ann.note("Old", tags=["old"])
    assert ann.patch(note, {"title": "New", "tags": ["Not a tag"]}).error == 400
    assert ann.patch(note, {"tags": ["new"], "body": 7}).error == 400
    assert ann.read(note, "title", "tags") == ["Old", ["old"]]


@pytest.mark.error
def test_ids_that_name_nothing(ann):
    """Everything that works today must go on working."""
    for path in ("/notes/first", f"/notes/{10**30}", f"{ann.note()}/nothing"):
        assert ann.get(path).error == 404, path
