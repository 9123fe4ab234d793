"""Real suites from Debian's packages give plain unittest's outcomes, however they are run.

OSTRAKA_LONG=1 adds the slow ones, and more shard counts.
"""

import json
import os
import unittest

from harness import ROOT, SYSTEM_PYTHON, Project, needs

LONG = bool(os.environ.get("OSTRAKA_LONG"))
PYTHON = ("--python", SYSTEM_PYTHON)


def stdlib(names):
    return [f"test.test_{name}" for name in names.split()]


class RealSuites(Project):
    def assert_same(self, found, expected):
        self.assertEqual(found.keys(), expected.keys())
        # Tornado's performance tests assert timings, which a busy machine upsets.
        moved = [name for name in found if found[name] != expected[name]]
        self.assertEqual([name for name in moved if "performance" not in name], [])

    def compare(self, targets):
        self.command(SYSTEM_PYTHON, ROOT / "tests/e2e/reference.py", "plain.json", *targets)
        expected = json.loads((self.dir / "plain.json").read_text())
        self.assertGreater(len(expected), 100)
        self.assert_same(self.run_report(*targets, *PYTHON, status=None).by_id, expected)
        ids = self.ostraka("list", *targets, *PYTHON).stdout
        ways = [("run", "--list", "-"), ("run", "-j", 2)] if LONG else [("run", "--list", "-")]
        for way in ways + [("gate", count) for count in ((1, 2, 3, 7, 64) if LONG else (3,))]:
            with self.subTest(way):
                self.ostraka(
                    *way, *targets, *PYTHON, "--junit", "r.xml", stdin=ids, status=None, timeout=900
                )
                self.assert_same(self.report("r.xml").by_id, expected)

    @needs("test.test_textwrap")
    def test_doctests_load_tests_subtests_and_shared_ids(self):
        self.compare(stdlib("textwrap configparser csv dataclasses typing ipaddress heapq"))

    @needs("pyflakes.test")
    def test_pyflakes(self):
        folder = self.command(
            SYSTEM_PYTHON, "-c", "import pyflakes.test as t; print(t.__path__[0])"
        )
        names = sorted(n[:-3] for n in os.listdir(folder.stdout.strip()) if n.startswith("test_"))
        self.compare([f"pyflakes.test.{name}" for name in names if LONG or name != "test_api"])

    @needs("tornado.test")
    def test_tornado(self):
        quick = "template escape queues httputil options util routing"
        names = quick + " web gen locks httpserver websocket" * LONG
        self.compare([f"tornado.test.{name}_test" for name in names.split()])

    @unittest.skipUnless(LONG, "slow")
    def test_large_suites(self):
        self.compare(stdlib("argparse collections enum set pathlib"))

    @unittest.skipUnless(LONG, "slow")
    def test_many_fixtures_and_subtests(self):
        self.compare(stdlib("json datetime statistics"))

    @unittest.skipUnless(LONG, "slow")
    def test_costly_fixtures(self):
        self.compare(stdlib("tarfile bz2 lzma gzip random queue"))
