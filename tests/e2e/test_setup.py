"""--setup MODULE:FUNCTION, once in each process."""

from harness import Project

COMMANDS = (["run"], ["run", "-j", "2"], ["gate", "3"])


class Setup(Project):
    def setUp(self):
        super().setUp()
        self.write(
            "hooks.py",
            """
            import contextlib, os
            owner = None
            def note(word):
                with open("calls", "a") as calls: print(os.getpid(), word, file=calls)
            def function():
                global owner
                owner = os.getpid()
                note("up")
            def generator():
                function()
                yield
                note("down")
            manager = contextlib.contextmanager(generator)
            def fails(): raise RuntimeError("no database")
            def fails_late():
                yield function()
                raise RuntimeError("stuck database")
            async def coroutine(): function()
            """,
        )
        self.write(
            "test_a.py",
            """
            import os, unittest, hooks
            assert hooks.owner, "imported before the set-up"
            seen = []
            class A(unittest.TestCase):
                def setUp(self):
                    self.assertEqual(hooks.owner, os.getpid())
                    hooks.note("test")
                def test_1(self): seen.append(self.id())
                def test_2(self): pass
            class B(A): pass
            """,
        )

    def calls(self):
        """What each process did, as a string."""
        by_process = {}
        for line in (self.dir / "calls").read_text().splitlines():
            pid, word = line.split()
            by_process[pid] = by_process.get(pid, "") + word + " "
        (self.dir / "calls").unlink()
        return list(by_process.values())

    def test_each_process_sets_up_and_tears_down_once(self):
        for name, end in (("function", ""), ("generator", "down "), ("manager", "down ")):
            for command in COMMANDS:
                with self.subTest(name=name, command=command):
                    self.ostraka(*command, f"--setup=hooks:{name}")
                    processes = self.calls()
                    self.assertEqual("".join(processes).count("test"), 4)
                    for calls in processes:
                        self.assertRegex(calls, f"^up (test )*{end}$")

    def test_listing_needs_it_too(self):
        self.assertEqual(len(self.ostraka("list", "--setup=hooks:generator").stdout.split()), 4)
        self.assertEqual(self.calls(), ["up down "])

    def test_the_process_after_a_crash_sets_up_again(self):
        self.write("test_0.py", "import os, test_a\nclass T(test_a.A):\n  test_1 = os.abort\n")
        self.assertEqual(self.run_report("--setup=hooks:generator", status=1).outcomes, "eppppp")
        self.assertEqual(self.calls(), ["up test ", "up test test test test test down "])

    def test_a_failure_is_never_green(self):
        for name, cause in (
            ("hooks:fails", "no database"),
            ("hooks:fails_late", "stuck database"),
            ("hooks:coroutine", "coroutine"),
            ("hooks:absent", "absent"),
            ("nowhere:function", "nowhere"),
            ("hooks", "MODULE:FUNCTION"),
        ):
            with self.subTest(name):
                done = self.ostraka("gate", "2", "--setup", name, status=None)
                self.assertIn(done.returncode, (1, 2))
                self.assertIn(cause, done.stderr)

    def test_trials_set_up_too(self):
        with (self.dir / "test_a.py").open("a") as module:
            module.write("B.test_2 = lambda self: self.assertNotIn('test_a.A.test_1', seen)\n")
        done = self.ostraka("blame", "test_a.B.test_2", "--setup=hooks:generator", status=1)
        self.assertEqual(done.stdout.split(), ["test_a.A.test_1", "test_a.B.test_2"])
