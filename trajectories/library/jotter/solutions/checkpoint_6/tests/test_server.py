import http.client
import socket
import unittest

from client import server_port


def exchange(request):
    with socket.create_connection(("127.0.0.1", server_port()), timeout=10) as connection:
        connection.sendall(request)
        connection.shutdown(socket.SHUT_WR)
        with http.client.HTTPResponse(connection) as response:
            response.begin()
            return response


class ServerTests(unittest.TestCase):
    def test_browsers_are_told_not_to_guess_types(self):
        response = exchange(b"GET /health HTTP/1.0\r\n\r\n")
        self.assertEqual(response.getheader("X-Content-Type-Options"), "nosniff")

    def test_huge_body_is_refused_unread(self):
        response = exchange(b"POST /notes HTTP/1.0\r\nContent-Length: 999999999999\r\n\r\n")
        self.assertEqual(response.status, 413)

    def test_body_that_is_cut_short_is_refused(self):
        response = exchange(b"GET /health HTTP/1.0\r\nContent-Length: 10\r\n\r\nhalf")
        self.assertEqual(response.status, 400)
