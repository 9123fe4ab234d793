import unittest

from voting import ballots


class Ballots(unittest.TestCase):
    def test_empty_urn(self):
        self.assertEqual(ballots([]), {})

    def test_one_vote(self):
        self.assertEqual(ballots(["Kimon"]), {"Kimon": 1})

    def test_spellings(self):
        for spelling in ("kimon", "KIMON", " Kimon "):
            with self.subTest(spelling):
                self.assertEqual(ballots([spelling]), {"Kimon": 1})

    def test_two_names(self):
        self.assertEqual(ballots(["Kimon", "Aristides", "Kimon"]), {"Kimon": 2, "Aristides": 1})
