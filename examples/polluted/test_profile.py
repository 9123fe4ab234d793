import unittest

import sampleapp


class Profile(unittest.TestCase):
    def test_default(self):
        self.assertEqual(sampleapp.greeting("Ada"), "Hello, Ada")

    def test_mentions_name(self):
        self.assertIn("Ada", sampleapp.greeting("Ada"))
