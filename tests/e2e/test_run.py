"""`list`, `run` and `run-list`: which tests run, in what order, and with what outcome."""

import re

from harness import Project

THREE = """
def test_a(self): pass
def test_b(self): self.fail("no")
def test_c(self): pass
"""
LOGGED = """
def log(word):
    with open("log", "a") as file: file.write(word + " ")
"""


class Listing(Project):
    def test_ids_are_sorted_unique_and_alone_on_standard_output(self):
        self.suite(THREE, "test_b.py", head="print('noise'); os.system('echo more')")
        self.write("test_a.py", "from test_b import T")
        self.assertEqual(self.ostraka("list").stdout.split(), [f"test_b.T.test_{x}" for x in "abc"])

    def test_modules_that_fail_exit_crash_or_skip_are_listed_by_name(self):
        self.write("test_crash.py", "import os; os.abort()")
        self.write("test_exit.py", "raise SystemExit(0)")
        self.write("test_hook.py", "def load_tests(*args): raise SystemExit(0)")
        self.write("test_skip.py", "import unittest; raise unittest.SkipTest('not here')")
        self.write("test_syntax.py", "def")
        self.suite("def test_a(self): pass", "test_z.py")
        listed = self.ostraka("list", status=1).stdout
        names = ["test_crash", "test_exit", "test_hook", "test_skip", "test_syntax"]
        self.assertEqual(listed.split(), [*names, "test_z.T.test_a"])
        for words in ((), ("--list", "-"), ("-j", 2)):
            report = self.run_report(*words, stdin=listed, status=1)
            self.assertEqual([report.by_id[name] for name in listed.split()], list("eeesep"))
            self.assertIn("SIGABRT", report.text("test_crash"))

    def test_the_default_target_is_tests_unless_that_is_a_package(self):
        self.suite("def test_a(self): pass", "tests/test_a.py")
        self.suite("def test_a(self): pass", "test_outside.py")
        done = self.ostraka("list")
        self.assertEqual(done.stdout, "test_a.T.test_a\n")
        self.assertIn("test_outside.py does not run", done.stderr)
        self.write("tests/__init__.py", "")
        self.assertIn("tests.test_a.T.test_a\n", self.ostraka("list").stdout)

    def test_targets_patterns_and_names(self):
        self.write("pkg/__init__.py", "")
        self.suite(THREE, "pkg/test_a.py")
        self.suite(THREE, "pkg/check_b.py")
        for words, expected in (
            (("pkg/test_a.py", "-k", "test_c"), "pkg.test_a.T.test_c"),
            ((self.dir / "pkg/test_a.py", "-k", "*_c"), "pkg.test_a.T.test_c"),
            (("pkg.check_b.T.test_a",), "pkg.check_b.T.test_a"),
            (("pkg", "-t", ".", "-p", "check*", "-k", "T.test_b"), "pkg.check_b.T.test_b"),
        ):
            self.assertEqual(self.ostraka("list", *words).stdout, expected + "\n")

    def test_names_are_unittests_own_however_classes_and_the_loader_are_customised(self):
        head = """
        class Mixin:
            def test_hidden(self): pass
            def test_inherited(self): pass
        class Meta(type):
            def __dir__(cls): return ["test_inherited"]
        class A(Mixin, unittest.TestCase):
            test_hidden = test_data = None
            test_Z = test_é = staticmethod(int)
        class B(Mixin, unittest.TestCase, metaclass=Meta): pass
        """
        for patch in (
            "pass",
            "unittest.TestLoader.sortTestMethodsUsing = lambda _, a, b: (a < b) - (a > b)",
            "unittest.TestLoader.testMethodPrefix = 'test_i'",
            "unittest.TestLoader.getTestCaseNames = lambda *_: ['id']",
        ):
            self.suite(THREE, head=head + patch)
            plain = self.command("python3", "-m", "unittest", "-v", status=None).stderr
            names = re.findall(r"(?m)^(\w+) \(test_a", plain)
            self.assertEqual(
                [case.get("name") for case in self.run_report(status=None).cases], names
            )

    def test_a_relative_import_suggests_a_top_level(self):
        self.write("pkg/__init__.py", "")
        self.write("pkg/test_a.py", "from . import x")
        self.assertIn("with -t", self.ostraka("list", "pkg", status=1).stderr)

    def test_what_unittest_passes_over_is_named(self):
        head = """
        def test_bare(): pass
        class TestPlain:
            def test_x(self): pass
        """
        self.suite("def test_a(self): pass", head=head)
        self.write("test-dashed.py", "")
        self.write("suffix_test.py", "")
        errors = self.ostraka("run").stderr
        for name in ("test_a.test_bare", "test_a.TestPlain", "test-dashed.py", "suffix_test.py"):
            self.assertIn(f"{name} does not run", errors)

    def test_one_empty_target_of_two_fails(self):
        self.suite("def test_a(self): pass")
        self.write("empty/notes.txt", "")
        self.assertIn(
            "no tests were found in empty", self.ostraka("run", ".", "empty", status=1).stderr
        )


class Lists(Project):
    def test_exactly_that_order_with_repeats(self):
        self.suite(THREE)
        ids = [f"test_a.T.test_{x}" for x in "cbca"]
        self.write("ids", "\n".join(ids))
        self.ostraka("run-list", ".", "ids", "out/r.xml", "mine", status=1)
        report = self.report("out/r.xml")
        self.assertEqual((report.ids, report.outcomes), (ids, "pfpp"))
        self.assertEqual(report.root.get("name"), "mine")

    def test_an_async_test_and_a_doctest_can_run_twice(self):
        self.write(
            "test_a.py",
            """
            '''
            >>> NAME
            1
            '''
            import doctest, unittest
            NAME = 1
            class T(unittest.IsolatedAsyncioTestCase):
                async def test_a(self): pass
            def load_tests(loader, tests, pattern):
                tests.addTests(doctest.DocTestSuite(__name__))
                return tests
            """,
        )
        ids = self.ostraka("list").stdout
        self.assertEqual(self.run_report("--list", "-", stdin=ids * 2).outcomes, "pppp")

    def test_ids_that_discovery_did_not_yield(self):
        self.suite(THREE)
        self.suite(THREE, "other.py")
        self.write("broken.py", "1 / 0")
        ids = "other\nother.T.test_a\nother.T\nbroken\nbroken.T.test_a\ntest_a.T.tset_c\nos.sep\n"
        report = self.run_report("--list", "-", stdin=ids, status=1)
        self.assertEqual((report.ids, report.outcomes), (ids.split()[1:], "pfeeee"))
        self.assertIn("did you mean test_a.T.test_c?", report.stderr)

    def test_an_empty_list_passes_with_an_empty_report(self):
        self.assertEqual(self.run_report("--list", "-").ids, [])
        self.assert_valid("report.xml")

    def test_ids_with_control_characters_survive_the_pipeline(self):
        head = (
            "NAMES = ['test_\\x1b', 'test_ ', 'test_\\r', 'test_\\\\n', 'test_\\n', 'test_\\udc80']"
        )
        self.suite("for name in NAMES: locals()[name] = lambda self: None", head=head)
        self.write("ids", self.ostraka("list").stdout)
        self.ostraka("run-list", ".", "ids", "r/0.xml", "x")
        self.assertIn("PASS cases=6 ", self.ostraka("merge", "r", 1, "--list", "ids").stdout)

    def test_orders(self):
        self.suite("for i in range(10): locals()[f'test_{i}'] = lambda self: None")
        given = self.run_report().ids
        self.assertEqual(self.run_report("--order", "reverse").ids, given[::-1])
        shuffled = self.run_report("--order", "shuffle")
        seed = dict(shuffled.properties)["ostraka.seed"]
        self.assertEqual(self.run_report("--order", f"shuffle:{seed}").ids, shuffled.ids)
        self.assertEqual(sorted(shuffled.ids), given)
        self.assertNotEqual(self.run_report("--order", "shuffle:1").ids, given)
        self.write("times", f"{given[0]} 2\n{given[1]} 1\n")
        fast_first = self.run_report("--order", "fast-first", "--timings", "times")
        self.assertEqual(fast_first.ids, [*given[2:], given[1], given[0]])


class Outcomes(Project):
    def test_failfast_marks_the_rest_not_run(self):
        self.suite(THREE)
        report = self.run_report("-f", status=1)
        self.assertEqual(report.outcomes, "pfs")
        self.assertEqual(report.case("test_c").find("skipped").get("type"), "not-run")

    def test_buffer_and_locals(self):
        self.suite("def test_a(self):\n  print('said'); seen = sys.stdout.getvalue(); self.fail()")
        report = self.run_report("-b", "--locals", status=1)
        self.assertIn("seen = 'said\\n'", report.text("test_a"))
        self.assertIn("said", report.case("test_a").findtext("system-out"))

    def test_a_wrapping_suite_wraps_only_what_is_selected(self):
        head = """
        class Wrapper(unittest.TestSuite):
            def run(self, result):
                log("<"); super().run(result); log(">")
        def load_tests(loader, tests, pattern): return Wrapper([tests])
        """
        body = """
        setUpClass = classmethod(lambda cls: log("up"))
        def test_a(self): log("a")
        def test_b(self): log("b")
        def test_c(self): log("c"); self.fail()
        """
        self.suite(body, head=LOGGED + head.replace("\n        ", "\n"))
        report = self.run_report("--id", "test_a.T.test_c", "--id", "test_a.T.test_a", status=1)
        self.assertEqual((report.outcomes, (self.dir / "log").read_text()), ("fp", "< up c a > "))

    def test_suites_that_repeat_their_tests_or_run_them_in_threads(self):
        body = """
        def test_a(self): time.sleep(0.02); self.assertEqual(T.mode, 1)
        def test_b(self): time.sleep(0.01)
        """
        for run in (
            "for T.mode in (1, 2): [test(result) for test in self]",
            "T.mode = 2; list(ThreadPoolExecutor().map(lambda test: test(result), self))",
        ):
            head = f"""
            from concurrent.futures import ThreadPoolExecutor
            class Odd(unittest.TestSuite):
                def run(self, result):
                    {run}
            def load_tests(loader, tests, pattern): return Odd(loader.loadTestsFromTestCase(T))
            """
            self.suite(body, head=head)
            self.assertEqual(self.run_report(status=1).outcomes, "fp")

    def test_a_thread_fails_with_the_tests_own_kind_of_exception(self):
        body = """
        class failureException(Exception): pass
        def test_a(self): thread = threading.Thread(target=self.fail); thread.start(); thread.join()
        def test_b(self): self._outcome.result.stream.writeln("as under unittest")
        """
        self.suite(body)
        self.assertEqual(self.run_report(status=1).outcomes, "fp")

    def test_tests_that_report_nothing_are_errors(self):
        self.suite("def run(self, result): pass\ndef test_a(self): pass")
        head = """
        class Lazy(unittest.TestSuite):
            def run(self, result): pass
        def load_tests(loader, tests, pattern): return Lazy(tests)
        """
        self.suite("def test_a(self): pass", "test_b.py", head=head)
        self.assertEqual(self.run_report(status=1).outcomes, "ee")

    def test_bodies_that_never_run_behind_decorators(self):
        self.write(
            "test_a.py",
            """
            import unittest
            def wrap(function): return lambda self: function(self)
            def drop(function): return lambda self: function(self) and None
            class Async(unittest.IsolatedAsyncioTestCase):
                async def test_a_fine(self): pass
                async def test_b_generator(self): yield
            class Plain(unittest.TestCase):
                @wrap
                async def test_a(self): pass
                @unittest.expectedFailure
                def test_b(self): yield
                def test_c_fine(self): return (x for x in ())
                @drop
                async def test_d(self): pass
            """,
        )
        self.assertEqual(self.run_report(status=1).outcomes, "peeepe")

    def test_a_generator_that_a_decorator_drops_is_an_error(self):
        head = """
        import functools, inspect
        def drop(function): return lambda self: function(self) and None
        def wrap(function): return functools.wraps(function)(lambda self: function(self))
        def drive(function):
            return lambda self: inspect.isgeneratorfunction(function) and any(function(self))
        def ignore(function): return lambda self: None if function else function(self)
        """
        body = """
        @drop
        def test_a(self): yield
        @wrap
        @drop
        async def test_b(self): yield
        @drive
        def test_c(self): yield; self.fail()
        @drive
        def test_d(self): yield
        @ignore
        def test_e(self): yield
        """
        self.suite(body, head=head)
        self.assertEqual(self.run_report(status=1).outcomes, "eefpp")
        self.assertEqual(self.run_report("--retries", 1, status=1).outcomes, "eefpp")

    def test_a_suite_wraps_its_tests_by_iterating(self):
        head = """
        class Wrapper(unittest.TestSuite):
            def __iter__(self):
                for test in super().__iter__():
                    T.wrapped = True; yield test; T.wrapped = False
        class Lazy(unittest.TestSuite):
            def __iter__(self): return map(T, ["test_c", "test_b"])
        def load_tests(loader, tests, pattern):
            return unittest.TestSuite([Wrapper([T("test_a")]), Lazy()])
        """
        body = """
        def test_a(self): self.assertTrue(T.wrapped)
        def test_b(self): self.assertFalse(T.wrapped)
        def test_c(self): pass
        """
        self.suite(body, head=head)
        self.assertEqual([name[-1] for name in self.run_report().ids], list("acb"))

    def test_module_fixtures_and_cleanups(self):
        two = "def test_a(self): pass\ndef test_b(self): pass"
        self.suite(two, "test_a.py", head="def setUpModule(): sys.exit(0)")
        self.suite(two, "test_b.py", head="def setUpModule(): raise unittest.SkipTest('no')")
        self.suite(two, "test_c.py", head="def tearDownModule(): os._exit(0)")
        self.suite(two, "test_d.py", head="def setUpModule(): unittest.addModuleCleanup(int, 'x')")
        self.suite(two, "test_e.py", head="def setUpModule(): os.abort()")
        self.suite(two, "test_f.py")
        self.assertEqual(self.run_report(status=1).outcomes, "eesseeeeeepp")

    def test_a_failing_teardown_reaches_tests_before_a_crash(self):
        body = """
        tearDownClass = classmethod(lambda cls: 1 / 0)
        def test_a(self): pass
        def test_b(self): os.abort()
        """
        self.suite(body)
        self.assertEqual(self.run_report(status=1).outcomes, "ee")

    def test_trouble_at_shutdown_is_an_error_on_the_last_test(self):
        for ending in ("os.abort", "os._exit, 3"):
            self.suite(
                "def test_a(self): pass\ndef test_b(self): pass",
                head=f"import atexit; atexit.register({ending})",
            )
            self.assertEqual(self.run_report(status=1).outcomes, "pe")
            self.assertIn("FAIL", self.ostraka("gate", 2, status=1).stdout)

    def test_a_late_assertion_fails_the_test_that_started_the_thread(self):
        body = """
        def test_a(self):
            T.thread = threading.Thread(target=lambda: go.wait() and self.fail("late"))
            T.thread.start()
        def test_b(self):
            go.set(); T.thread.join()
        def test_c(self):
            thread = threading.Thread(target=lambda: 1 / 0)
            thread.start(); thread.join()
        """
        self.suite(body, head="go = threading.Event()")
        report = self.run_report(status=1)
        self.assertEqual(report.outcomes, "fpp")
        self.assertIn("ZeroDivisionError", report.text("test_c"))

    def test_a_test_is_freed_before_the_next_one(self):
        body = """
        def test_a(self): T.earlier = __import__("weakref").ref(self)
        def test_b(self): self.assertIsNone(T.earlier())
        """
        self.suite(body)
        self.assertEqual(self.run_report().outcomes, "pp")

    def test_no_reference_leaks_from_test_to_test(self):
        body = """
        blocks = []
        def test_count(self): T.blocks.append(sys.getallocatedblocks() - len(T.blocks))
        def test_plain(self): print("x")
        def test_subtests(self):
            with self.subTest(1): pass
        def test_verdict(self): self.assertLess(T.blocks[-1] - T.blocks[500], 100)
        """
        self.suite(body)
        ids = "test_a.T.test_count\ntest_a.T.test_plain\ntest_a.T.test_subtests\n" * 2000
        self.ostraka("run", "--list", "-", stdin=ids + "test_a.T.test_verdict")
