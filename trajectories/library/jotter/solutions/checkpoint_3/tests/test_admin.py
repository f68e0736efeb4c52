import unittest

from client import ADMIN_KEY, call, new_name, sign_up


class AdminTests(unittest.TestCase):
    def setUp(self):
        self.token = sign_up(admin_key=ADMIN_KEY)
        self.name = new_name()
        sign_up(self.name)

    def test_list_users(self):
        _, answer = call("GET", "/admin/users", token=self.token)
        self.assertIn(self.name, [user["name"] for user in answer["users"]])

    def test_suspend_and_reinstate(self):
        _, user = call("POST", f"/admin/users/{self.name}/suspend", token=self.token)
        self.assertEqual(user["suspended"], True)
        _, user = call("POST", f"/admin/users/{self.name}/reinstate", token=self.token)
        self.assertEqual(user["suspended"], False)
