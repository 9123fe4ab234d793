"""Every way of installing gives a command that works outside the checkout."""

import functools
import glob
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, SYSTEM_PYTHON, Project

# These builds prove the packaging, not the optimiser.
QUICK = {"CFLAGS": "-O0"}
OFFLINE = ["--no-index", "--no-cache-dir", "--disable-pip-version-check"]
SUITE = """
import os, sys, unittest
import ostraka

class Where(unittest.TestCase):
    @ostraka.tag("installed")
    def test_where(self):
        with open("where", "w") as file:
            print(sys.prefix, os.readlink("/proc/self/exe"), sep="\\n", file=file)
"""


@functools.cache
def sdist():
    """The tarball of `make dist`, as the build backend makes it."""
    folder = tempfile.mkdtemp(prefix="ostraka-sdist-")
    unittest.addModuleCleanup(shutil.rmtree, folder)
    script = f"import backend; backend.build_sdist({folder!r})"
    env = os.environ | {"PYTHONPATH": "packaging/pip"}
    subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, env=env, check=True, stdout=subprocess.DEVNULL
    )
    return next(Path(folder).iterdir())


def other_pythons():
    """One interpreter of each supported version but the system's, from PATH and from pyenv."""
    folders = [*os.get_exec_path(), *glob.glob(os.path.expanduser("~/.pyenv/versions/*/bin"))]
    system = Path(SYSTEM_PYTHON).resolve().name
    for name in (f"python3.{minor}" for minor in range(10, 16)):
        found = [path for folder in folders if (path := Path(folder, name)).exists()]
        working = [
            p for p in found if not subprocess.run([p, "-V"], capture_output=True).returncode
        ]
        if name != system and working:
            yield working[0]


class Installed(Project):
    def setUp(self):
        super().setUp()
        self.write("test_where.py", SUITE)
        self.env["PATH"] = "/usr/bin:/bin"

    def unpack(self):
        self.command("tar", "-xf", sdist(), cwd=self.home)
        return next(self.home.glob("ostraka-*"))

    def venv(self, python, *options):
        folder = Path(tempfile.mkdtemp(dir=self.home))
        self.command(python, "-m", "venv", *options, folder)
        return folder

    def assert_runs(self, *command, prefix, embedded, **options):
        self.command(*command, "run", "--junit", "report.xml", **options)
        self.assertEqual(self.report("report.xml").outcomes, "p")
        seen_prefix, executable = (self.dir / "where").read_text().splitlines()
        self.assertEqual(seen_prefix, str(prefix))
        self.assertEqual(executable.endswith("/ostraka-host"), embedded, executable)

    def assert_works_in(self, venv, embedded):
        self.assertEqual((venv / "bin/ostraka").read_bytes()[:4], b"\x7fELF")
        python = venv / "bin/python"
        self.assert_runs(venv / "bin/ostraka", prefix=venv, embedded=embedded)
        elsewhere = {"VIRTUAL_ENV": str(self.venv(SYSTEM_PYTHON, "--without-pip"))}
        self.assert_runs(python, "-m", "ostraka", prefix=venv, embedded=embedded, env=elsewhere)
        self.assertEqual(
            self.command(python, "-m", "ostraka", "shard", 0, 1, stdin="a\n").stdout, "a\n"
        )
        self.command(python, "-m", "unittest")


class Pip(Installed):
    def test_wheel_serves_every_python(self):
        pip = [SYSTEM_PYTHON, "-m", "pip"]
        self.command(*pip, "wheel", "--no-build-isolation", *OFFLINE, sdist(), env=QUICK)
        (wheel,) = self.dir.glob("ostraka-*-abi3-*.whl")
        for python in (SYSTEM_PYTHON, *other_pythons()):
            with self.subTest(python=str(python)):
                venv = self.venv(python)
                self.command(venv / "bin/pip", "install", *OFFLINE, wheel)
                self.assert_works_in(venv, embedded=python == SYSTEM_PYTHON)
                self.command(venv / "bin/pip", "uninstall", "--yes", "ostraka")
                self.assertEqual([p for p in venv.rglob("*ostraka*") if p.is_file()], [])

    @unittest.skipUnless((ROOT / ".git").exists(), "needs a git checkout")
    def test_git_url(self):
        venv = self.venv(SYSTEM_PYTHON)
        self.command(venv / "bin/pip", "install", *OFFLINE, f"git+{ROOT.as_uri()}", env=QUICK)
        self.assert_works_in(venv, embedded=True)


class Tarball(Installed):
    def test_prefix_can_be_moved(self):
        source, first, moved = self.unpack(), self.home / "first", self.home / "moved here"
        self.command("./configure", f"--prefix={first}", cwd=source, env=QUICK)
        self.command("make", "-j2", "install", cwd=source)
        shutil.rmtree(source)
        first.rename(moved)
        self.assert_runs(moved / "bin/ostraka", prefix="/usr", embedded=True)
        self.assertTrue((moved / "share/man/man1/ostraka.1").exists())


@unittest.skipUnless(shutil.which("dh_python3"), "needs debhelper and dh-python")
class Debian(Installed):
    def test_package(self):
        options = {"DEB_BUILD_OPTIONS": "noopt nocheck"}
        self.command("dpkg-buildpackage", "-b", "-us", "-uc", cwd=self.unpack(), env=options)
        (package,) = self.home.glob(f"ostraka_{sdist().name[8:-7]}_*.deb")
        self.assertIn("libxml2", self.command("dpkg-deb", "--field", package, "Depends").stdout)

        self.command("dpkg-deb", "--extract", package, self.home / "root")
        usr = self.home / "root/usr"
        self.assert_runs(usr / "bin/ostraka", prefix="/usr", embedded=True)
        path = {"PYTHONPATH": str(usr / "lib/python3/dist-packages")}
        self.assert_runs(SYSTEM_PYTHON, "-m", "ostraka", prefix="/usr", embedded=True, env=path)
        for name in ("man/man1/ostraka.1.gz", "zsh/vendor-completions/_ostraka"):
            self.assertTrue((usr / "share" / name).exists(), name)
