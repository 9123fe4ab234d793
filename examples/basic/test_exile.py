import time
import unittest

from voting import ballots, exiled


class Quorum(unittest.TestCase):
    def test_no_votes(self):
        self.assertIsNone(exiled({}, quorum=0))

    def test_too_few(self):
        self.assertIsNone(exiled({"Kimon": 5999}, quorum=6000))


class Assembly(unittest.TestCase):
    """Its fixture is costly, so a balanced split keeps these tests together."""

    @classmethod
    def setUpClass(cls):
        time.sleep(0.2)
        cls.counts = ballots(["Kimon"] * 4000 + ["Aristides"] * 2500)

    def test_total(self):
        self.assertEqual(sum(self.counts.values()), 6500)

    def test_verdict(self):
        self.assertEqual(exiled(self.counts, quorum=6000), "Kimon")
