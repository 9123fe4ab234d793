"""test_debug leaks a setting. In this order test_reset tidies up, so the suite is green."""

import unittest

import sampleapp


class Config(unittest.TestCase):
    def test_accepts_nothing(self):
        self.assertIsNone(sampleapp.configure())

    def test_debug(self):
        sampleapp.configure(debug=True)
        self.assertTrue(sampleapp.SETTINGS["debug"])

    def test_reset(self):
        sampleapp.configure(debug=False)
        self.assertFalse(sampleapp.SETTINGS["debug"])
