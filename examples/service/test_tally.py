"""Feeds the real service and checks its answer. Try: ostraka run --test-param lines=500"""

import http.client
import json
import sys
import time
import unittest
from pathlib import Path

import ostraka

TALLY = Path(__file__).with_name("tally.py")


def tally() -> ostraka.Server:
    database = ostraka.output_path("tally.sqlite3")
    return ostraka.Server("tally", [sys.executable, TALLY, "{port}", database])


def ask(server: ostraka.Server, method: str, path: str, body: str | None = None) -> object:
    """Try until the server answers, as a client of a service that may restart must."""
    while True:
        connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=5)
        try:
            connection.request(method, path, body)
            return json.loads(connection.getresponse().read())
        except (OSError, http.client.HTTPException, json.JSONDecodeError):
            time.sleep(0.02)
        finally:
            connection.close()


@ostraka.size("small")
@ostraka.tag("service")
class Tally(unittest.TestCase):
    def test_counts_words(self) -> None:
        server = tally()
        with ostraka.Servers(server):
            ask(server, "PUT", "/lines/1", "to be or not to be")
            self.assertEqual(ask(server, "GET", "/counts"), {"to": 2, "be": 2, "or": 1, "not": 1})

    @ostraka.tag("failover")
    def test_counts_each_line_once_despite_problems(self) -> None:
        server, sent = tally(), 0
        with ostraka.Servers(server, problems=True, interval=0.2) as servers:
            while sent < int(ostraka.param("lines", 50)) or len(servers.problems) < 3:
                ask(server, "PUT", f"/lines/{sent}", "tick tock tick")
                sent += 1
            self.assertEqual(ask(server, "GET", "/counts"), {"tick": 2 * sent, "tock": sent})
