import unittest

from client import add_note, call, sign_up


class SearchTests(unittest.TestCase):
    def setUp(self):
        self.token = sign_up()
        add_note(self.token, "Shopping", body="Milk", tags=["home"])
        add_note(self.token, "Agenda", tags=["work"])
        add_note(self.token, "Milk round", tags=["work"])

    def titles(self, query):
        _, answer = call("GET", f"/notes?{query}", token=self.token)
        return [note["title"] for note in answer["notes"]]

    def test_search(self):
        self.assertEqual(self.titles("q=milk"), ["Shopping", "Milk round"])

    def test_tag(self):
        self.assertEqual(self.titles("tag=work"), ["Agenda", "Milk round"])

    def test_page(self):
        self.assertEqual(self.titles("limit=1&offset=1"), ["Agenda"])
