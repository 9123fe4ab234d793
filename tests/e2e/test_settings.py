"""[tool.ostraka] in pyproject.toml."""

import sys
import unittest

from harness import Project


@unittest.skipIf(sys.version_info < (3, 11), "needs tomllib")
class Settings(Project):
    def setUp(self):
        super().setUp()
        self.write(
            "check_a.py",
            """
            import unittest, ostraka
            class T(unittest.TestCase):
                @ostraka.tag("a")
                def test_a(self): self.fail([ostraka.param(name) for name in "xyz"])
                @ostraka.tag("b")
                def test_b(self): pass
                def test_c(self): pass
            """,
        )

    def settings(self, *lines):
        self.write("pyproject.toml", "\n".join(("[tool.ostraka]", "pattern = 'check*'", *lines)))

    def test_each_kind_of_value(self):
        self.settings(
            "junit = 'set.xml'",
            "retries = 1",
            "timeout = 30.5",
            "failfast = true",
            "verbose = false",
            "tag = ['a', 'b']",
            "test-param = {x = 'one', y = 2, z = true}",
        )
        self.ostraka("run", status=1)
        report = self.report("set.xml")
        self.assertEqual(report.outcomes, "fs")
        self.assertIn("['one', '2', 'true']", report.text("test_a"))
        self.assertEqual(len(report.case("test_a").findall("rerunFailure")), 1)

    def test_flags_win(self):
        self.settings("name = 'set'", "retries = 1", "tag = ['b']", "test-param = {x = 1, y = 1}")
        report = self.run_report(
            "--name=flag", "--retries=0", "--tag=a", "--test-param=x=2", status=1
        )
        self.assertEqual((report.root.get("name"), report.outcomes), ("flag", "f"))
        self.assertIsNone(report.case("test_a").find("rerunFailure"))
        self.assertIn("['2', '1', None]", report.text("test_a"))

    def test_flags_win_over_keys_that_would_undo_them(self):
        ids = ["check_a.T.test_c", "check_a.T.test_b"]
        self.write("list", "\n".join(ids))
        self.settings("order = 'reverse'", "jobs = 2", "shard = '0/9'")
        for words in (["--list", "list"], ["--id", ids[0], "--id", ids[1]]):
            report = self.run_report(*words)
            self.assertEqual(report.ids, ids)
            self.assertNotIn("at a time", report.stderr)
        self.assertNotIn("at a time", self.ostraka("run-list", ".", "list", "r.xml", "n").stderr)
        self.settings("test-disable-timeout = true", "verbose = true")
        self.suite("def test_a(self): time.sleep(99)\ndef test_b(self): pass", "slow.py")
        report = self.run_report("slow.py", "--timeout", 0.1, "-q", status=1)
        self.assertNotIn("test_b", report.stderr)

    def test_no_key_drops_a_failure_from_a_rerun(self):
        self.ostraka("run", "-p", "check*", "--junit", "first.xml", status=1)
        self.settings("tag = ['-a']")
        self.assertEqual(self.run_report("--failed", "first.xml", status=1).outcomes, "f")

    def test_bazels_variables_win(self):
        self.settings("junit = 'set.xml'", "match = ['test_a']")
        self.ostraka("run", env={"TESTBRIDGE_TEST_ONLY": "test_b", "XML_OUTPUT_FILE": "bazel.xml"})
        self.assertEqual(self.report("bazel.xml").ids, ["check_a.T.test_b"])

    def test_each_command_takes_the_keys_that_it_knows(self):
        self.settings("tag = ['b']", "retries = 1", "budget = 60")
        self.assertEqual(self.ostraka("list").stdout, "check_a.T.test_b\n")
        self.assertIn("PASS cases=1 ", self.ostraka("gate", "2").stdout)
        self.ostraka("blame", "check_a.T.test_b")
        self.ostraka("hunt")

    def test_mistakes_are_named(self):
        for line, cause in (
            ("retires = 1", "retires"),
            ("retires = []", "retires"),
            ("[tool.ostraka.extra]", "extra"),
            ("retries = 'many'", "retries"),
            ("retries = -1", "retries"),
            ("failfast = 'yes'", "failfast"),
            ("tag = [['a']]", "tag"),
            ("name = 2020-01-01", "name"),
            ("name = ?", "line 3"),
        ):
            with self.subTest(line):
                self.settings(line)
                errors = self.ostraka("run", status=2).stderr
                self.assertIn(cause, errors)
                self.assertIn("pyproject.toml", errors)

    def test_every_spelling_of_the_table(self):
        for text in (
            "[ tool . 'ostraka' ] # settings\npattern = 'check*'",
            "[tool]\nostraka.pattern = 'check*'",
            "[tool]\nostraka = {pattern = 'check*'}",
            "tool.ostraka.pattern = 'check*'",
        ):
            with self.subTest(text):
                self.write("pyproject.toml", text)
                self.assertEqual(len(self.ostraka("list").stdout.split()), 3)

    def test_without_the_table_the_file_is_not_parsed(self):
        self.write("pyproject.toml", "[project]\ndependencies = ['ostraka']\nnot toml at all")
        self.ostraka("run", "check_a.T.test_b")
