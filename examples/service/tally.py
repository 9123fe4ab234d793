"""A small service that counts words, and loses nothing when it is killed.

    python tally.py PORT DATABASE

PUT /lines/N stores line N, so sending one twice does no harm. GET /counts answers with JSON.
"""

import json
import sqlite3
import sys
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer


def serve(port: int, path: str) -> None:
    database = sqlite3.connect(path, isolation_level=None)
    database.execute("CREATE TABLE IF NOT EXISTS lines (number TEXT PRIMARY KEY, words TEXT)")

    class Handler(BaseHTTPRequestHandler):
        def do_PUT(self) -> None:
            length = int(self.headers["Content-Length"])
            words = self.rfile.read(length)
            if len(words) < length:  # The client gave up half-way.
                return
            database.execute("REPLACE INTO lines VALUES (?, ?)", (self.path, words.decode()))
            self.answer("stored")

        def do_GET(self) -> None:
            lines = database.execute("SELECT words FROM lines")
            self.answer(Counter(word for (words,) in lines for word in words.split()))

        def answer(self, value: object) -> None:
            body = json.dumps(value).encode()
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    HTTPServer(("127.0.0.1", port), Handler).serve_forever()


if __name__ == "__main__":
    serve(int(sys.argv[1]), sys.argv[2])
