"""The ostraka package: parameters, folders and marks, under the runner and without it."""

import os
import stat
import sys

from harness import ROOT, SYSTEM_PYTHON, Project, needs

INSTALLED = {"PYTHONPATH": str(ROOT / "python" / "package"), "PYTHONDONTWRITEBYTECODE": "1"}
PARALLEL_AND_NOT = (["run"], ["run", "-j", "2"], ["gate", "2"])

# test_b passes alone and fails after test_a, provided that the parameter and the folder work.
VICTIM = """
    import os, unittest, ostraka
    seen = []
    class T(unittest.TestCase):
        def setUp(self):
            self.assertEqual(ostraka.param("who"), "me")
            self.assertEqual(os.listdir(ostraka.output_path()), [])
            ostraka.output_path("note").touch()
        def test_a(self): seen.append(1)
        def test_b(self): self.assertEqual(seen, [])
"""
WRITERS = """
    import os, unittest, ostraka
    class T(unittest.TestCase):
        def setUp(self):
            assert os.listdir(ostraka.output_path()) == []
            ostraka.output_path("logs/note").write_text(self.id())
        def test_fails(self): self.fail()
        def test_passes(self): pass
"""


class WithOutput(Project):
    def files(self, folder="out"):
        top = self.dir / folder
        found = (str(path.relative_to(top)) for path in top.rglob("*") if path.is_file())
        return sorted(name for name in found if name != "run.log")

    def plain(self, *words, python=sys.executable, env=None, **options):
        env = INSTALLED | {"OSTRAKA_OUTPUT_DIR": "out"} | (env or {})
        return self.command(python, *words, env=env, **options)


class Parameters(Project):
    def setUp(self):
        super().setUp()
        self.write(
            "test_p.py",
            """
            import os, unittest, unittest.mock, ostraka
            AT_IMPORT = ostraka.param("db.url")
            class T(unittest.TestCase):
                def test_given(self):
                    self.assertEqual((AT_IMPORT, ostraka.param("Empty", "x")), ("a=b é", ""))
                def test_default(self):
                    self.assertEqual((ostraka.param("no"), ostraka.param("no", 7)), (None, 7))
                @unittest.mock.patch.dict(os.environ, clear=True)
                def test_cleared(self): self.assertEqual(ostraka.param("db.url"), "a=b é")
            """,
        )

    def test_under_the_runner(self):
        for command in PARALLEL_AND_NOT:
            with self.subTest(command):
                self.ostraka(*command, "--test-param", "db.url=a=b é", "--test-param", "Empty=")

    def test_under_unittest(self):
        given = {"OSTRAKA_PARAM_db.url": "a=b é", "OSTRAKA_PARAM_Empty": ""}
        self.command(sys.executable, "-m", "unittest", env=INSTALLED | given)

    def test_one_without_a_value_is_refused(self):
        self.assertIn("NAME=VALUE", self.ostraka("run", "--test-param", "x", status=2).stderr)

    def test_in_trials(self):
        self.write("order/test_v.py", VICTIM)
        done = self.ostraka("blame", "test_v.T.test_b", "order", "--test-param=who=me", status=1)
        self.assertEqual(done.stdout.split(), ["test_v.T.test_a", "test_v.T.test_b"])
        self.assertNotIn("ostraka._", done.stderr)
        done = self.ostraka("hunt", "order", "--test-param=who=me", "--output-dir=out", status=1)
        self.assertIn("test_v.T.test_a", done.stdout)


class FoldersUnderTheRunner(WithOutput):
    def test_only_failed_tests_keep_theirs(self):
        self.write("test_w.py", WRITERS)
        for command in PARALLEL_AND_NOT:
            with self.subTest(command):
                self.ostraka(*command, "--output-dir=out", "--junit=r.xml", status=1)
                report = self.report("r.xml")
                self.assertEqual(sorted(report.outcomes), ["f", "p"])
                self.assertNotIn("listdir", report.text("test_fails"))
                self.assertEqual(self.files(), ["test_w.T/test_fails/logs/note"])
                self.assertRegex(report.text("test_fails"), r"\[\[ATTACHMENT\|.*test_fails")
                self.assertNotIn("ATTACHMENT", report.text("test_passes"))

    def test_keep_temps_keeps_all_and_says_where(self):
        self.write("test_w.py", WRITERS)
        done = self.ostraka("run", "--keep-temps", "-k", "passes")
        (note,) = self.tmp.rglob("note")
        self.assertEqual(note.read_text(), "test_w.T.test_passes")
        self.assertIn(str(note.parents[3]), done.stderr)
        self.assertEqual(stat.S_IMODE(note.parents[3].stat().st_mode), 0o700)

    def test_invariant_keeps_the_folders_of_each_count(self):
        body = "def test_a(self): ostraka.output_path('note').touch(); self.fail()"
        self.suite(body, "counted/test_c.py", head="import ostraka")
        self.ostraka("invariant", "1,2", "counted", "--output-dir", "kept")
        kept = sorted(path.parent.name for path in (self.dir / "kept").rglob("note"))
        self.assertEqual(kept, ["test_a~1-shards", "test_a~2-shards"])

    def test_a_passing_run_leaves_nothing(self):
        self.write("test_w.py", WRITERS)
        self.ostraka("run", "-k", "passes")
        self.assertEqual(os.listdir(self.tmp), [])

    def test_a_crashed_test_keeps_its_folder(self):
        self.write("test_w.py", WRITERS.replace("self.fail()", "os._exit(3)"))
        report = self.run_report("--output-dir=out", status=1)
        self.assertEqual(self.files(), ["test_w.T/test_fails/logs/note"])
        self.assertIn("ATTACHMENT", report.text("test_fails"))

    def test_each_attempt_starts_empty(self):
        self.write("test_w.py", WRITERS)
        self.ostraka("run", "--output-dir=out", "--retries=2", status=1)
        expected = [f"test_w.T/test_fails{attempt}/logs/note" for attempt in ("", "~2", "~3")]
        self.assertEqual(self.files(), expected)
        self.ostraka("run", "--output-dir=out", status=1)
        self.assertEqual(self.files(), expected[:1])

    def test_a_fixtures_folder_outlives_passing_tests_and_is_kept_for_failing_ones(self):
        self.write(
            "test_f.py",
            """
            import unittest, ostraka
            class T(unittest.TestCase):
                @classmethod
                def setUpClass(cls):
                    cls.shared = ostraka.output_path("shared")
                    cls.shared.touch()
                @classmethod
                def tearDownClass(cls): assert ostraka.output_path("shared").exists()
                def test_a(self): self.assertTrue(self.shared.exists())
                def test_b(self): self.assertTrue(self.shared.exists())
                def test_c(self): self.assertIsNone(ostraka.param("fail"))
            """,
        )
        for _ in range(2):
            report = self.run_report("--output-dir=out", "--test-param=fail=1", status=1)
            self.assertEqual(report.outcomes, "ppf")
            self.assertRegex("\n".join(self.files()), r"\Atest_f\.T/fixture~[^/]*/shared\Z")
        self.ostraka("run", "--output-dir=out")
        self.assertEqual(self.files(), [])

    def test_the_log_can_be_followed(self):
        self.write(
            "test_l.py",
            """
            import os, time, unittest
            class T(unittest.TestCase):
                def test_first(self): pass
                def test_waits(self):
                    while not os.path.exists("go"): time.sleep(0.01)
            """,
        )
        process, log = self.start(["ostraka", "run", "--output-dir=out"]), self.dir / "out/run.log"
        self.addCleanup(self.write, "go", "")
        self.wait_for(lambda: log.exists() and "test_l.T.test_waits" in log.read_text())
        self.assertIn("test_l.T.test_first", log.read_text())
        self.write("go", "")
        self.assertEqual(process.wait(), 0)

    def test_odd_ids_get_distinct_folders_inside(self):
        ids = ["../../up.x", "/abs/olute.y", "a.b/c", "a.b_c", "a.b c", "run.log.t", "..", "a..."]
        ids += ["nodot", "a.x\ny", "a.\udc80", "a." + "é" * 400, "a." + "é" * 401]
        self.write(
            "test_o.py",
            f"""
            import unittest, ostraka
            class T(unittest.TestCase):
                def id(self): return self.name
                def runTest(self): ostraka.output_path("note").touch(exist_ok=False)
            def load_tests(loader, tests, pattern):
                tests = [T() for _ in range({len(ids)})]
                for test, test.name in zip(tests, {ids!a}): pass
                return unittest.TestSuite(tests)
            """,
        )
        self.ostraka("run", "--output-dir=deep/er/out", "--keep-temps")
        self.plain("-m", "unittest")
        for folder in ("deep/er/out", "out"):
            self.assertEqual([name.count("/") for name in self.files(folder)], [2] * len(ids))
        self.assertEqual(len(list(self.dir.parent.rglob("note"))), 2 * len(ids))

    def test_threads_and_forks_share_the_tests_folder(self):
        self.write(
            "test_s.py",
            """
            import multiprocessing, os, threading, unittest, ostraka
            def note(name): ostraka.output_path(name).touch(exist_ok=False)
            class T(unittest.TestCase):
                def test_it(self):
                    fork = multiprocessing.get_context("fork").Process
                    for name, kind in ("a", fork), ("b", fork), ("c", threading.Thread):
                        helper = kind(target=note, args=[name])
                        helper.start()
                        helper.join()
                    self.assertEqual(sorted(os.listdir(ostraka.output_path())), ["a", "b", "c"])
            """,
        )
        self.write("out/test_s.T/test_it/old", "")
        self.ostraka("run", "--output-dir=out", "--keep-temps")
        self.plain("-m", "unittest")
        self.command(sys.executable, "-m", "unittest", env=INSTALLED)


class WithoutTheRunner(WithOutput):
    def test_unittest(self):
        self.write("test_w.py", WRITERS)
        for _ in range(2):
            self.assertIn("(failures=1)", self.plain("-m", "unittest", status=1).stderr)
        names = ["test_w.T/test_fails/logs/note", "test_w.T/test_passes/logs/note"]
        self.assertEqual(self.files(), names)

    def test_with_no_output_directory_nothing_is_left(self):
        self.write("test_w.py", WRITERS)
        self.command(sys.executable, "-m", "unittest", "-k", "passes", env=INSTALLED)
        self.assertEqual((os.listdir(self.tmp), os.listdir(self.dir)), ([], ["test_w.py"]))

    @needs("pytest")
    def test_pytest(self):
        self.write("test_w.py", WRITERS)
        self.write(
            "test_f.py",
            """
            import ostraka, pytest
            @ostraka.size("small")
            @pytest.mark.parametrize("word", ["a::b", "c"])
            def test_function(word): ostraka.output_path("note").touch(exist_ok=False)
            """,
        )
        self.plain("-m", "pytest", "-k", "not fails", python=SYSTEM_PYTHON)
        self.assertRegex(
            " ".join(self.files()),
            r"\Atest_f/test_function_a__b_~\w+/note test_f/test_function_c_~\w+/note "
            r"test_w\.T/test_passes/logs/note\Z",
        )

    def test_bad_arguments_are_refused(self):
        for call in (
            "output_path('../x')",
            "output_path('/x')",
            "size('huge')",
            "tag(len)",
            "tag('-x')",
            "requires(cpu=0)",
            "requires(ram=float('nan'))",
            "Server('../x', ['true'])",
            "Server('x', 'sleep 1')",
            "Servers(problems=True)",
        ):
            with self.subTest(call):
                done = self.plain("-c", f"import ostraka; ostraka.{call}", status=1)
                self.assertRegex(done.stderr.splitlines()[-1], "^(Value|Type)Error: ")

    def test_importing_loads_no_other_module(self):
        code = """if True:
            import os, sys, __future__
            before = set(sys.modules)
            import ostraka
            print([name for name in set(sys.modules) - before if not name.startswith("ostraka")])
        """
        self.assertEqual(self.plain("-S", "-c", code).stdout, "[]\n")


class Marks(Project):
    def setUp(self):
        super().setUp()
        self.write(
            "test_m.py",
            """
            import unittest, unittest.mock, ostraka
            @ostraka.tag("db")
            @ostraka.size("large")
            class Base(unittest.TestCase): pass
            @ostraka.tag("net")
            class Child(Base):
                def test_inherits(self): pass
                @unittest.mock.patch("os.getcwd")
                @ostraka.size("medium")
                @ostraka.tag("slow")
                def test_overrides(self, getcwd): pass
            class Sibling(Base):
                def test_sibling(self): pass
            class Plain(unittest.TestCase):
                def test_unmarked(self): pass
            """,
        )

    def test_selection(self):
        for words, expected in (
            (["--size=small"], "unmarked"),
            (["--size=medium"], "overrides"),
            (["--size=small", "--size=large"], "inherits unmarked sibling"),
            (["--tag=db"], "inherits overrides sibling"),
            (["--tag=net"], "inherits overrides"),
            (["--tag=-db"], "unmarked"),
            (["--tag=net", "--tag=-slow"], "inherits"),
            (["--tag=net", "--size=medium"], "overrides"),
        ):
            with self.subTest(words):
                listed = self.ostraka("list", *words).stdout.split()
                self.assertEqual([i.rpartition("_")[2] for i in listed], expected.split())
                self.assertEqual(self.run_report(*words).ids, listed)
                self.assertIn(f" cases={len(listed)} ", self.ostraka("gate", 2, *words).stdout)

    def test_an_unknown_size_is_refused(self):
        self.assertIn("huge", self.ostraka("list", "--size=huge", status=2).stderr)

    def test_limits_can_be_lifted(self):
        self.write(
            "test_m.py",
            """
            import time, unittest, ostraka
            class T(unittest.TestCase):
                @ostraka.size("small")
                def test_it(self): time.sleep(float(ostraka.param("nap")))
            """,
        )
        report = self.run_report("--timeout=0.2", "--test-param=nap=50", status=1)
        self.assertEqual(report.outcomes, "e")
        self.ostraka("run", "--timeout=0.2", "--test-param=nap=0.4", "--test-disable-timeout")

    def test_a_class_runs_alone_for_as_long_as_its_fixture_lasts(self):
        source = """
            import os, time, unittest, ostraka
            class Exclusive:
                setUpClass = classmethod(lambda cls: os.mkdir("lock"))
                tearDownClass = classmethod(lambda cls: time.sleep(0.03) or os.rmdir("lock"))
            for i in range(40): setattr(Exclusive, f"test_{i}", lambda self: time.sleep(0.001))
            for name in "ABC":
                made = type(name, (Exclusive, unittest.TestCase), {})
                globals()[name] = ostraka.requires(alone=True)(made)
            del made
        """
        self.write("locking/test_l.py", source)
        self.ostraka("run", "locking", "-j", 2)
        self.ostraka("gate", 2, "locking", "-j", 2)

    def test_parallel_runs_leave_room_for_what_a_test_requires(self):
        for need in ("alone=True", "cpu=4096", "ram=65536"):
            self.write(
                "test_m.py",
                f"""
                import os, time, unittest, ostraka
                def occupy(test, greedy):
                    os.mkdir("busy/" + test.id())
                    try:
                        for _ in range(5):
                            time.sleep(0.01)
                            if greedy: test.assertEqual(os.listdir("busy"), [test.id()])
                    finally:
                        os.rmdir("busy/" + test.id())
                for n in range(4):
                    class T(unittest.TestCase):
                        @ostraka.requires({need})
                        def test_greedy(self): occupy(self, True)
                        def test_modest(self): occupy(self, False)
                    T.__qualname__ = f"T{{n}}"
                    globals()[T.__qualname__] = T
                del T
                """,
            )
            (self.dir / "busy").mkdir(exist_ok=True)
            for command in (["run"], ["gate", "3"]):
                with self.subTest(need=need, command=command):
                    self.ostraka(*command, "-j", "3", env={"PYTHONDONTWRITEBYTECODE": "1"})
