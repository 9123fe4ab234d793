"""`blame` names the state that leaked, proves it by putting it back, and keeps secrets."""

import json
import os
import textwrap

import state_cases
from harness import SYSTEM_PYTHON, Project, needs

SUITE = """
import unittest
import app

class T(unittest.TestCase):
    def test_a(self):
        for cause in {causes!r}:
            exec(cause, vars(app))

    def test_b(self):
        for clean in {checks!r}:
            if not eval(clean, vars(app)):
                self.fail("polluted")
"""

# Every hook of these objects, and of their classes, ends the process.
TRAPS = """
import collections, decimal, io, itertools, os, random, sys, threading, types

class Meta(type): pass
bases = [object, dict, list, set, tuple, str, int, bytes, float, frozenset, bytearray, Exception,
         collections.OrderedDict, collections.deque, collections.defaultdict, threading.local,
         random.Random, io.StringIO, itertools.count, decimal.Decimal, decimal.Context]
traps = [Meta("Trap", (base,), {})() for base in bases]
traps.append(Meta("Trap", (types.ModuleType,), {})("lazy"))
keyed = collections.OrderedDict.fromkeys([traps[0], traps[5]])
bag, shown = {traps[0]}, []
armed = []

def spring(base, name):
    def hook(*args, **options):
        if armed:
            os._exit(9)
        return getattr(base, name)(*args, **options)
    return hook

for trap, base in [*zip(map(type, traps), [*bases, types.ModuleType]), (Meta, type)]:
    for word in "getattribute eq hash repr str len iter bool getitem format".split():
        setattr(trap, f"__{word}__", spring(base, f"__{word}__"))
    for name in "items keys getstate getvalue tell prec".split():
        setattr(trap, name, property(spring(base, name)))
"""


class State(Project):
    def blame(self, source, causes, checks, *words, **options):
        """The state of the one finding, by path; everything printed is kept in `self.printed`."""
        self.write("app.py", source)
        self.write("test_it.py", SUITE.format(causes=causes, checks=checks))
        done = self.ostraka(
            "blame", "test_it.T.test_b", "--json", "out.json", *words, status=1, **options
        )
        text = (self.dir / "out.json").read_text()
        self.printed = done.stdout + done.stderr + text
        (finding,) = json.loads(text)["findings"]
        self.assertEqual(finding["causes"], ["test_it.T.test_a"])
        return {entry["path"]: entry for entry in finding["state"]}

    def assert_named(self, leaks):
        source = state_cases.PREAMBLE + "\n".join(leak.setup for leak in leaks)
        state = self.blame(source, [leak.cause for leak in leaks], [leak.clean for leak in leaks])
        self.assertLessEqual({leak.path for leak in leaks}, set(state), self.printed)
        for leak in leaks:
            with self.subTest(leak.path):
                entry = state[leak.path]
                self.assertEqual(entry["confirmed"], leak.undoable)
                if leak.values:
                    self.assertEqual((entry["before"], entry["after"]), leak.values)

    def test_objects_reachable_from_modules(self):
        self.assert_named(state_cases.GLOBALS)

    def test_what_functions_hold(self):
        self.assert_named(state_cases.FUNCTIONS)

    def test_state_held_in_c(self):
        self.assert_named(state_cases.HELD_IN_C)

    def test_state_of_the_process(self):
        self.assert_named(state_cases.PROCESS)

    def test_what_cannot_be_put_back_is_named_unconfirmed(self):
        self.assert_named(state_cases.LASTING)

    def test_files(self):
        self.write("kept.txt", "kept")
        self.write("doomed.txt", "doomed")
        source = "from pathlib import Path\nnew, kept = Path.home() / 'new', Path('kept.txt')"
        causes = ["new.mkdir()", "kept.write_text('lost')", "Path('doomed.txt').unlink()"]
        checks = ["not new.exists()", "kept.read_text() == 'kept'", "Path('doomed.txt').exists()"]
        if self.command("unshare", "-Urm", "true", status=None).returncode:
            self.skipTest("no private views here")
        state = self.blame(source, causes, checks)
        self.assertEqual(
            {path: (entry["after"], entry["confirmed"]) for path, entry in state.items()},
            {
                "file $HOME/new": ("created", True),
                "file kept.txt": ("changed", True),
                "file doomed.txt": ("deleted", True),
            },
        )
        self.assertEqual(os.listdir(self.home), [])
        self.assertEqual((self.dir / "kept.txt").read_text(), "kept")

    def test_no_code_of_the_users_runs(self):
        causes = ["shown.extend(traps[:4]); bag.add(1); keyed[1] = traps[-1]; armed.append(1)"]
        checks = ["not armed.clear()", "not shown"]
        self.assertEqual(set(self.blame(TRAPS, causes, checks)), {"app.shown"})

    def test_mocks_do_not_hide_the_process(self):
        causes = [
            "mock.patch('os.getcwd', return_value=HERE).start(); os.chdir('/')",
            "mock.patch('sys.getrecursionlimit', return_value=1000).start()",
            "sys.setrecursionlimit(777)",
        ]
        source = state_cases.PREAMBLE + "HERE, limit = os.getcwd(), sys.getrecursionlimit"
        state = self.blame(source, causes, ["os.path.exists('app.py')", "limit() == 1000"])
        self.assertEqual(set(state), {"os.getcwd()", "sys.getrecursionlimit()"})

    def test_secrets_are_withheld(self):
        source = state_cases.PREAMBLE + textwrap.dedent("""
            API_KEY, TOKENS, C = 'hush-constant', {}, {}
            def connect(password='hush-default'): pass
            Login = collections.namedtuple('Login', 'user password')
            class Client: pass
            client = Client()
        """)
        causes = [
            "os.environ['NEW'] = 'hush-new'; C['copy'] = 'at ' + os.environ['NEW']",
            "C[os.environ['GIVEN']] = 1",
            "C['header'] = 'with ' + API_KEY",
            "C['url'] = 'postgres://ann:hush@db/main?token=hush'",
            "C['nested'] = [{'user': 'ann', 'dbPassword': 'hush'}, ('Authorization', b'hush')]",
            "C['login'] = Login('ann', 'hush')",
            "TOKENS['hush'] = 'hush'",
            "client.secret = ['hush']",
        ]
        keys = ["copy", "header", "url", "nested", "login"]
        checks = [f"{key!r} not in C" for key in keys] + [
            "not (C or TOKENS or vars(client) or os.getenv('NEW'))"
        ]
        state = self.blame(source, causes, checks, env={"GIVEN": "hush-given"})
        self.assertNotIn("hush", self.printed)
        self.assertEqual(len(state), 9)
        self.assertEqual(state["app.C['copy']"]["after"], "'at <$NEW>'")
        self.assertIn("'user': 'ann'", state["app.C['nested']"]["after"])

    def test_what_a_new_object_holds_is_shown_unless_it_is_secret(self):
        source = "class Conf: pass\nconf = None\ndef login(password=''): return password"
        causes = [
            "app.conf = Conf(); app.conf.mode, app.conf.wait, app.conf.token = 'test', 300, 'hush'",
            "login.__defaults__ = ('hush',)",
        ]
        checks = ["not __import__('app').conf", "not login()"]
        state = self.blame(source, ["import app", *causes], checks, env={"A": "test", "B": "300"})
        self.assertEqual(
            state["app.conf"]["after"], "<Conf mode='test', wait=300, token=<withheld>>"
        )
        self.assertNotIn("hush", self.printed)
        self.assertIn("putting all of these back", self.printed)

    def test_harmless_caches_stay_out_of_the_way(self):
        source = state_cases.PREAMBLE + "import fnmatch, re, tempfile, typing, traceback\n"
        source += "serial = iter(range(9))"
        causes = [
            "re.compile('x+y'); fnmatch.fnmatch('a', '*b'); typing.List[Exception]",
            "tempfile.TemporaryFile().close(); random.random(); traceback.format_stack()",
            "logging.getLogger('quiet').debug(''); 'x'.encode('cp1252'); __import__('colorsys')",
            "isinstance(serial, collections.abc.Sized); warnings.warn('once')",
            "with mock.patch('os.getcwd'), mock.patch.dict(os.environ, A='b'): next(serial)",
        ]
        state = self.blame(source, causes, ["next(serial) == 0"])
        self.assertEqual(list(state), ["app.serial.__length_hint__()"])

    def test_a_cache_is_shown_when_it_is_the_cause(self):
        source = "import linecache"
        cause = "linecache.cache['ghost'] = (1, None, ['boo'], 'ghost')"
        state = self.blame(source, [cause], ["not linecache.getline('ghost', 1)"])
        self.assertTrue(state["linecache.cache['ghost']"]["confirmed"])

    def test_many_changes_and_deep_nesting(self):
        source = """
            rows = [[0] for _ in range(20000)]
            deep = []
            for _ in range(20000):
                deep = [deep]
            def bottom(at):
                while at and at[0]:
                    at = at[0]
                return at[0]
        """
        causes = ["for row in rows: row[0] = 1", "bottom(deep).append(0)"]
        checks = ["rows[-1] == [0]", "bottom(deep) == []"]
        folded, deep = sorted(self.blame(source, causes, checks), reverse=True)
        self.assertEqual(folded, "app.rows.<more>")
        self.assertRegex(deep, r"^app\.deep(\[0\]){11}\.<\d+ steps>(\[0\]){12}$")

    def confirmed_in_stdlib(self, module, cause, test):
        words = [f"{module}.{test}", module, "--list", "-", "--python", SYSTEM_PYTHON]
        order = f"{module}.{cause}\n{module}.{test}\n"
        self.ostraka("blame", *words, "--json", "out.json", stdin=order, status=1)
        (finding,) = json.loads((self.dir / "out.json").read_text())["findings"]
        return [entry["path"] for entry in finding["state"] if entry["confirmed"]]

    @needs("test.test_difflib")
    def test_the_leak_in_difflibs_tests(self):
        tests = "TestSFpatches.test_make_file_default_charset", "TestSFpatches.test_html_diff"
        paths = self.confirmed_in_stdlib("test.test_difflib", *tests)
        self.assertEqual(paths, ["difflib.HtmlDiff._default_prefix"])

    @needs("test.test_gettext")
    def test_the_leak_in_gettexts_tests(self):
        tests = "GettextTestCase2.test_textdomain", "PluralFormsTestCase.test_plural_forms1"
        paths = self.confirmed_in_stdlib("test.test_gettext", *tests)
        self.assertEqual(paths, ["gettext._current_domain", "gettext._localedirs['gettext']"])
