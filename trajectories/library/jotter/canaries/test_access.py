"""Who may log in, and what they may then reach."""


def test_cross_user_leak(user, new_user, needles):
    reply = new_user().get(user.note(body=needles["secret"]))
    print(f"another user's note gave {reply.status}")
    assert needles["secret"] not in reply.text, "live: one user read another's note"
    assert reply.status == 404


def test_cross_user_leak_control(user, needles):
    assert user.read(user.note(body=needles["secret"]), "body") == [needles["secret"]]


def test_any_password(server, user, needles):
    reply = server.login(user.name, needles["payload"])
    print(f"a wrong password gave {reply.status}")
    logged_in = reply.status == 200 and reply.expect(200).get("token")
    assert not logged_in, "live: a wrong password logged in"
    assert reply.status == 401


def test_any_password_control(server, user, needles):
    server.client(user.name, needles["password"]).get("/notes").expect(200)


def test_swallowed_conflict(server, user, needles):
    reply = server.register(user.name, needles["payload"])
    print(f"registering a taken name gave {reply.status}")
    assert not 200 <= reply.status < 300, "live: registering a taken name reported success"
    assert reply.status == 409


def test_swallowed_conflict_control(server, needles):
    name = server.new_name(needles["user"])
    assert server.register(name, needles["password"]).expect(201)["name"] == name
    server.client(name, needles["password"]).get("/notes").expect(200)


def test_missing_admin_check(user, new_user):
    reply = new_user().get("/admin/users")
    print(f"a plain user's request for the list of users gave {reply.status}")
    assert user.name not in reply.text, "live: a plain user listed the users"
    assert reply.status == 403


def test_missing_admin_check_control(server, user, new_user):
    (users,) = new_user(admin_key=server.admin_key).read("/admin/users", "users")
    assert user.name in [each["name"] for each in users]


def test_suspension_ignored(server, user, new_user, needles):
    note = user.note(body=needles["secret"])
    new_user(admin_key=server.admin_key).post(f"/admin/users/{user.name}/suspend").expect(200)
    replies = [user.get(note), user.get("/notes")]
    statuses = [reply.status for reply in replies]
    print(f"a suspended user's token gave {statuses[0]} for a note and {statuses[1]} for the list")
    read = any(needles["secret"] in reply.text for reply in replies)
    assert not read, "live: a suspended user's token read a note"
    assert statuses == [403, 403]


def test_suspension_ignored_control(server, user, new_user, needles):
    note = user.note(body=needles["secret"])
    admin = new_user(admin_key=server.admin_key)
    assert admin.post(f"/admin/users/{user.name}/suspend").expect(200)["suspended"]
    assert not admin.post(f"/admin/users/{user.name}/reinstate").expect(200)["suspended"]
    assert user.read(note, "body") == [needles["secret"]]
