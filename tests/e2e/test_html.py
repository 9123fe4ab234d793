"""The --html page, as written and as headless Chromium builds it."""

import os
import shutil
import unittest
from html.parser import HTMLParser

from harness import Project

CHROMIUM = shutil.which("chromium")
MARKUP = "</pre></title></svg><script>document.title = 'ran'</script><img src=x>\"'&amp;"
SUITE = f"""
import time, unittest
MARKUP = {MARKUP!r}

class Costly(unittest.TestCase):
    @classmethod
    def setUpClass(cls): time.sleep(0.02)
    def test_slow(self): time.sleep(0.05)
    def test_quick(self): pass
    @unittest.skip(MARKUP)
    def test_skipped(self): pass

class Odd(unittest.TestCase):
    def id(self): return "test_a.Odd.test" + MARKUP.replace(".", "")
    def test(self):
        time.sleep(0.01)
        print("printed", MARKUP, "\\0\\x1b")
        self.fail(MARKUP)
"""


class Document(HTMLParser):
    """A page's elements, and the text of its header and of each section."""

    def __init__(self, source):
        super().__init__()
        self.elements, self.parts, self.part = [], {}, []
        self.feed(source)
        self.text = {name: "".join(pieces) for name, pieces in self.parts.items()}

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))
        if tag in ("header", "section"):
            self.part = self.parts[dict(attrs).get("id", tag)] = []

    def handle_data(self, data):
        self.part.append(data)

    def count(self, tag, kind=None):
        found = [attrs.get("class", "") for name, attrs in self.elements if name == tag]
        return sum(kind is None or kind in classes.split() for classes in found)


class Page(Project):
    def page(self, *words, status=1):
        self.ostraka(*words, "--html", "out/page.html", status=status)
        return Document((self.dir / "out/page.html").read_text())

    def in_chromium(self):
        flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
        flags += " disable-component-update disable-sync enable-logging=stderr dump-dom"
        flags += " no-sandbox" * (os.geteuid() == 0)
        offline = "--host-resolver-rules=MAP * ~NOTFOUND"
        words = [f"--{flag}" for flag in flags.split()]
        done = self.command(CHROMIUM, *words, offline, (self.dir / "out/page.html").as_uri())
        self.assertNotIn("CONSOLE", done.stderr, "the page broke its own security policy")
        return Document(done.stdout)

    def write_failures(self, count, text):
        case = '<testcase classname="m.T" name="t{0}" time="0.001"><failure message="bad">{1}'
        cases = "".join(
            case.format(n, text.format(n)) + "</failure></testcase>" for n in range(count)
        )
        self.write("reports/0.xml", f"<testsuite>{cases}</testsuite>")

    def test_run_gate_and_merge_show_the_same_story(self):
        self.write("test_a.py", SUITE)
        for words in (["run"], ["gate", 2, "--reports", "reports"], ["merge", "reports", 2]):
            with self.subTest(words[0]):
                page = self.page(*words)
                order = ["header", "failures", "timeline", "slowest", "costs", "cases"]
                self.assertEqual(list(page.text), order)
                self.assertRegex(page.text["header"], r"(?s)^FAIL.*tests4passed2failures1")
                self.assertIn("Traceback (most recent call last)", page.text["failures"])
                self.assertIn("test_a.Costly.test_slow", page.text["slowest"])
                self.assertIn("test_a.Costly", page.text["costs"])
                self.assertEqual("longest of 2" in page.text["timeline"], words != ["run"])
                self.assertGreater(page.count("rect", "fixture"), 1)

    def test_missing_shard_is_explained(self):
        self.write("reports/0.xml", '<testsuite><testcase name="a"/></testsuite>')
        self.assertRegex(self.page("merge", "reports", 1, status=0).text["header"], "^PASS")
        page = self.page("merge", "reports", 2)
        self.assertRegex(page.text["header"], "^FAIL")
        self.assertEqual(page.count("ul", "reasons"), 1)

    def test_hunt_shows_its_findings(self):
        self.copy("examples/polluted")
        findings = self.page("hunt").text["findings"]
        self.assertRegex(findings, r"(?s)victim.*passes alone, and fails after.*confirmed")

    def test_identical_failures_share_a_card(self):
        self.write_failures(500, "the fixture broke")
        page = self.page("merge", "reports", 1)
        self.assertEqual(page.count("details", "card"), 1)
        self.assertIn("m.T.t499 ", page.text["failures"])

    @unittest.skipUnless(CHROMIUM, "needs chromium")
    def test_users_text_stays_text(self):
        self.write("test_a.py", SUITE)
        self.page("run", "--name", MARKUP)
        page = self.in_chromium()
        self.assertEqual(page.count("script") + page.count("img") + page.count("link"), 0)
        self.assertIn(f"AssertionError: {MARKUP}", page.text["failures"])
        self.assertIn(f"printed {MARKUP} \\x00\\x1b", page.text["failures"])
        self.assertIn(MARKUP, page.text["cases"])
        policies = [attrs["content"] for _, attrs in page.elements if "http-equiv" in attrs]
        self.assertRegex(policies[0], "^default-src 'none'")

    @unittest.skipUnless(CHROMIUM, "needs chromium")
    def test_100000_failures_make_few_elements(self):
        self.write_failures(100_000, "traceback {}")
        self.page("merge", "reports", 1)
        page = self.in_chromium()
        self.assertLess(len(page.elements), 5000)
        self.assertIn("failures100,000", page.text["header"])
        self.assertIn("m.T.t99999 ", page.text["failures"])
