"""The suites in tests/cases, which break other runners."""

from harness import ROOT, Project

ROWS = [
    line.split("\t")
    for line in (ROOT / "tests/cases/EXPECTED.tsv").read_text().splitlines()
    if not line.startswith("#")
]


class Cases(Project):
    def run_case(self, name, status):
        self.copy(f"tests/cases/{name}", name)
        words = ("--junit", f"../{name}.xml", "--timeout", 1 if name == "hang" else 30)
        done = self.ostraka("run", ".", *words, status=status, cwd=self.dir / name)
        report = self.report(f"{name}.xml")
        report.stderr = done.stderr
        return report

    def test_every_case_has_its_outcomes_and_a_valid_report(self):
        for name, status, outcomes in ROWS:
            with self.subTest(name):
                report = self.run_case(name, int(status))
                self.assertRegex(report.outcomes or "-", f"^{outcomes.replace('x', '[fe]')}$")
                self.assert_valid(f"{name}.xml")

    def test_a_crash_names_the_signal_and_the_line(self):
        text = self.run_case("segfault", 1).text("test_2_crashes")
        self.assertIn("SIGSEGV", text)
        self.assertIn("line 12 in test_2_crashes", text)
        self.assertIn("fresh interpreter", text)

    def test_an_exit_names_the_status_and_the_line(self):
        text = self.run_case("os_exit", 1).text("test_2_leaves")
        self.assertIn("exit status 0", text)
        self.assertIn("line 11 in test_2_leaves", text)

    def test_a_fixture_runs_once_and_is_timed_apart(self):
        report = self.run_case("fixture_time", 0)
        self.assertEqual((self.dir / "fixture_time/runs.log").read_text(), "ran\n")
        self.assertTrue(any("test_fixture_time.Warm" in str(p) for p in report.properties))

    def test_a_stray_child_runs_no_test(self):
        self.run_case("fork_child", 1)
        self.assertEqual((self.dir / "fork_child/runs.log").read_text(), "ran\n")

    def test_every_failing_subtest_is_shown(self):
        text = self.run_case("subtest_fail", 1).text("test_fits")
        self.assertIn("size=3", text)
        self.assertIn("size=4", text)

    def test_odd_names_stay_whole(self):
        cases = self.run_case("odd_ids", 0).cases
        self.assertEqual({case.get("classname") for case in cases}, {"test_odd_ids.Named"})
        self.assertEqual(
            [case.get("name") for case in cases], ["test_two\nlines", "test_two words", "test_v1.5"]
        )

    def test_a_folder_that_is_no_package_is_named(self):
        self.assertIn("deeper/test_hidden.py", self.run_case("missing_init", 0).stderr)
