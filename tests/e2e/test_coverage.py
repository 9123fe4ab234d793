"""--coverage measures the same lines as `coverage run -m unittest`."""

import json
import os
import sys

from harness import SYSTEM_PYTHON, Project, needs

DUMP = """if True:
    import coverage, json
    measured = coverage.Coverage()
    measured.load()
    data = measured.get_data()
    files = data.measured_files()
    print(json.dumps({f: sorted(data.arcs(f) or data.lines(f) or ()) for f in files}))
"""


@needs("coverage")
class Coverage(Project):
    def setUp(self):
        super().setUp()
        branches = "".join(f"    if n == {n}:\n        return {n}\n" for n in range(9))
        self.write("app/pick.py", f"LOADED = True\ndef pick(n):\n{branches}")
        self.write("app/__init__.py", "")
        self.write("app/unused.py", "NEVER = 1\n")
        for module in range(3):
            self.write(
                f"test_{module}.py",
                f"""
                import os, unittest
                from app.pick import pick
                def tearDownModule():
                    pick(7)
                class T(unittest.TestCase):
                    def test_a(self):
                        pick({module})
                    def test_b(self):
                        self.addCleanup(os.chdir, os.getcwd())
                        os.chdir("app")
                        pick({module + 3})
                """,
            )

    def coverage(self, *words):
        self.command(SYSTEM_PYTHON, "-m", "coverage", *words)

    def measure(self, *words, **options):
        return self.ostraka(*words, "--coverage", "--python", SYSTEM_PYTHON, **options)

    def lines(self):
        return json.loads(self.command(SYSTEM_PYTHON, "-c", DUMP).stdout)

    def reference(self, parallel=False):
        self.coverage("run", "-m", "unittest")
        if parallel:
            self.coverage("combine")
        lines = self.lines()
        self.coverage("erase")
        self.assertTrue(any(name.endswith("pick.py") and lines[name] for name in lines))
        return lines

    def assert_every_way_agrees(self, expected):
        for command in (["run"], ["run", "-j", "2"], ["gate", "4"]):
            with self.subTest(command):
                done = self.measure(*command)
                self.assertEqual(self.lines(), expected)
                self.assertIn(f"coverage of {len(expected)} files", done.stderr)
                self.assertNotIn("Warning", done.stderr)
                self.assertEqual(list(self.dir.rglob(".coverage.*")), [])

    def test_defaults(self):
        self.assert_every_way_agrees(self.reference())
        self.assertEqual(os.listdir(self.tmp), [])

    def test_the_projects_configuration(self):
        self.write(
            ".coveragerc",
            """
            [run]
            branch = true
            source = app
            omit = */__init__.py
            relative_files = true
            data_file = build/measured
            """,
        )
        self.assert_every_way_agrees(self.reference())

    def test_multiprocessing(self):
        self.write(".coveragerc", "[run]\nconcurrency = multiprocessing\nparallel = true\n")
        self.write(
            "test_child.py",
            """
            import multiprocessing, unittest
            from app.pick import pick
            class T(unittest.TestCase):
                def test_it(self):
                    child = multiprocessing.Process(target=pick, args=[8])
                    child.start()
                    child.join()
            """,
        )
        self.assert_every_way_agrees(self.reference(parallel=True))

    def test_shards_combine(self):
        expected = self.reference()
        for index in range(3):
            self.measure("run", f"--shard={index}/3")
        self.coverage("combine")
        self.assertEqual(self.lines(), expected)

    def test_an_earlier_run_does_not_count(self):
        self.measure("run")
        self.measure("run", "test_0.py")
        self.assertNotIn(str(self.dir / "test_1.py"), self.lines())

    def test_the_package_is_not_measured(self):
        self.write("test_0.py", "import ostraka\nostraka.output_path()\nostraka.Servers()\n")
        self.measure("run")
        self.assertEqual([name for name in self.lines() if "/ostraka/_" in name], [])

    def test_a_failing_run_is_measured_too(self):
        self.write("test_1.py", "raise RuntimeError\n")
        self.measure("run", status=1)
        self.assertEqual(self.lines()[str(self.dir / "test_1.py")], [1])


class WithoutCoveragePy(Project):
    def test_the_error_says_what_to_install(self):
        self.command(sys.executable, "-m", "venv", "--without-pip", self.home / "venv")
        self.write("test_a.py", "import unittest\nclass T(unittest.TestCase):\n  test_a = id\n")
        done = self.ostraka("run", "--coverage", f"--python={self.home}/venv/bin/python", status=2)
        self.assertIn("pip install coverage", done.stderr)
