import unittest

from client import add_note, call, sign_up


class AttachmentTests(unittest.TestCase):
    def setUp(self):
        self.token = sign_up()
        self.path = f"/notes/{add_note(self.token)['id']}/attachments"
        call("POST", f"{self.path}?name=list.txt", b"Milk", self.token)

    def test_download(self):
        self.assertEqual(call("GET", f"{self.path}/list.txt", token=self.token), (200, b"Milk"))

    def test_delete(self):
        call("DELETE", f"{self.path}/list.txt", token=self.token)
        _, answer = call("GET", self.path, token=self.token)
        self.assertEqual(answer["attachments"], [])
