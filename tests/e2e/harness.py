"""Drives the built command in a scratch project and reads its real reports."""

import functools
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
import time
import unittest
import xml.etree.ElementTree as ET
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OSTRAKA = os.environ.get("OSTRAKA", str(ROOT / "build" / "ostraka"))
FOREIGN_REPORTS = ROOT.parent / "shared" / "junit"
SYSTEM_PYTHON = "/usr/bin/python3"
INHERITED = ("LANG", "ASAN_OPTIONS", "UBSAN_OPTIONS", "LD_LIBRARY_PATH")


@functools.cache
def system_has(module):
    command = [SYSTEM_PYTHON, "-c", f"import {module}"]
    return os.path.exists(SYSTEM_PYTHON) and not subprocess.call(command, stderr=subprocess.DEVNULL)


def needs(*modules):
    """Skip unless the system's Python can import these."""
    missing = [module for module in modules if not system_has(module)]
    return unittest.skipIf(missing, f"{SYSTEM_PYTHON} lacks {missing}")


def outcome(case):
    """p passed, f failure, e error, s skipped."""
    return next((tag[0] for tag in ("error", "failure", "skipped") if case.findall(tag)), "p")


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class Report:
    def __init__(self, path):
        self.root = ET.parse(path).getroot()
        self.cases = list(self.root.iter("testcase"))
        self.ids = [".".join(filter(None, map(c.get, ("classname", "name")))) for c in self.cases]
        self.outcomes = "".join(map(outcome, self.cases))
        self.by_id = dict(zip(self.ids, self.outcomes, strict=True))
        self.properties = [(p.get("name"), p.get("value")) for p in self.root.iter("property")]

    def case(self, suffix):
        """The one case whose id ends so."""
        (found,) = (c for i, c in zip(self.ids, self.cases, strict=True) if i.endswith(suffix))
        return found

    def text(self, suffix):
        return "".join(self.case(suffix).itertext())


class Project(unittest.TestCase):
    """Each test gets an empty project, home and temporary folder, and a bare environment."""

    maxDiff = None

    def setUp(self):
        scratch = Path(tempfile.mkdtemp(prefix="ostraka-e2e-")).resolve()
        self.addCleanup(shutil.rmtree, scratch)
        self.dir, self.home, self.tmp = (scratch / name for name in ("project", "home", "tmp"))
        for folder in (self.dir, self.home, self.tmp):
            folder.mkdir()
        folders = [os.path.dirname(OSTRAKA), os.path.dirname(sys.executable), os.environ["PATH"]]
        self.env = {name: os.environ[name] for name in INHERITED if name in os.environ}
        self.env.update(PATH=os.pathsep.join(folders), HOME=str(self.home), TMPDIR=str(self.tmp))

    def write(self, name, content):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        path.write_bytes(content)
        return path

    def suite(self, body, name="test_a.py", head=""):
        """Write a module that has one TestCase, T, with this body and the usual imports."""
        imports = "import os, signal, subprocess, sys, threading, time, unittest\n"
        members = textwrap.indent(textwrap.dedent(body), "    ")
        self.write(
            name, f"{imports}{textwrap.dedent(head)}\nclass T(unittest.TestCase):\n{members}"
        )

    def copy(self, folder, to="."):
        """Copy a folder of the source tree, which may be read-only, into the project."""
        for source in (ROOT / folder).rglob("*"):
            if source.is_file() and "__pycache__" not in source.parts:
                self.write(Path(to, source.relative_to(ROOT / folder)), source.read_bytes())

    def start(self, command, env=None, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(
            [str(word) for word in command],
            env=self.env | (env or {}),
            encoding="utf-8",
            errors="surrogateescape",
            start_new_session=True,
            **({"cwd": self.dir} | pipes | options),
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def command(self, *command, status=0, stdin="", timeout=300, **options):
        """Run to the end, and check the exit status unless `status` is None."""
        process = self.start(command, **options)
        out, err = process.communicate(stdin, timeout=timeout)
        if status is not None:
            self.assertEqual(process.returncode, status, f"{command}\n{out}\n{err}"[-6000:])
        return subprocess.CompletedProcess(command, process.returncode, out, err)

    def ostraka(self, *words, **options):
        return self.command(OSTRAKA, *words, **options)

    def report(self, name):
        return Report(self.dir / name)

    def run_report(self, *words, **options):
        """`ostraka run` with a report, which also carries `.stdout` and `.stderr`."""
        done = self.ostraka("run", *words, "--junit", "report.xml", **options)
        report = self.report("report.xml")
        report.stdout, report.stderr = done.stdout, done.stderr
        return report

    def assert_valid(self, name):
        """libxml2 reads the report, and the Jenkins schema, where it is at hand, accepts it."""
        schema = FOREIGN_REPORTS / "junit-10.xsd"
        self.command("xmllint", "--noout", *(["--schema", schema] if schema.exists() else []), name)

    def wait_for(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline, "waited in vain")
            time.sleep(0.01)
