import unittest

from client import add_note, call, sign_up


class TimeTests(unittest.TestCase):
    def setUp(self):
        self.token = sign_up()
        self.path = f"/notes/{add_note(self.token)['id']}/time"
        for date, minutes in (("2025-03-02", 45), ("2025-03-01", 90)):
            call("POST", self.path, {"date": date, "minutes": minutes}, self.token)

    def test_entries_are_listed_by_date(self):
        _, answer = call("GET", self.path, token=self.token)
        self.assertEqual([entry["minutes"] for entry in answer["entries"]], [90, 45])

    def test_report(self):
        _, report = call("GET", "/report", token=self.token)
        self.assertEqual(report["minutes"], 135)

    def test_report_for_one_day(self):
        _, report = call("GET", "/report?from=2025-03-02&to=2025-03-02", token=self.token)
        self.assertEqual(report["minutes"], 45)
