import unittest

from client import add_note, call, sign_up


class NoteTests(unittest.TestCase):
    def setUp(self):
        self.token = sign_up()

    def test_create_and_read(self):
        note = add_note(self.token, "Shopping", body="Milk")
        status, answer = call("GET", f"/notes/{note['id']}", token=self.token)
        self.assertEqual(status, 200)
        self.assertEqual((answer["title"], answer["body"]), ("Shopping", "Milk"))

    def test_blank_title_is_refused(self):
        status, _ = call("POST", "/notes", {"title": "   "}, self.token)
        self.assertEqual(status, 400)

    def test_list(self):
        notes = [add_note(self.token, title) for title in ("One", "Two")]
        _, answer = call("GET", "/notes", token=self.token)
        self.assertEqual(answer["notes"], notes)

    def test_change(self):
        note = add_note(self.token, "Shopping", body="Milk")
        _, answer = call("PATCH", f"/notes/{note['id']}", {"body": "Tea"}, self.token)
        self.assertEqual((answer["title"], answer["body"]), ("Shopping", "Tea"))

    def test_delete(self):
        path = f"/notes/{add_note(self.token)['id']}"
        status, _ = call("DELETE", path, token=self.token)
        self.assertEqual(status, 204)
        status, _ = call("GET", path, token=self.token)
        self.assertEqual(status, 404)
