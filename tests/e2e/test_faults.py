"""The worst day: kills at random moments, and a machine that runs out of things.

OSTRAKA_KILLS sets how many kills are tried; each is seeded by its number.
"""

import contextlib
import os
import random
import resource
import signal
import time
import unittest
from pathlib import Path

from harness import OSTRAKA, Project, is_alive

IS_SANITIZED = b"libasan" in Path(OSTRAKA).read_bytes()
STEADY = """
def work(self):
    time.sleep(0.004)
    with open("done", "a") as file: print(self.id(), file=file)
for i in range(40): locals()[f"test_{i:02}"] = work
"""


def limit(kind, value):
    return lambda: resource.setrlimit(kind, (value, value))


class Kills(Project):
    def ours(self):
        """The processes that this test started: they have its HOME."""
        found = []
        for path in Path("/proc").glob("[0-9]*/environ"):
            with contextlib.suppress(OSError):
                if f"HOME={self.home}\0".encode() in path.read_bytes():
                    found.append(int(path.parent.name))
        return sorted(filter(is_alive, found))

    def strike(self, seed, duration):
        chance = random.Random(seed)
        self.write("done", "")
        self.write("out/r.xml", '<testsuite name="stale"><testcase name="stale"/></testsuite>')
        way = chance.choice([("run",), ("run", "-j", 2), ("gate", 3)])
        process = self.start([OSTRAKA, *way, "--junit", "out/r.xml"])
        self.wait_for(lambda: len(self.ours()) > 1 or process.poll() is not None)
        time.sleep(chance.uniform(0, duration))
        victim = chance.choice(self.ours() or [None])
        number = chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
        with contextlib.suppress(ProcessLookupError, TypeError):
            os.kill(victim, number)
        out, _ = process.communicate(timeout=120)
        self.wait_for(lambda: not self.ours())
        if process.returncode != -signal.SIGKILL:
            self.assertEqual(os.listdir(self.tmp), [])
            self.assertLessEqual(set(os.listdir(self.dir / "out")), {"r.xml"})
        report = self.report("out/r.xml") if (self.dir / "out/r.xml").exists() else None
        if report:
            self.assertNotIn("stale", report.ids)
            passed = {name for name, outcome in report.by_id.items() if outcome == "p"}
            self.assertLessEqual(passed, set((self.dir / "done").read_text().split()))
        if "PASS" in out or process.returncode == 0 or (report and set(report.outcomes) == {"p"}):
            self.assertEqual(report.outcomes, "p" * 40)
        for leftover in (self.dir / "out").iterdir():
            leftover.unlink()

    def test_a_kill_never_makes_a_pass_a_partial_report_or_a_survivor(self):
        self.suite(STEADY)
        began = time.monotonic()
        self.ostraka("run", "-j", 2)
        duration = time.monotonic() - began
        for seed in range(int(os.environ.get("OSTRAKA_KILLS", 16))):
            with self.subTest(seed=seed):
                self.strike(seed, duration)


class Shortages(Project):
    def setUp(self):
        super().setUp()
        self.suite("for i in range(300): locals()[f'test_{i}'] = lambda self: None")

    def assert_refused(self, cause, *words, **options):
        done = self.ostraka(*words, status=None, **options)
        self.assertIn(done.returncode, (1, 2))
        self.assertIn(cause, done.stderr)
        self.assertNotIn("PASS", done.stdout or "")

    def test_a_full_disk(self):
        self.assert_refused("No space left", "run", "--junit", "/dev/full")
        self.assert_refused("No space left", "gate", 2, "--junit", "/dev/full")
        with open("/dev/full", "w") as full:
            self.assert_refused("No space left", "list", stdout=full)
            self.assert_refused("No space left", "invariant", "1,2", stdout=full)

    def test_one_file_for_two_outputs(self):
        self.assert_refused("two outputs", "run", "--junit", "a", "--html", "a")

    def test_a_quota_leaves_no_partial_report(self):
        body = "for i in range(9): locals()[f'test_{i}'] = lambda self: self.fail('x' * 200000)"
        self.suite(body)
        quota = limit(resource.RLIMIT_FSIZE, 600000)
        self.assert_refused("too large", "run", "--junit", "out/r.xml", preexec_fn=quota)
        self.assertEqual(os.listdir(self.dir / "out"), [])

    def test_a_folder_that_cannot_hold_the_report(self):
        self.assert_refused("/proc/r.xml", "run", "--junit", "/proc/r.xml")
        self.assert_refused("test_a.py", "gate", 2, "--reports", "test_a.py/reports")

    def test_a_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for words in (("list",), ("run",), ("gate", 2)):
            self.assert_refused("Broken pipe", *words, stdout=writer)

    def test_closed_standard_descriptors(self):
        self.command("sh", "-c", '"$0" run --junit r.xml <&- 2>&-', OSTRAKA)
        self.assertEqual(self.report("r.xml").outcomes, "p" * 300)

    def test_few_descriptors(self):
        for count in range(6, 26, 2):
            few = limit(resource.RLIMIT_NOFILE, count)
            done = self.ostraka("gate", 4, "-j", 4, preexec_fn=few, status=None)
            if done.returncode:
                self.assertIn("Too many open files", done.stderr)
            self.assertEqual("PASS cases=300" in done.stdout, done.returncode == 0)

    @unittest.skipIf(os.getuid() != 0, "it needs to become another user")
    def test_a_failing_fork(self):
        head = """
        import resource
        resource.setrlimit(resource.RLIMIT_NPROC, (0, 0)); os.setresuid(64999, 64999, 0)
        """
        self.suite("def test_a(self): pass\ndef test_b(self): pass", head=head)
        self.assert_refused("cannot fork", "gate", 2)

    def test_two_runs_into_one_folder_never_merge_to_a_mixed_pass(self):
        runs = [self.start([OSTRAKA, "gate", 8, "--reports", "r"]) for _ in range(2)]
        for process in runs:
            process.communicate(timeout=120)
        stamps = {
            dict(self.report(path).properties)["ostraka.run.id"]
            for path in (self.dir / "r").glob("*.xml")
        }
        if self.ostraka("merge", "r", 8, status=None).returncode == 0:
            self.assertEqual(len(stamps), 1)


class Limits(Project):
    def test_endless_output_is_cut_under_a_memory_cap(self):
        megabytes = 10240 if os.environ.get("OSTRAKA_LONG") else 600
        body = f"""
        def test_a(self):
            print("first")
            for _ in range({megabytes}): os.write(1, b"x" * 2**20)
            print("last"); self.fail()
        """
        self.suite(body)
        cap = None if IS_SANITIZED else limit(resource.RLIMIT_AS, 256 << 20)
        report = self.run_report("--output-dir", "out", status=1, preexec_fn=cap)
        self.assertRegex(
            report.case("test_a").findtext("system-out"), r"^first\nx+\n\[.* cut .*\]\nx+last\n$"
        )
        self.assertLess((self.dir / "out/run.log").stat().st_size, 8 << 20)

    def test_an_absurd_id_or_shard_count_is_refused(self):
        self.assertIn("100000", self.ostraka("gate", 10**9, status=2).stderr)
        self.suite("locals()['test_' + 'x' * 70000] = lambda self: None")
        self.assertIn("longer than", self.ostraka("run", status=2).stderr)

    def test_whatever_a_test_prints_or_raises_the_report_is_valid(self):
        head = """
        import random
        BITS = [b"]]>", b"<", b"&", b"\\0", b"\\r"]
        BITS += [b"\\xef\\xbf\\xbf", b"\\xed\\xa0\\x80", b"\\xf0\\x9f"]
        class Odd(Exception):
            def __str__(self): raise self.args[0]
        def noise(seed):
            chance = random.Random(seed)
            def test(self):
                raw = b"".join(chance.choice(BITS + [chance.randbytes(3)]) for _ in range(40))
                text = raw.decode(errors="surrogateescape")
                os.write(1, raw); os.write(2, raw)
                named = type(raw.decode(errors="ignore").replace("\\0", ""), (Exception,), {})
                raise chance.choice([named(text), unittest.SkipTest(text), Odd(SystemExit())])
            return test
        """
        self.suite("for i in range(200): locals()[f'test_{i}'] = noise(i)", head=head)
        self.assertEqual(len(self.run_report(status=1).ids), 200)
        self.assert_valid("report.xml")
