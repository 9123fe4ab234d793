"""`gate`, `invariant`, `run --shard` and `run -j`."""

import os
import re

from harness import Project

MANY = "for i in range(20): locals()[f'test_{i:02}'] = lambda self: None"
LOG = """
def log(word):
    with open("log", "a") as file: file.write(f"{word} {os.getpid()}\\n")
"""


class Logged(Project):
    def logged(self, word):
        lines = (self.dir / "log").read_text().splitlines()
        return [line.split()[1] for line in lines if line.split()[0] == word]


class Gate(Logged):
    def test_it_agrees_with_the_pipeline_and_with_run_shard(self):
        self.suite(MANY)
        done = self.ostraka("gate", 3, "--reports", "r")
        self.assertEqual(done.stdout, "PASS cases=20 failures=0 errors=0 shards=3\n")
        self.assertEqual(self.ostraka("merge", "r", 3).stdout, done.stdout)
        ids = self.ostraka("list").stdout
        for index in range(3):
            expected = self.ostraka("shard", index, 3, stdin=ids).stdout.split()
            self.assertEqual(self.report(f"r/shard-{index}.xml").ids, expected)
            self.assertEqual(self.run_report("--shard", f"{index}/3").ids, expected)

    def test_it_leaves_only_this_runs_reports(self):
        self.suite(MANY)
        self.ostraka("gate", 64, "--reports", "r", env={"PYTHONDONTWRITEBYTECODE": "1"})
        self.ostraka(
            "gate",
            2,
            "--reports",
            "r",
            "--timings",
            "r",
            "--balance",
            env={"PYTHONDONTWRITEBYTECODE": "1"},
        )
        self.assertEqual(sorted(os.listdir(self.dir / "r")), ["shard-0.xml", "shard-1.xml"])
        self.assertEqual(
            (sorted(os.listdir(self.dir)), os.listdir(self.tmp)), (["r", "test_a.py"], [])
        )
        self.write("r/pom.xml", "<project/>")
        self.assertIn("pom.xml", self.ostraka("gate", 2, "--reports", "r", status=2).stderr)
        self.assertEqual(len(os.listdir(self.dir / "r")), 3)

    def test_stamps_catch_a_report_of_another_run(self):
        self.suite(MANY)
        self.ostraka("run", "--shard", "0/2", "--junit", "r/0.xml", "--run-id", "old")
        self.ostraka("run", "--shard", "1/2", "--junit", "r/1.xml", "--run-id", "new")
        self.assertIn("FAIL", self.ostraka("merge", "r", 2, status=1).stdout)

    def test_one_runs_merged_report_cannot_stand_for_anothers(self):
        self.suite(MANY)
        for name in "ab":
            self.ostraka("gate", 2, "--reports", "r", "--run-id", "commit")
            self.ostraka("merge", "r", 2, "--junit", f"all/{name}.xml")
        self.ostraka("merge", "all", 2)
        self.write("all/b.xml", (self.dir / "all/a.xml").read_bytes())
        self.assertIn("same run", self.ostraka("merge", "all", 2, status=1).stderr)

    def test_tests_made_from_a_set_are_the_same_in_every_process(self):
        body = """
        for i, word in enumerate({f"word{n}" for n in range(40)}):
            def test(self, word=word): log(word); self.assertNotIn("PYTHONHASHSEED", os.environ)
            locals()[f"test_{i}"] = test
        del test
        """
        self.suite(body, head=LOG + "import uuid; NAME = uuid.uuid4()")
        shards = [["run", "--shard", f"{i}/2"] for i in range(2)]
        for commands in ([["gate", 3]], [["run", "-j", 3]], shards):
            self.write("log", "")
            for command in commands:
                self.ostraka(*command)
            self.assertEqual([len(self.logged(f"word{n}")) for n in range(40)], [1] * 40)

    def test_a_cold_cache_works(self):
        self.suite(MANY)
        self.assertIn(
            "no timings", self.ostraka("gate", 2, "--balance", "--timings", "absent").stderr
        )

    def test_it_imports_once_and_each_shard_shuts_down(self):
        self.suite(MANY, head=LOG + "log('import'); import atexit; atexit.register(log, 'exit')")
        self.ostraka("gate", 3)
        self.assertEqual((len(self.logged("import")), len(set(self.logged("exit")))), (1, 3))

    def test_it_imports_anew_where_forks_would_differ(self):
        for hazard in (
            "threading.Thread(target=time.sleep, args=(99,), daemon=True).start()",
            "import socket; PAIR = socket.socketpair()",
            "DATA = open(__file__)",
            "signal.alarm(999)",
            "POOL = type('Pool', (), {})(); POOL.owner = str(os.getpid())",
            "import multiprocessing; SLOTS = multiprocessing.Semaphore(3)",
            "import mmap; BLOCK = mmap.mmap(-1, 10)",
            "NAME = f'scratch-{os.getpid()}'",
            "import tempfile; FOLDER = tempfile.TemporaryDirectory()",
            "import uuid; NAME = uuid.uuid4().hex",
            "import random; PORT = random.random()",
        ):
            with self.subTest(hazard):
                self.write("log", "")
                self.suite(MANY, head=f"{LOG}log('import'); {hazard}")
                self.assertIn("imports anew", self.ostraka("gate", 3).stderr)
                self.assertEqual(len(self.logged("import")), 3)

    def test_no_shard_loses_a_file_to_the_exit_handler_of_another(self):
        body = "\n".join(f"def test_{i}(self): os.stat('data')" for i in range(12))
        for handler in (
            "os.remove, 'data'",
            "pathlib.Path('data').unlink",
            "lambda: DATA.close()",
            "lambda: os.path.exists('data') and os.remove('data')",
        ):
            with self.subTest(handler):
                head = (
                    f"import atexit, pathlib; open('data', 'w').close(); atexit.register({handler})"
                )
                head += "; DATA = type('D', (), {'close': lambda self: os.unlink('data')})()"
                self.suite(body, head=head)
                self.assertIn("runs alone", self.ostraka("gate", 5).stderr)
                self.ostraka("run", "-j", 3)
                self.assertFalse((self.dir / "data").exists())

    def test_balancing_keeps_a_costly_fixture_in_one_shard(self):
        body = "setUpClass = classmethod(lambda cls: log('up') or time.sleep(0.3))\n" + MANY
        self.suite(body, "test_a.py", head=LOG)
        self.suite(body, "test_b.py", head=LOG)
        self.run_report()
        self.write("log", "")
        self.ostraka("gate", 2, "--balance", "--timings", "report.xml")
        self.assertEqual(len(set(self.logged("up"))), 2)
        self.assertEqual(len(self.logged("up")), 2)


class Invariant(Project):
    def test_it_holds_for_a_suite_that_simply_fails(self):
        self.suite(MANY + "\ndef test_x(self): self.fail()")
        lines = [f"FAIL cases=21 failures=1 errors=0 shards={n}\n" for n in (1, 2, 5)]
        self.assertEqual(self.ostraka("invariant", "1,2,5").stdout, "".join(lines))

    def test_it_names_what_moved_with_a_command_that_blames_it(self):
        self.copy("examples/polluted")
        errors = self.ostraka("invariant", "1,2,3,4,5", status=1).stderr
        self.assertIn("MOVED test_profile.Profile.test_default", errors)
        blame = self.command("sh", "-c", re.search(r"\S+ blame .*", errors)[0], status=1)
        self.assertIn("test_config.Config.test_debug\n", blame.stdout)


class Workers(Logged):
    def test_idle_workers_take_work_and_fixtures_stay_together(self):
        meet = """
        def test_a(self):
            log("meet")
            while open("log").read().count("meet") < 3: time.sleep(0.01)
        test_b = test_c = test_a
        """
        self.suite(meet, "test_a.py", head=LOG)
        self.suite(
            "setUpClass = classmethod(lambda cls: log('class'))\n" + MANY, "test_b.py", head=LOG
        )
        self.suite(MANY, "test_c.py", head=LOG + "def setUpModule(): log('module')")
        self.assertEqual(self.run_report("-j", 3, "--timeout", 30).outcomes, "p" * 43)
        self.assertEqual((len(self.logged("class")), len(self.logged("module"))), (1, 1))

    def test_the_report_records_each_workers_order(self):
        body = MANY.replace("None", "log(self.id()) or time.sleep(0.01)")
        self.suite(body, head=LOG)
        self.run_report("-j", 2)
        by_pid = {}
        for line in (self.dir / "log").read_text().splitlines():
            by_pid.setdefault(line.split()[1], []).append(line.split()[0])
        recorded = [
            self.ostraka("list", "--report", "report.xml", "--worker", n).stdout.split()
            for n in (0, 1)
        ]
        self.assertCountEqual(recorded, by_pid.values())

    def test_the_longest_start_first(self):
        self.suite(MANY)
        self.write("times", "".join(f"test_a.T.test_{i:02} {i}\n" for i in range(20)))
        self.assertEqual(self.run_report("-j", 2, "--timings", "times").ids[0], "test_a.T.test_19")

    def test_auto_runs_every_test_once(self):
        self.suite(MANY.replace("None", "time.sleep(0.05)"))
        self.assertEqual(
            sorted(self.run_report("-j", "auto").ids), self.ostraka("list").stdout.split()
        )
