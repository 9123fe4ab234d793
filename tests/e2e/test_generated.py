"""Random suites in random orders: outcomes are plain unittest's, and no split changes them.

OSTRAKA_SUITES sets how many are tried; each is seeded by its number.
"""

import json
import os
import random
import sys

from harness import ROOT, Project

# A body, and the outcome that it has. Plain unittest survives the tame ones.
TAME = [
    ("pass", "p"),
    ("print('x' * 5000)", "p"),
    ("self.fail('no')", "f"),
    ("1 / 0", "e"),
    ("sys.exit(0)", "e"),
    ("self.skipTest('later')", "s"),
    ("for i in range(3):\n   with self.subTest(i): self.assertLess(i, 5)", "p"),
    ("for i in range(3):\n   with self.subTest(i): self.assertLess(i, 1)", "f"),
    ("for i in range(3):\n   with self.subTest(i): self.assertLess(1 / i, 1)", "e"),
    ("self.addCleanup(int, 'x')", "e"),
]
WILD = [
    ("os._exit(0)", "e"),
    ("os.kill(os.getpid(), 9)", "e"),
    ("os.fork() and os.wait()", "e"),
    ("t = threading.Thread(target=self.fail); t.start(); t.join()", "f"),
    ("raise KeyboardInterrupt", "e"),
]
SET_UPS = [("pass", None), ("1 / 0", "e"), ("raise unittest.SkipTest('no')", "s")]
TEARDOWNS = [("pass", None), ("1 / 0", "e")]
WILD_FIXTURES = [("sys.exit(0)", "e"), ("os._exit(0)", "e")]
DECORATORS = {
    "@unittest.skip('no')": dict.fromkeys("pfes", "s"),
    "@unittest.expectedFailure": {"p": "f", "f": "s"},
}


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.is_wild = seed % 2
        self.expected = {}

    def fixture(self, lines, heading, choices):
        """Perhaps write a fixture; return the outcome that it forces."""
        if self.random.random() < 0.5:
            return None
        wild = WILD_FIXTURES * self.is_wild
        body, outcome = self.random.choice(choices[:1] * 4 + choices + wild)
        lines.append(f"{heading}: {body}")
        return outcome

    def test(self, lines, name):
        body, outcome = self.random.choice(TAME[:1] * 6 + TAME + WILD * self.is_wild)
        decorator = self.random.choice([None] * 8 + list(DECORATORS))
        if decorator and body in ("pass", "self.fail('no')"):
            lines.append(f" {decorator}")
            outcome = DECORATORS[decorator][outcome]
        lines.append(f" def {name}(self):\n  {body}")
        return outcome

    def module(self, module):
        lines = ["import os, sys, threading, unittest"]
        module_up = self.fixture(lines, "def setUpModule()", SET_UPS)
        module_down = self.fixture(lines, "def tearDownModule()", TEARDOWNS)
        for cls in "ABC"[: self.random.randint(1, 3)]:
            lines.append(f"class {cls}(unittest.TestCase):")
            class_up = self.fixture(lines, " @classmethod\n def setUpClass(cls)", SET_UPS)
            class_down = self.fixture(lines, " @classmethod\n def tearDownClass(cls)", TEARDOWNS)
            for number in range(self.random.randint(1, 4)):
                own = self.test(lines, f"test_{number}")
                outcome = module_up or module_down or class_up or class_down or own
                self.expected[f"{module}.{cls}.test_{number}"] = outcome
        return "\n".join(lines) + "\n"


class Generated(Project):
    def check(self, seed):
        generator = Generator(seed)
        modules = ["test_a", "test_b", "test_c"]
        for module in modules:
            self.write(f"{module}.py", generator.module(module))
        expected, chance = generator.expected, generator.random
        status = int(any(outcome in "fe" for outcome in expected.values()))
        order = chance.sample(list(expected), len(expected))
        self.write("order", "\n".join(order))
        if not generator.is_wild:
            reference = ROOT / "tests/e2e/reference.py"
            self.command(sys.executable, reference, "plain.json", "--list", "order", *modules)
            self.assertEqual(json.loads((self.dir / "plain.json").read_text()), expected)
        listed = self.run_report("--list", "order", status=status)
        self.assertEqual((listed.ids, listed.by_id), (order, expected))
        for way in (("run",), ("run", "-j", chance.randint(2, 4)), ("gate", chance.randint(1, 9))):
            self.ostraka(*way, "--junit", "r.xml", status=status)
            report = self.report("r.xml")
            self.assertEqual((report.by_id, len(report.ids)), (expected, len(order)), way)

    def test_random_suites(self):
        self.env["PYTHONDONTWRITEBYTECODE"] = "1"
        for seed in range(int(os.environ.get("OSTRAKA_SUITES", 12))):
            with self.subTest(seed=seed):
                self.check(seed)
