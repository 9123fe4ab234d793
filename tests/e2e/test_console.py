"""What a person sees."""

import os
import pty
import re

from harness import OSTRAKA, Project

FAILING = "def test_a(self): pass\ndef test_b(self): self.assertEqual(1, 2)"


class Console(Project):
    def on_a_terminal(self, **env):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        process = self.start([OSTRAKA, "run"], env={"TERM": "xterm"} | env, stderr=theirs)
        os.close(theirs)
        process.wait(60)
        return os.read(ours, 65536).decode()

    def test_a_terminal_gets_a_bar_and_colour(self):
        self.suite("def test_a(self): time.sleep(0.4)")
        shown = self.on_a_terminal()
        self.assertRegex(shown, r"Running.*0/1.*test_a\.T\.test_a")
        self.assertIn("\033[1;32m", shown)
        self.assertNotRegex(self.on_a_terminal(NO_COLOR="1"), "\033\\[[0-9;]*m")

    def test_a_failure_has_a_clean_traceback_and_a_command_that_repeats_it(self):
        self.suite(
            FAILING + "\nlocals()[\"test_b's $HOME\"] = locals().pop('test_b')",
            "my tests/test_a.py",
        )
        done = self.ostraka("run", "my tests", status=1)
        self.assertEqual(done.stdout, "FAIL cases=2 failures=1 errors=0 skipped=0\n")
        self.assertEqual(done.stderr.count('File "'), 1)
        self.assertNotIn("\033", done.stderr)
        again = self.command("sh", "-c", re.search("Repeat (.*)", done.stderr)[1], status=1)
        self.assertEqual(again.stdout, "FAIL cases=1 failures=1 errors=0 skipped=0\n")

    def test_verbose_quiet_slowest_and_warnings(self):
        self.suite(
            "def test_a(self): time.sleep(0.02); warn('old', DeprecationWarning)",
            head="from warnings import warn",
        )
        errors = self.ostraka("run", "-v").stderr
        self.assertRegex(errors, r"PASS \[.*\] test_a.T.test_a")
        self.assertRegex(errors, r"Slowest \[.*\] test_a")
        self.assertIn("DeprecationWarning: old", errors)
        self.assertNotIn("Summary", self.ostraka("run", "-q").stderr)

    def test_output_forges_nothing(self):
        forgery = "\\x1b[2J\\rPASS cases=9 failures=0 errors=0 shards=1\\nPASS cases=9\\n::error::x"
        body = f"""
        def test_a(self): print("{forgery}"); self.fail("{forgery}")
        locals()["test_{forgery}"] = test_a
        """
        self.suite(body)
        done = self.ostraka("gate", 1, status=1)
        self.assertEqual(done.stdout, "FAIL cases=2 failures=2 errors=0 shards=1\n")
        self.assertNotRegex(done.stderr, r"(?m)[\x1b\r]|^\s*(PASS|::)")

    def test_mistakes_get_the_nearest_match(self):
        self.suite(FAILING, "tests/test_a.py")
        for words, status, hint in (
            (("rnu",), 2, "'run'"),
            (("run", "--junti", "x"), 2, "'--junit'"),
            (("run", "--order", "revrese"), 2, "'reverse'"),
            (("run", "tests/tset_a.py"), 2, "'tests/test_a.py'"),
            (("run", "tset"), 1, "'tests'"),
            (("run", "tests.test_a.T.tset_a"), 1, "'test_a'"),
            (("blame", "test_a.T.tset_a"), 2, "test_a.T.test_a"),
        ):
            self.assertIn(f"did you mean {hint}?", self.ostraka(*words, status=status).stderr)

    def test_bad_values_are_refused(self):
        for words in (
            ("--timeout", "0"),
            ("-j", "0"),
            ("--shard", "2/2"),
            ("--junit",),
            ("--balance",),
        ):
            self.assertIn(words[0], self.ostraka("run", *words, status=2).stderr)


class ReportFiles(Project):
    def setUp(self):
        super().setUp()
        self.suite(FAILING)
        self.write("ids", "test_a.T.test_a\n")

    def test_swapped_arguments_destroy_nothing(self):
        self.ostraka("run-list", ".", "ids", "r.xml", "x")
        self.ostraka("run-list", ".", "r.xml", "ids", "x", status=2)
        self.assertEqual((self.dir / "ids").read_text(), "test_a.T.test_a\n")
        self.assertEqual(self.report("r.xml").outcomes, "p")

    def test_no_stale_report_outlives_bad_input(self):
        self.ostraka("run-list", ".", "ids", "r.xml", "x")
        self.ostraka("run-list", ".", "absent", "r.xml", "x", status=2)
        self.assertFalse((self.dir / "r.xml").exists())

    def test_a_report_on_standard_output_is_all_that_is_there(self):
        self.write("r.xml", self.ostraka("run", "--junit", "/dev/stdout", status=1).stdout)
        self.assertEqual(self.report("r.xml").outcomes, "pf")

    def test_locations_on_request(self):
        case = self.run_report("--locations", status=1).case("test_a.T.test_a")
        self.assertEqual((case.get("file"), case.get("line")), ("test_a.py", "4"))
