"""A test can do anything to its process."""

import os
import signal

from harness import OSTRAKA, Project, is_alive

THEN_FAIL = "\ndef test_z(self): print('mine'); self.fail('after')"


class Vandals(Project):
    def test_the_next_test_is_reported_whatever_the_last_did(self):
        for deed in (
            "os.closerange(0, 4096)",
            "os.close(1); os.close(2)",
            "sys.stderr.close()",
            "os.chdir('/')",
            "sys.modules.clear()",
            "sys.setrecursionlimit(60)",
            "signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())",
            "import locale; locale.setlocale(locale.LC_ALL, 'C.UTF-8')",
            "open('/dev/stdout', 'w').write('theirs')",
            "self._outcome.result.stop()",
            "os.environ.clear()",
            "os.setuid(65534) if os.getuid() == 0 else None",
        ):
            with self.subTest(deed):
                self.suite(f"def test_a(self): {deed}{THEN_FAIL}")
                report = self.run_report(status=1)
                self.assertEqual(report.outcomes, "pf")
                self.assertEqual(report.case("test_z").findtext("system-out"), "mine\n")

    def test_deadly_deeds_are_errors_and_the_rest_run(self):
        for deed, cause in (
            ("os.killpg(0, signal.SIGKILL)", "SIGKILL"),
            ("os.kill(os.getpid(), signal.SIGTERM)", "SIGTERM"),
            ("os.execv('/bin/true', ['true'])", "exit status 0"),
            ("__import__('ctypes').CDLL(None).exit(0)", "in test_a"),
            ("os.kill(os.getpid(), signal.SIGSTOP)", "timed out"),
            ("sys.exit(0)", "SystemExit"),
        ):
            with self.subTest(deed):
                self.suite(f"def test_a(self): {deed}{THEN_FAIL}")
                report = self.run_report("--timeout", 1 if "STOP" in deed else 60, status=1)
                self.assertEqual(report.outcomes, "ef")
                self.assertIn(cause, report.text("test_a"))

    def test_a_fixture_that_hangs_is_ended(self):
        self.suite("setUpClass = classmethod(lambda cls: time.sleep(99))" + THEN_FAIL)
        self.assertIn(
            "setUpClass (test_a.T) timed out",
            self.run_report("--timeout", 0.3, status=1).text("test_z"),
        )

    def test_a_child_that_is_not_waited_for_still_fails_its_test(self):
        self.suite("def test_a(self): os.fork() or time.sleep(0.05)\ndef test_b(self): pass")
        self.assertEqual(self.run_report(status=1).outcomes, "ep")

    def test_leftovers_are_named_and_ended(self):
        body = """
        def test_a(self):
            threading.Thread(target=time.sleep, args=(999,), name="dawdler").start()
            pids = [subprocess.Popen(["sleep", "999"], start_new_session=new).pid for new in (0, 1)]
            print(*pids, file=open("pids", "w"))
        """
        self.suite(body, head="import atexit; atexit.register(print, 'farewell')")
        errors = self.run_report().stderr
        self.assertIn("test_a.T.test_a: thread dawdler was left running", errors)
        self.assertIn("farewell", errors)
        for pid in (self.dir / "pids").read_text().split():
            self.assertIn(f"process {pid} was left running", errors)
            self.assertFalse(is_alive(pid))


class Capture(Project):
    def test_output_belongs_to_the_test_that_made_it(self):
        body = """
        def check(self):
            n = self.id()[-3:]
            print("py", n, end="")
            sys.stdout.flush()
            os.write(2, f"fd {n}".encode())
            if n == "100": subprocess.run(["echo", " child"])
            self.assertTrue(int(n) % 50)
        for i in range(300): locals()[f"test_{i:03}"] = check
        """
        self.suite(body)
        report = self.run_report(status=1)
        for i, case in enumerate(report.cases):
            expected = (f"py {i:03}" + " child\n" * (i == 100), f"fd {i:03}")
            found = case.findtext("system-out"), case.findtext("system-err")
            self.assertEqual(found, (None, None) if i % 50 else expected)
        self.assertNotIn("py 001", report.stdout + report.stderr)

    def test_output_before_a_crash_is_kept(self):
        self.suite("def test_a(self): print('last words'); os.abort()")
        self.assertIn("last words", self.run_report(status=1).text("test_a"))

    def test_no_capture_lets_the_debugger_work(self):
        self.suite("def test_a(self):\n  answer = 6 * 7\n  breakpoint()\n  pass")
        self.assertIn("(Pdb) 42", self.ostraka("run", "--no-capture", stdin="p answer\nc\n").stdout)


class Interrupts(Project):
    def interrupt(self, number, *words):
        as_background_job = ["sh", "-c", 'trap "" INT; exec "$@"', "sh"]
        process = self.start([*as_background_job, OSTRAKA, *words, "--junit", "report.xml"])
        self.wait_for((self.dir / "pid").exists)
        os.kill(process.pid, number)
        process.communicate(timeout=60)
        self.assertEqual(process.returncode, 1)
        return self.report("report.xml")

    def test_the_running_and_unrun_tests_are_errors(self):
        body = """
        tearDownClass = classmethod(lambda cls: open("torn", "w").close())
        def test_a(self): pass
        def test_b(self):
            try: open("pid", "w").close(); [time.sleep(0.01) for _ in range(9999)]
            except KeyboardInterrupt: pass
        def test_c(self): pass
        """
        self.suite(body)
        for number, words in ((signal.SIGINT, ["run"]), (signal.SIGTERM, ["gate", 1])):
            report = self.interrupt(number, *words)
            self.assertEqual(report.outcomes, "pee")
            self.assertIn(number.name, report.text("test_b"))
            (self.dir / "pid").unlink()
            (self.dir / "torn").unlink()

    def test_during_an_import(self):
        self.write("test_a.py", "import time; open('pid', 'w').close(); time.sleep(99)")
        self.assertEqual(self.interrupt(signal.SIGTERM, "run").outcomes, "e")
