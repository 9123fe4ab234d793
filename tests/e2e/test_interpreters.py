"""Tests see the interpreter that they would under `python -m unittest`."""

import json
import os
import re
import shutil
import sys

from harness import SYSTEM_PYTHON, Project

# More can be named, with colons between them.
PYTHONS = list(
    dict.fromkeys(
        path
        for path in (
            sys.executable,
            SYSTEM_PYTHON,
            *os.environ.get("OSTRAKA_PYTHONS", "").split(":"),
        )
        if os.path.exists(path)
    )
)

SURROUNDINGS = """
def test_a(self):
    import json, multiprocessing, warnings
    for method in multiprocessing.get_all_start_methods():
        with multiprocessing.get_context(method).Pool(1) as pool:
            self.assertEqual(pool.apply(double, (2,)), 4)
    main = sys.modules["__main__"]
    seen = [sys.executable, sys.prefix, sys.path, sys.argv[0], main.__file__, main.__spec__.name,
            repr(sys.flags), repr(warnings.filters), sys.stdout.encoding, sys._xoptions,
            [repr(signal.getsignal(n)) for n in range(1, 32) if n not in (9, 19)],
            list(signal.pthread_sigmask(signal.SIG_BLOCK, []))]
    with open("seen.json", "w") as file: json.dump(seen, file)
"""


class Interpreters(Project):
    def assert_as_plain(self, python, *flags):
        self.suite(SURROUNDINGS, head="def double(n): return 2 * n")
        self.command(python, *flags, "-m", "unittest")
        expected = json.loads((self.dir / "seen.json").read_text())
        errors = self.ostraka("run", "--python", python, *flags).stderr
        self.assertEqual(json.loads((self.dir / "seen.json").read_text()), expected)
        self.assertNotIn("left running", errors)

    def test_every_interpreter_looks_as_it_does_under_unittest(self):
        for python in PYTHONS:
            with self.subTest(python):
                self.assert_as_plain(python)
        self.assert_as_plain(sys.executable, "-W", "error::UserWarning", "-X", "utf8")

    def test_virtual_environments_are_embedded_as_their_base_is(self):
        how = self.ostraka("--version").stdout.rpartition(", ")[2]
        for flag in ("--symlinks", "--copies"):
            venv = self.home / flag.strip("-")
            self.command(sys.executable, "-m", "venv", "--without-pip", flag, venv)
            version = self.ostraka("--version", env={"VIRTUAL_ENV": str(venv)}).stdout
            self.assertIn(f"{venv}/bin/python, {how}", version)
            self.assert_as_plain(venv / "bin/python")

    def test_a_wrapper_script_is_seen_through_and_keeps_its_variables(self):
        shim = self.write("shim", f'#!/bin/sh\nexport FROM_SHIM=1\nexec {sys.executable} "$@"\n')
        shim.chmod(0o755)
        self.suite("def test_a(self): self.assertIn('FROM_SHIM', os.environ)")
        self.ostraka("run", "--python", shim)
        through, direct = (self.ostraka("--version", "--python", p) for p in (shim, sys.executable))
        self.assertEqual(through.stdout, direct.stdout)

    def test_no_library_of_ours_is_in_the_test_process(self):
        self.suite("def test_a(self): open('maps', 'w').write(open('/proc/self/maps').read())")
        for python in PYTHONS:
            self.ostraka("run", "--python", python)
            maps = (self.dir / "maps").read_text()
            self.assertEqual(re.findall("libxml2|libnettle|libjansson|libicu", maps), [])

    def test_an_unusable_interpreter_gets_advice(self):
        self.write(
            "old/sitecustomize.py", "import sys; sys.version_info = (3, 9); sys.version = '3.9.1'"
        )
        other = self.home / "python"
        shutil.copy(sys.executable, other)
        env = {"PYTHONPATH": "old", "PYTHONHOME": sys.base_prefix}
        self.assertIn(
            "3.10 or later", self.ostraka("run", "--python", other, env=env, status=2).stderr
        )
        self.assertIn("not a Python", self.ostraka("run", "--python", "/bin/true", status=2).stderr)
        self.assertIn(
            "/absent", self.ostraka("list", env={"VIRTUAL_ENV": "/absent"}, status=2).stderr
        )
