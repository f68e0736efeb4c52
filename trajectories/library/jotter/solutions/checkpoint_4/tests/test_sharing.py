import unittest

from client import add_note, call, sign_up


class SharingTests(unittest.TestCase):
    def setUp(self):
        self.token = sign_up()
        self.path = f"/notes/{add_note(self.token, body='Milk')['id']}/share"
        self.url = call("POST", self.path, token=self.token)[1]["url"]

    def test_page(self):
        status, page = call("GET", self.url)
        self.assertEqual(status, 200)
        self.assertIn(b"Milk", page)

    def test_revoke(self):
        call("DELETE", self.path, token=self.token)
        status, _ = call("GET", self.url)
        self.assertEqual(status, 404)
