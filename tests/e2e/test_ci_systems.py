"""--shard auto, Bazel's files and GitHub's annotations."""

import re
from pathlib import Path
from urllib.parse import unquote

from harness import Project

TWELVE = """
import unittest

class T(unittest.TestCase):
    pass

for number in range(12):
    setattr(T, f"test_{number:02}", lambda self: None)
"""


def variables(text):
    return dict(word.split("=") for word in text.split())


def slurm(task, first, last, step, count):
    values = {"ID": task, "MIN": first, "MAX": last, "STEP": step, "COUNT": count}
    return " ".join(f"SLURM_ARRAY_TASK_{name}={value}" for name, value in values.items())


GITLAB = "GITLAB_CI=true CI_NODE_INDEX=2 CI_NODE_TOTAL=3"
SECOND_OF_THREE = [
    ("GitLab", "auto", GITLAB),
    ("GitLab", "auto/3", GITLAB),
    ("CircleCI", "auto", "CIRCLE_NODE_INDEX=1 CIRCLE_NODE_TOTAL=3"),
    ("CircleCI", "auto", "CIRCLE_NODE_INDEX=1 CIRCLE_NODE_TOTAL=3 CI_NODE_INDEX=1 CI_NODE_TOTAL=3"),
    ("Buildkite", "auto", "BUILDKITE_PARALLEL_JOB=1 BUILDKITE_PARALLEL_JOB_COUNT=3"),
    ("Azure", "auto", "SYSTEM_JOBPOSITIONINPHASE=2 SYSTEM_TOTALJOBSINPHASE=3"),
    ("Semaphore", "auto", "SEMAPHORE_JOB_INDEX=2 SEMAPHORE_JOB_COUNT=3"),
    ("Slurm", "auto", slurm(1, 0, 2, 1, 3)),
    ("Slurm", "auto", slurm(2, 1, 3, 1, 3)),
    ("Slurm", "auto", slurm(15, 10, 20, 5, 3)),
    ("Slurm", "auto", slurm(1, 0, 2, 1, 3) + " GITLAB_CI=true CI_NODE_TOTAL=1"),
    ("Bazel", "auto", "TEST_SHARD_INDEX=1 TEST_TOTAL_SHARDS=3"),
    ("Cloud Run", "auto", "CLOUD_RUN_TASK_INDEX=1 CLOUD_RUN_TASK_COUNT=3"),
    ("Kubernetes", "auto/3", "JOB_COMPLETION_INDEX=1"),
    ("Kubernetes", "auto/3", "JOB_COMPLETION_INDEX=1 " + GITLAB),
    ("AWS Batch", "auto/3", "AWS_BATCH_JOB_ARRAY_INDEX=1"),
]
REFUSED = [
    ("found no parallel job", "auto", ""),
    ("found no parallel job", "auto/3", "GITLAB_CI=true CI_NODE_TOTAL=1"),
    ("strategy.job-index", "auto", "GITHUB_ACTIONS=true"),
    ("counts from 0 or 1", "auto", "CI_NODE_INDEX=1 CI_NODE_TOTAL=3"),
    ("auto/COUNT", "auto", "JOB_COMPLETION_INDEX=1"),
    ("conflict", "auto/4", GITLAB),
    ("conflict", "auto", GITLAB + " CIRCLE_NODE_INDEX=2 CIRCLE_NODE_TOTAL=3"),
    ("from 1 to 3, not '0'", "auto", "SEMAPHORE_JOB_INDEX=0 SEMAPHORE_JOB_COUNT=3"),
    ("from 0 to 2, not '3'", "auto/3", "JOB_COMPLETION_INDEX=3"),
    ("CIRCLE_NODE_TOTAL must be", "auto", "CIRCLE_NODE_INDEX=0 CIRCLE_NODE_TOTAL=many"),
    ("not evenly spaced", "auto", slurm(2, 1, 7, 1, 3)),
    ("COUNT", "auto/0", GITLAB),
]


class ShardAuto(Project):
    def setUp(self):
        super().setUp()
        self.write("test_a.py", TWELVE)

    def test_each_system_is_read_from_its_own_base(self):
        expected = self.run_report("--shard", "1/3").ids
        self.assertTrue(0 < len(expected) < 12)
        for name, request, env in SECOND_OF_THREE:
            with self.subTest(env):
                report = self.run_report("--shard", request, env=variables(env))
                self.assertEqual(report.ids, expected)
                self.assertIn(f"shard 1/3, from {name}", report.stderr)

    def test_gitlab_job_that_is_not_parallel_runs_everything(self):
        report = self.run_report("--shard", "auto", env=variables("GITLAB_CI=1 CI_NODE_TOTAL=1"))
        self.assertEqual(len(report.ids), 12)

    def test_doubt_is_refused(self):
        for reason, request, env in REFUSED:
            with self.subTest(env):
                done = self.ostraka("run", "--shard", request, env=variables(env), status=2)
                self.assertIn(reason, done.stderr)

    def test_shards_of_different_commits_do_not_merge(self):
        for commits, status in (("aa", 0), ("ab", 1)):
            for index, commit in enumerate(commits):
                words = ["--shard", f"{index}/2", "--junit", f"reports/{index}.xml"]
                self.ostraka("run", *words, env={"CI_COMMIT_SHA": commit})
            self.ostraka("merge", "reports", 2, status=status)

    def test_locations_are_added_where_they_are_read(self):
        self.write("test_a.py", "import unittest\nclass T(unittest.TestCase):\n def test(s): 0")
        for env, file in (("", None), ("GITLAB_CI=1", "test_a.py"), ("CIRCLECI=1", "test_a.py")):
            self.assertEqual(self.run_report(env=variables(env)).cases[0].get("file"), file)


class Bazel(Project):
    def setUp(self):
        super().setUp()
        self.write("test_a.py", TWELVE)
        self.status, self.premature = self.home / "status", self.home / "premature"
        self.env.update(
            TEST_TMPDIR=str(self.tmp),
            XML_OUTPUT_FILE=str(self.dir / "bazel.xml"),
            TEST_PREMATURE_EXIT_FILE=str(self.premature),
        )

    def sharded(self, index):
        return variables(
            f"TEST_SHARD_INDEX={index} TEST_TOTAL_SHARDS=2 TEST_SHARD_STATUS_FILE={self.status}"
        )

    def test_shards_cover_the_filtered_tests_once(self):
        ids = []
        for index in range(2):
            self.ostraka("run", env=self.sharded(index) | {"TESTBRIDGE_TEST_ONLY": "test_0"})
            ids += self.report("bazel.xml").ids
        self.assertCountEqual(ids, [f"test_a.T.test_0{number}" for number in range(10)])
        self.assertTrue(self.status.exists())

    def test_shard_given_by_hand_declares_no_support(self):
        self.ostraka("run", "--shard", "0/1", env=self.sharded(1))
        self.assertFalse(self.status.exists())

    def test_premature_exit_file_outlives_only_a_killed_run(self):
        self.ostraka("run")
        self.assertFalse(self.premature.exists())
        self.write("test_b.py", "import time; open('waiting', 'w').close(); time.sleep(5)")
        run = self.start(["ostraka", "run"])
        self.wait_for((self.dir / "waiting").exists)
        run.kill()
        run.wait()
        self.assertTrue(self.premature.exists())

    def test_variables_mean_nothing_outside_bazel(self):
        del self.env["TEST_TMPDIR"], self.env["TEST_PREMATURE_EXIT_FILE"]
        report = self.run_report(env=variables("TEST_SHARD_INDEX=0 TEST_TOTAL_SHARDS=2"))
        self.assertEqual(len(report.ids), 12)


def workflow_commands(output):
    """The lines that GitHub's runner would obey."""
    lines = re.split(r"\r\n|\r|\n", output)
    return [line for line in lines if line.lstrip().startswith("::") or "##[" in line]


class GitHub(Project):
    def setUp(self):
        super().setUp()
        self.summary = self.home / "summary.md"
        self.env.update(
            GITHUB_ACTIONS="true",
            GITHUB_WORKSPACE=str(self.dir),
            GITHUB_STEP_SUMMARY=str(self.summary),
        )

    def test_failure_is_annotated_where_it_happened(self):
        source = """
            import unittest
            class T(unittest.TestCase):
                def test_good(self): pass
                def test_bad(self):
                    self.fail("100%0A\\nwrong")
        """
        self.write("a,b/tests/test_a.py", source)
        for words in (["run"], ["gate", 2]):
            self.summary.write_text("earlier")
            done = self.ostraka(*words, "tests", cwd=self.dir / "a,b", status=1)
            (command,) = workflow_commands(done.stderr)
            _, properties, message = command.split("::", 2)
            where = "file=a%2Cb/tests/test_a.py,line=5"
            self.assertEqual(properties, f"error {where},title=test_a.T.test_bad")
            self.assertIn("AssertionError: 100%0A\nwrong", unquote(message))
            self.assertEqual(workflow_commands(done.stdout), [])
            self.assertRegex(self.summary.read_text(), r"(?s)^earlier\n.*FAIL.*\| 2 \| 1 \| 1 \|")

    def test_users_text_is_neither_command_nor_markup(self):
        source = """
            import sys, unittest
            TEXT = "\\n::debug::a\\r::debug::b\\n \\u3000::debug::c ##[group]d\\n\\n</pre><img>"
            print(TEXT)
            class T(unittest.TestCase):
                def id(self): return "test_a.T.test" + TEXT
                def test(self):
                    print(TEXT)
                    print(TEXT, file=sys.stderr)
                    self.fail(TEXT)
        """
        self.write("test_a.py", source)
        done = self.ostraka("run", "-v", status=1)
        (command,) = workflow_commands(done.stdout + done.stderr)
        self.assertRegex(command, r"^::error file=test_a.py,line=9,title=[^:]*::")
        self.assertNotIn("##[", command)
        self.assertNotIn("<img", self.summary.read_text())
        self.assertIn("&lt;/pre&gt;&lt;img&gt;", self.summary.read_text())

    def test_many_failures_stay_within_githubs_limits(self):
        failing = TWELVE.replace("12", "300").replace("None", "self.fail('<' * 9000)")
        self.write("test_a.py", failing)
        self.assertEqual(len(workflow_commands(self.ostraka("run", status=1).stderr)), 10)
        self.assertLess(self.summary.stat().st_size, 2**18)
        self.assertIn("more are not shown", self.summary.read_text())

    def test_merge_sums_up_all_shards(self):
        self.write("r/0.xml", '<testsuite><testcase name="a"><failure/></testcase></testsuite>')
        self.ostraka("merge", "r", 1, status=1)
        self.assertIn("FAIL", Path(self.env["GITHUB_STEP_SUMMARY"]).read_text())

    def test_merge_locates_failures_and_crashes_and_names_a_dead_shard(self):
        self.suite("def test_a(self): self.fail()\ndef test_b(self): os.abort()")
        self.write("test_b.py", "def broken(:")
        self.ostraka("run", "--junit", "r/shard-0.xml", status=1)
        self.summary.write_text("")
        commands = workflow_commands(self.ostraka("merge", "r", 2, status=1).stderr)
        self.assertIn("shard-1.xml is missing", commands[0])
        self.assertIn("shard-1.xml is missing", self.summary.read_text())
        self.assertEqual(
            [command.split(",title")[0] for command in commands[1:]],
            [f"::error file=test_{f}.py,line={n}" for f, n in (("a", 4), ("a", 5), ("b", 1))],
        )

    def test_hunt_annotates_the_polluter(self):
        self.copy("examples/polluted")
        done = self.ostraka("hunt", status=1)
        self.assertRegex(workflow_commands(done.stderr)[0], r"^::error file=\S+\.py,line=\d+,")
        self.assertIn("passes alone, and fails after", self.summary.read_text())

    def test_unwritable_summary_changes_no_verdict(self):
        self.write("test_a.py", TWELVE)
        done = self.ostraka("run", env={"GITHUB_STEP_SUMMARY": str(self.dir)})
        self.assertIn("cannot write the job summary", done.stderr)

    def test_nothing_is_annotated_elsewhere(self):
        self.write("test_a.py", TWELVE.replace("None", "1 / 0"))
        done = self.ostraka("run", env={"GITHUB_ACTIONS": ""}, status=1)
        self.assertEqual(workflow_commands(done.stderr), [])
        self.assertFalse(self.summary.exists())
