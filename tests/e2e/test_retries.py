"""--retries and --failed."""

from harness import Project

FLAKY = """
    import unittest
    calls = []
    def attempt(test):
        calls.append(test.id())
        return calls.count(test.id())
    class T(unittest.TestCase):
        def setUp(self):
            assert not hasattr(self, "used"), "the instance is not fresh"
            self.used = True
        def test_broken(self): self.fail(f"attempt {attempt(self)}")
        def test_flaky(self):
            if (n := attempt(self)) == 1: self.fail("first")
            if n == 2: raise KeyError("second")
        def test_sound(self): self.assertEqual(attempt(self), 1)
        def test_subtest(self):
            with self.subTest(): self.assertEqual(attempt(self), 2)
"""


def tags(case):
    return [child.tag for child in case if not child.tag.startswith("system-")]


class Retries(Project):
    def test_attempts_are_in_surefires_elements(self):
        self.write("test_f.py", FLAKY)
        for command in (["run"], ["run", "-j", "2"], ["gate", "2"]):
            with self.subTest(command):
                done = self.ostraka(*command, "--retries=2", "--junit=r.xml", status=1)
                report = self.report("r.xml")
                broken = report.case("test_broken")
                self.assertEqual(tags(broken), ["failure", "rerunFailure", "rerunFailure"])
                self.assertIn("attempt 1", broken.find("failure").get("message"))
                self.assertEqual(tags(report.case("test_flaky")), ["flakyFailure", "flakyError"])
                self.assertEqual(tags(report.case("test_subtest")), ["flakyFailure"])
                self.assertEqual(tags(report.case("test_sound")), [])
                self.assertRegex(done.stdout + done.stderr, r"(?i)flaky.*test_f\.T\.test_subtest")
                self.assert_valid("r.xml")

    def test_a_flaky_test_counts_as_passed_within_the_limit(self):
        self.write("test_f.py", FLAKY)
        self.assertEqual(self.run_report("-kflaky", "--retries=1", status=1).outcomes, "f")
        done = self.ostraka("gate", "1", "-kflaky", "--retries=2", "--failfast")
        self.assertEqual(done.stdout, "PASS cases=1 failures=0 errors=0 shards=1\n")

    def test_order_dependence_is_not_hidden(self):
        for symptom, outcome in (("self.fail()", "f"), ("os._exit(42)", "e")):
            with self.subTest(symptom):
                self.write(
                    "test_o.py",
                    f"""
                    import os, unittest
                    seen = []
                    class T(unittest.TestCase):
                        def test_a(self): seen.append(1)
                        def test_b(self):
                            if seen: {symptom}
                    """,
                )
                self.assertEqual(self.run_report("--retries=3", status=1).outcomes, "p" + outcome)
                done = self.ostraka("blame", "test_o.T.test_b", "--retries=3", status=1)
                self.assertEqual(done.stdout.split(), ["test_o.T.test_a", "test_o.T.test_b"])

    def test_class_fixtures_stay_open_and_other_outcomes_are_not_retried(self):
        self.write(
            "test_c.py",
            """
            import unittest
            def note(word):
                with open("calls", "a") as calls: print(word, file=calls)
            class T(unittest.TestCase):
                @classmethod
                def setUpClass(cls): note("class")
                def test_a(self): self.fail(note("fails"))
                def test_b(self): self.skipTest(str(note("skips")))
                @unittest.expectedFailure
                def test_c(self): self.fail(note("expected"))
            """,
        )
        self.assertEqual(self.run_report("--retries=1", status=1).outcomes, "fss")
        calls = (self.dir / "calls").read_text().split()
        self.assertEqual(calls, ["class", "fails", "fails", "skips", "expected"])

    def test_a_retry_that_skips_does_not_clear_a_failure(self):
        self.write(
            "test_s.py",
            """
            import unittest
            seen = []
            class T(unittest.TestCase):
                def test_a(self):
                    if seen: self.skipTest("gave up")
                    self.fail(seen.append(1))
            """,
        )
        self.assertEqual(self.run_report("--retries=1", status=1).outcomes, "f")

    def test_a_test_that_uses_up_its_own_data_does_not_pass_for_that(self):
        for data, rest in (
            ("[1]", "self.data"),
            ("{'a': [[1]]}", "self.data['a'][0]"),
            ("{1}", "self.data"),
            ("collections.deque([1])", "self.data"),
        ):
            body = f"""
            def __init__(self, name): super().__init__(name); self.data = {data}
            def test_a(self):
                while {rest}: self.fail({rest}.pop())
            """
            self.suite(body, head="import collections")
            with self.subTest(data):
                self.assertEqual(self.run_report("--retries", 2, status=1).outcomes, "f")

    def test_async_tests_are_retried(self):
        source = FLAKY.replace("TestCase", "IsolatedAsyncioTestCase")
        self.write("test_f.py", source.replace("def test_", "async def test_"))
        self.assertEqual(self.run_report("--retries=2", status=1).outcomes, "fppp")


class Failed(Project):
    def setUp(self):
        super().setUp()
        self.write(
            "test_f.py",
            """
            import os, unittest
            class T(unittest.TestCase):
                def test_a(self): pass
                def test_b(self): self.skipTest("never")
                def test_c(self): self.assertTrue(os.path.exists("fixed"))
                def test_d(self): os.stat("fixed")
                def test_e(self): pass
            """,
        )

    def rerun(self, report):
        self.write("fixed", "")
        return "".join(name[-1] for name in self.run_report("--failed", report).ids)

    def test_failures_and_errors(self):
        self.run_report(status=1)
        self.assertEqual(self.rerun("report.xml"), "cd")
        self.assertEqual(self.rerun("report.xml"), "")

    def test_what_never_ran(self):
        self.run_report("-f", status=1)
        self.assertEqual(self.rerun("report.xml"), "cde")

    def test_a_folder_of_shards(self):
        self.ostraka("gate", "3", "--reports=shards", status=1)
        self.assertEqual(sorted(self.rerun("shards")), ["c", "d"])

    def test_the_tests_of_a_dead_shard(self):
        self.suite("\n".join(f"def test_{i}(self): pass" for i in range(9)), "many/test_m.py")
        self.ostraka("gate", 2, "many", "--reports", "r")
        dead = self.report("r/shard-1.xml").ids
        (self.dir / "r/shard-1.xml").unlink()
        self.ostraka("merge", "r", 2, "--junit", "merged.xml", status=1)
        for source, expected in (("r", dead), ("merged.xml", dead), ("r/shard-0.xml", [])):
            self.assertEqual(self.run_report("many", "--failed", source).ids, expected)
        self.assertEqual(self.run_report("many", "--failed=r", "-k", dead[0]).ids, dead[:1])

    def test_a_module_that_failed_to_import_runs_once_it_is_fixed(self):
        source = (self.dir / "test_f.py").read_text()
        self.write("test_f.py", f"open('fixed').close()\n{source}")
        self.run_report(status=1)
        self.assertEqual(self.rerun("report.xml"), "abcde")

    def test_an_unusable_report_is_refused(self):
        self.write("cut.xml", "<testsuite><testcase name=")
        for name in ("missing.xml", "cut.xml"):
            self.assertIn(name, self.ostraka("run", "--failed", name, status=2).stderr)
