import unittest
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

from client import ADMIN_KEY, PASSWORD, add_note, call, new_name, sign_up


class FeatureTests(unittest.TestCase):
    def setUp(self):
        self.name = new_name()
        self.token = sign_up(self.name)
        self.note = add_note(self.token, "b <i>", body="100% Milk", tags=["work", "home", "work"])
        self.path = f"/notes/{self.note['id']}"

    def send(self, method, path, body=None):
        return call(method, path, body, self.token)

    def titles(self, query):
        return [note["title"] for note in self.send("GET", f"/notes?{query}")[1]["notes"]]

    def test_search_sort_and_pages(self):
        add_note(self.token, "C")
        add_note(self.token, "a")
        self.assertEqual(self.note["tags"], ["home", "work"])
        self.assertEqual(self.titles("sort=title&limit=2&offset=1"), ["b <i>", "C"])
        for query in ("q=%25", "q=mILK", "tag=home"):
            self.assertEqual(self.titles(query), ["b <i>"], query)
        for query in ("q=_", "tag=hom", "tag=", "tag=home+work", "offset=" + "9" * 30):
            self.assertEqual(self.titles(query), [], query)
        for query in ("limit=0", "limit=51", "offset=-1", "sort="):
            self.assertEqual(self.send("GET", f"/notes?{query}")[0], 400, query)

    def test_refused_change_keeps_the_note(self):
        for body in (b"[]", b"\xff", {"title": "\ud800"}, {"title": "x", "tags": ["A"]}):
            self.assertEqual(self.send("PATCH", self.path, body)[0], 400, body)
        self.assertEqual(self.send("GET", self.path), (200, self.note))

    def test_unknown_paths(self):
        for path in ("/nope", "/notes/x", "/notes/" + "9" * 30, "/shared/nope"):
            status, answer = self.send("GET", path)
            self.assertEqual((status, list(answer)), (404, ["error"]), path)

    def test_notes_are_private_even_from_admins(self):
        admin = sign_up(admin_key=ADMIN_KEY)
        for method, tail in (("GET", ""), ("GET", "/attachments"), ("POST", "/share")):
            self.assertEqual(call(method, self.path + tail, token=admin)[0], 404)
            self.assertEqual(call(method, self.path + tail)[0], 401)

    def test_suspension(self):
        account = {"name": new_name(), "password": PASSWORD, "admin_key": ""}
        self.assertEqual(call("POST", "/register", account)[0], 403)
        self.assertEqual(self.send("GET", "/admin/users")[0], 403)
        admin = sign_up(admin_key=ADMIN_KEY)
        for action, status in (("suspend", 403), ("reinstate", 200)):
            call("POST", f"/admin/users/{self.name}/{action}", token=admin)
            self.assertEqual(self.send("GET", "/notes")[0], status)

    def test_attachments(self):
        files, name = f"{self.path}/attachments", ".plän 100%.pdf"
        self.assertEqual(self.send("POST", f"{files}?name={quote(name)}", bytes(65536))[0], 201)
        self.assertEqual(self.send("POST", f"{files}?name={quote(name)}", bytes(65537))[0], 413)
        for bad in ("", "..", "a%2Fb", "a%00", "%FF", "x" * 101):
            self.assertEqual(self.send("POST", f"{files}?name={bad}", b"x")[0], 400, bad)
        self.assertEqual(self.send("GET", files)[1]["attachments"], [{"name": name, "size": 65536}])
        self.assertEqual(self.send("GET", f"{files}/{quote(name)}"), (200, bytes(65536)))
        self.assertEqual(self.send("DELETE", f"{files}/{quote(name)}")[0], 204)
        self.assertEqual(self.send("GET", f"{files}/{quote(name)}")[0], 404)

    def test_sharing(self):
        with ThreadPoolExecutor(4) as pool:
            answers = pool.map(lambda _: self.send("POST", f"{self.path}/share"), range(8))
        (url,) = {answer["url"] for _, answer in answers}
        self.assertIn(b"<h1>b &lt;i&gt;</h1>", call("GET", url)[1])
        self.assertEqual(self.send("DELETE", f"{self.path}/share")[0], 204)
        self.assertEqual(call("GET", url)[0], 404)

    def test_time_report(self):
        entry = {"date": "2025-03-01", "minutes": 90, "billable_minutes": 60}
        for change, status in (
            ({}, 201),
            ({"date": "2025-03-02"}, 201),
            ({"date": "2025-02-29"}, 400),
            ({"date": "20250301"}, 400),
            ({"billable_minutes": True}, 400),
            ({"billable_minutes": 91}, 400),
        ):
            self.assertEqual(self.send("POST", f"{self.path}/time", entry | change)[0], status)
        _, report = self.send("GET", "/report?to=2025-03-01")
        self.assertEqual((report["minutes"], report["billable_minutes"]), (90, 60))
        self.send("DELETE", self.path)
        self.assertEqual(self.send("GET", "/report")[1]["notes"], [])
