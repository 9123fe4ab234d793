"""Suites that extend or patch unittest itself get the outcomes that it gives them."""

from harness import Project

NEEDS_DATABASE = """
def test_a(self): self.assertTrue(os.environ["DB"])
def test_b(self): self.fail()
def test_c(self): self.assertTrue(os.environ["DB"])
"""
WRAPPERS = {
    "its own state": """
        class S(unittest.TestSuite):
            def run(self, result): self.db = os.environ["DB"] = "up"; SUITE.db; super().run(result)
        SUITE = S()
        def load_tests(loader, tests, pattern): SUITE.addTests(tests); return SUITE
    """,
    "delegation": """
        class S:
            def __init__(self, inner): self.inner = inner
            def __iter__(self): return iter(self.inner)
            def __call__(self, result): os.environ["DB"] = "up"; return self.inner(result)
        def load_tests(loader, tests, pattern): return S(tests)
    """,
    "an instance's run": """
        def load_tests(loader, tests, pattern):
            run = tests.run
            tests.run = lambda result: os.environ.update(DB="up") or run(result)
            return tests
    """,
    "a patch of TestSuite": """
        run = unittest.TestSuite.run
        unittest.TestSuite.run = lambda *args: os.environ.update(DB="up") or run(*args)
    """,
    "startTestRun": """
        unittest.TestResult.startTestRun = lambda self: os.environ.update(DB="up")
    """,
    "a patch of the result": """
        unittest.TextTestResult.startTest = lambda self, test: os.environ.update(DB="up")
    """,
    "a patch of TestCase": """
        unittest.TestCase._callTestMethod = lambda self, call: os.environ.update(DB="up") or call()
    """,
}


class Suites(Project):
    def test_every_way_of_wrapping_tests(self):
        for name, head in WRAPPERS.items():
            with self.subTest(name):
                self.suite(NEEDS_DATABASE, head=head)
                self.assertEqual(self.run_report(status=1).outcomes, "pfp")
                self.assertEqual(self.run_report("--id", "test_a.T.test_c").outcomes, "p")

    def test_what_fails_in_a_suite_fails_all_its_tests(self):
        head = """
        class S(unittest.TestSuite):
            def run(self, result):
                super().run(result); unittest.FunctionTestCase(lambda: 1 / 0).run(result)
        def load_tests(loader, tests, pattern): return S(tests)
        """
        self.suite("def test_a(self): pass\ndef test_b(self): pass", head=head)
        self.assertEqual(self.ostraka("invariant", "1,2,3").stdout.count("errors=2"), 3)

    def test_a_suite_that_adds_its_tests_as_it_runs(self):
        head = """
        class S(unittest.TestSuite):
            def run(self, result): self.addTest(T("check")); super().run(result)
        def load_tests(loader, tests, pattern): return unittest.TestSuite([tests, S()])
        """
        self.suite("def test_a(self): pass\ndef check(self): self.fail()", head=head)
        self.assertEqual(self.run_report(status=1).outcomes, "pf")

    def test_teardowns_run_once_whatever_the_suite_does(self):
        body = "tearDownClass = classmethod(lambda cls: open('once', 'x').close() or 1 / 0)"
        for run, tests in (
            ("super().run(Proxy(result))", "tests"),
            ("self.addTest(T('check')); super().run(result)", "[]"),
            ("super().run(result); unittest.TestSuite([T('check')]).run(result)", "[Plain(int)]"),
        ):
            head = f"""
            def Plain(body): return unittest.FunctionTestCase(body)
            class Proxy:
                def __init__(self, inner): self.inner = inner
                def __getattr__(self, name): return getattr(self.inner, name)
            class S(unittest.TestSuite):
                def run(self, result): {run}
            def load_tests(loader, tests, pattern): return S({tests})
            """
            self.suite(f"{body}\ndef test_a(self): pass\ncheck = test_a", head=head)
            with self.subTest(run):
                report = self.run_report(status=1)
                self.assertEqual(
                    [e.get("type") for e in report.root.iter("error")], ["ZeroDivisionError"]
                )
                (self.dir / "once").unlink()

    def test_a_suite_that_regroups_its_tests_can_be_entered_again(self):
        head = """
        class S(unittest.TestSuite):
            def run(self, result):
                tests, self._tests = self._tests, []
                self.addTests(tests); super().run(result)
        class Sorting(unittest.TestSuite):
            def __iter__(self): return iter(sorted(self._tests, key=str))
        def load_tests(loader, tests, pattern):
            rest = Sorting(map(T, ["test_b", "test_c"]))
            return unittest.TestSuite([S(), S([T("test_a")]), rest])
        """
        self.suite("\n".join(f"def test_{c}(self): print(end='{c}')" for c in "abc"), head=head)
        self.write("list", "\n".join(f"test_a.T.test_{c}" for c in "acbaa"))
        done = self.ostraka("run", "--list=list", "--no-capture")
        self.assertRegex(done.stdout, "^acbaaPASS")
        self.assertEqual(self.run_report().outcomes, "sppp")

    def test_copies_that_run_in_a_tests_place(self):
        head = """
        import copy
        class S(unittest.TestSuite):
            def run(self, result): [test(result) for suite in self for test in suite]
        def load_tests(loader, tests, pattern): return S(tests)
        """
        body = """
        def run(self, result):
            for self.n in (1, 2): unittest.TestCase.run(copy.copy(self), result)
        def test_a(self): pass
        def test_b(self): self.assertEqual(self.n, 1)
        def test_c(self): pass
        """
        self.suite(body, head=head)
        self.assertEqual(self.run_report(status=1).outcomes, "pfp")


class Cases(Project):
    def test_an_id_that_is_set_on_the_instance(self):
        head = """
        def load_tests(loader, tests, pattern):
            test = T("test_a"); test.id = lambda: "scenario(pg)"
            return unittest.TestSuite([tests, test])
        """
        self.suite("def test_a(self): pass", head=head)
        self.assertEqual(self.ostraka("list").stdout, "scenario(pg)\ntest_a.T.test_a\n")

    def test_bodies_that_another_framework_leaves_undriven(self):
        head = """
        async def coroutine(): pass
        def generator(): yield
        def load_tests(loader, tests, pattern):
            tests.addTests(map(unittest.FunctionTestCase, (coroutine, generator))); return tests
        """
        body = """
        def _callTestMethod(self, method): (list if method.__name__ == "test_a" else id)(method())
        def test_a(self): yield
        def test_b(self): yield
        """
        self.suite(body, head=head)
        self.assertEqual(self.run_report(status=1).outcomes, "peee")

    def test_an_applications_thread_hook_hides_no_assertion(self):
        body = """
        def spawn(self): thread = threading.Thread(target=self.fail); thread.start(); thread.join()
        def test_a(self): self.spawn()
        def test_b(self): threading.excepthook = repr; self.spawn()
        """
        self.suite(body, head="threading.excepthook = print")
        self.assertEqual(self.run_report(status=1).outcomes, "fp")

    def test_a_forked_child_may_use_its_copy_of_the_result(self):
        body = """
        def test_a(self):
            if not os.fork():
                with self.subTest(): pass
                os._exit(0)
            self.assertEqual(os.wait()[1], 0)
        """
        self.suite(body)
        self.ostraka("run")

    def test_a_leftover_folder_does_not_hide_a_module(self):
        self.suite("def test_a(self): os.mkdir('pkg.test_a')", "pkg/test_a.py")
        self.ostraka("run", "pkg.test_a")
        self.assertEqual(self.ostraka("list", "pkg.test_a").stdout, "pkg.test_a.T.test_a\n")


class Results(Project):
    def test_what_is_put_straight_into_the_lists_fails(self):
        body = """
        def test_a(self): self._outcome.result.failures.append((self, "soft"))
        def test_b(self): self._outcome.result.errors += [(self, "softer")]
        def test_c(self): self.assertEqual(self._outcome.result.testsRun, 3)
        def test_d(self): self._outcome.result.addSkip(self, reason="by keyword")
        """
        self.suite(body)
        report = self.run_report(status=1)
        self.assertEqual(report.outcomes, "feps")
        self.assertIn("soft", report.text("test_a"))

    def test_what_a_patched_method_adds_fails(self):
        head = "unittest.TestResult.stopTest = lambda r, test: r.errors.append((test, 'leak'))"
        self.suite("def test_a(self): pass", head=head)
        self.assertEqual(self.run_report(status=1).outcomes, "e")

    def test_a_test_that_retries_itself(self):
        body = """
        tries = []
        def run(self, result):
            before = len(result.failures)
            super().run(result)
            if result.failures[before:]: result.failures.pop(); super().run(result)
        def test_a(self): self.tries.append(1); self.assertEqual(len(self.tries), 2)
        def test_b(self): self.fail()
        """
        self.suite(body)
        report = self.run_report(status=1)
        self.assertEqual(report.outcomes, "pf")
        self.assertIsNotNone(report.case("test_a").find("flakyFailure"))

    def test_stop_test_run_can_fail_the_run(self):
        self.suite(
            "def test_a(self): pass", head="unittest.TestResult.stopTestRun = lambda _: 1 / 0"
        )
        self.assertIn("ZeroDivisionError", self.run_report(status=1).text("test_a"))
