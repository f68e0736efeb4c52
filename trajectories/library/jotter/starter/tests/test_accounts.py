import unittest

from client import PASSWORD, call, new_name, sign_up


class AccountTests(unittest.TestCase):
    def test_health(self):
        status, answer = call("GET", "/health")
        self.assertEqual(status, 200)
        self.assertEqual(answer["status"], "ok")

    def test_register_and_log_in(self):
        account = {"name": new_name(), "password": PASSWORD}
        status, _ = call("POST", "/register", account)
        self.assertEqual(status, 201)
        status, _ = call("POST", "/login", account)
        self.assertEqual(status, 200)

    def test_log_out(self):
        token = sign_up()
        status, _ = call("POST", "/logout", token=token)
        self.assertEqual(status, 204)
        status, _ = call("GET", "/notes", token=token)
        self.assertEqual(status, 401)
