"""`blame` and `hunt`. The kinds of leaked state have their own tests."""

import json
import os
import re
import socket
import unittest

from harness import SYSTEM_PYTHON, Project, needs

STATE = "import app\nS = app.STATE"
FILLER = "\nfor i in range(30): locals()[f'test_{chr(97 + i % 20)}{i}'] = lambda self: None"


class Search(Project):
    def setUp(self):
        super().setUp()
        self.write("app.py", "STATE = {}")

    def search(self, *words, status=1):
        done = self.ostraka(*words, "--json", self.home / "found.json", status=status)
        self.json = json.loads((self.home / "found.json").read_text())
        self.found = {f["test"].rpartition(".")[2]: f for f in self.json["findings"]}
        self.assertEqual(os.listdir(self.tmp), [])
        return done

    def assert_found(self, test, kind, causes, *paths):
        finding = self.found[test]
        self.assertEqual(finding["kind"], kind)
        self.assertEqual([cause.rpartition(".")[2] for cause in finding["causes"]], causes)
        if paths:
            self.assertCountEqual([s["path"] for s in finding["state"] if s["confirmed"]], paths)


class Blame(Search):
    def blame(self, body, *words, status=1, head=STATE):
        self.suite(body.strip().replace("\n        ", "\n") + FILLER, head=head)
        return self.search("blame", "test_a.T.test_z", *words, status=status)

    def test_the_list_and_the_command_repeat_the_failure_past_a_cleaner(self):
        done = self.blame("""
        def test_b(self): S["x"] = 1
        def test_f(self): S.clear()
        def test_k(self): S["x"] = 2
        def test_z(self): self.assertNotIn("x", S)
        """)
        self.assertRegex(done.stdout, r"^test_a.T.test_[bk]\ntest_a.T.test_z\n$")
        self.assertEqual(self.run_report("--list", "-", stdin=done.stdout, status=1).outcomes, "pf")
        self.command("sh", "-c", re.search("Repeat it: (.*)", done.stderr)[1], status=1)

    def test_causes_that_only_act_together(self):
        self.blame("""
        def test_b(self): S["x"] = 1
        def test_k(self): S["y"] = 1
        def test_z(self): self.assertLess(len(S), 2)
        """)
        self.assert_found(
            "test_z", "victim", ["test_b", "test_k"], "app.STATE['x']", "app.STATE['y']"
        )

    def test_a_brittle_test_that_needs_nineteen_setters(self):
        self.blame("""
        for i in range(19): locals()[f"test_{chr(97 + i)}"] = lambda t: S.update({t.id(): 1})
        def test_z(self): self.assertEqual(len(S), 19)
        """)
        self.assert_found("test_z", "brittle", [f"test_{chr(97 + i)}" for i in range(19)])

    def test_a_crash_and_a_hang_are_outcomes(self):
        for fate in ("os.abort()", "time.sleep(99)"):
            self.blame(
                f'def test_b(self): S["x"] = 1\ndef test_z(self): S and {fate}', "--timeout", 0.2
            )
            self.assert_found("test_z", "victim", ["test_b"], "app.STATE['x']")

    def test_fixtures_as_causes(self):
        self.suite(
            "def test_p(self): pass", "test_0.py", head=STATE + "\ndef setUpModule(): S['x'] = 1"
        )
        self.blame("def test_z(self): self.assertFalse(S)")
        self.assertEqual(self.found["test_z"]["cause_details"][0]["via"], "module fixture")
        self.suite(
            "setUpClass = classmethod(lambda c: S.update(x=1))\ndef test_p(self): pass",
            "test_0.py",
            head=STATE,
        )
        self.assertIn(
            "the class fixture of test_0.T.test_p",
            self.blame("def test_z(self): self.assertFalse(S)").stderr,
        )

    def test_an_import_as_the_cause(self):
        for name in ("test_0", "test_x"):
            self.suite("def test_p(self): pass", f"{name}.py")
        self.suite("def test_p(self): pass", "test_m.py", head=STATE + "\nS['x'] = 1")
        done = self.blame("def test_z(self): self.assertFalse(S)")
        self.assertEqual(done.stdout, "test_m\ntest_a.T.test_z\n")
        self.assert_found("test_z", "victim", ["test_m"], "app.STATE['x']")
        self.command("sh", "-c", re.search("Repeat it: (.*)", done.stderr)[1], status=1)

    def test_state_in_a_module_that_the_polluter_imports(self):
        body = """
        def test_b(self): import app; app.STATE['x'] = 1
        def test_z(self): import app; assert not app.STATE
        """
        self.blame(body, head="")
        self.assert_found("test_z", "victim", ["test_b"], "app.STATE['x']")

    def test_nobody_is_accused_without_a_dependence(self):
        for body, words in (("pass", "passes"), ("self.fail()", "always fails")):
            done = self.blame(f"def test_z(self): {body}", status=0)
            self.assertEqual((done.stdout, self.found), ("", {}))
            self.assertIn(words, done.stderr)
        count = self.home.parent / "count"
        body = f"def test_z(_):\n  with open('{count}', 'a') as f: assert f.write('x') & f.tell()"
        self.assertEqual(self.blame(body, status=0).stdout, "")
        self.assert_found("test_z", "flaky", [])

    def test_a_later_test_that_acts_through_a_teardown(self):
        self.blame("""
        tearDownClass = classmethod(lambda cls: S and 1 / 0)
        def test_z(self): pass
        def test_zz(self): S["x"] = 1
        """)
        self.assert_found("test_z", "victim", ["test_zz"])

    def test_a_test_between_two_that_share_the_id(self):
        self.write("test_b.py", "from test_a import T")
        self.blame('def test_z(self): assert not S\ndef test_zz(self): S["x"] = 1')
        self.assert_found("test_z", "victim", ["test_zz"])

    def test_the_order_of_a_report(self):
        self.suite('def test_z(self): assert not S\ndef test_zz(self): S["x"] = 1', head=STATE)
        self.search("blame", "test_a.T.test_z", status=0)
        self.run_report("--order", "reverse", status=1)
        self.search("blame", "test_a.T.test_z", "--report", "report.xml")
        self.assert_found("test_z", "victim", ["test_zz"])

    def test_slow_tests_are_not_run_for_every_probe(self):
        log = self.home.parent / "log"
        body = f"""
        def slow(self): time.sleep(0.01); os.system("printf x >> {log}")
        for i in range(64): locals()[f"test_b{{i:02}}"] = slow
        def test_b01(self): S["x"] = 1
        def test_b60(self): S["y"] = 1
        def test_z(self): assert len(S) < 2
        """
        self.blame(body)
        self.assert_found("test_z", "victim", ["test_b01", "test_b60"])
        self.assertLess(len(log.read_text()), 64 * 6)

    def test_a_submodule_that_only_another_module_imports(self):
        self.suite("def test_p(self): pass", "test_b.py", head="import xml.dom")
        self.blame("def test_z(self): xml.dom", head="import xml")
        self.assert_found("test_z", "brittle", ["test_b"], "sys.modules['xml.dom']")

    def test_a_test_that_fails_in_any_fork(self):
        body = """
        def test_b(self): S["x"] = 1
        def test_z(self): assert PID == str(os.getpid()) and not S
        """
        self.blame(body, "-k", "test_b", "-k", "test_z", head=STATE + "\nPID = str(os.getpid())")
        self.assert_found("test_z", "victim", ["test_b"])

    def test_the_order_of_a_set_of_objects_is_flaky(self):
        body = """
        def test_b(self): S["x"] = [T() for _ in range(3)]
        def test_z(self): pair = [Box(), Box()]; assert list(set(pair)) == pair
        """
        self.blame(body, status=0, head=STATE + "\nclass Box: pass")
        self.assertEqual(self.found["test_z"]["kind"], "flaky")

    def test_the_command_repeats_the_hash_seed(self):
        body = 'def test_b(self): S["x"] = 1\ndef test_z(self): assert not S, hash("a")'
        self.blame(body, "--seed", 7)
        repeated = self.command("sh", "-c", self.found["test_z"]["repeat"], status=1).stderr
        seeded = self.command("python3", "-c", "print(hash('a'))", env={"PYTHONHASHSEED": "8"})
        self.assertIn(seeded.stdout.strip(), repeated)

    def test_imports_that_start_threads(self):
        head = STATE + "\nthreading.Thread(target=time.sleep, args=(99,), daemon=True).start()"
        body = """
        def test_b(self): S["x"] = 1
        def test_z(self): assert threading.active_count() == 2 and not S
        """
        self.blame(body, head=head)
        self.assert_found("test_z", "victim", ["test_b"], "app.STATE['x']")


class Hunt(Search):
    def test_a_green_suite_with_victims_of_one_cause(self):
        self.suite(
            'def test_a(self): assert not S\ntest_b = test_a\ndef test_z(self): S["x"] = 1',
            head=STATE,
        )
        done = self.search("hunt", "--seed", 7)
        for victim in ("test_a", "test_b"):
            self.assert_found(victim, "victim", ["test_z"], "app.STATE['x']")
        self.assertEqual(done.stdout.count("which leaves behind"), 1)
        self.assertTrue(self.json["complete"])
        self.assertEqual(self.search("hunt", "--seed", 7).stdout, done.stdout)

    def test_a_pair_that_cleaners_hide_from_shuffles(self):
        body = """
        for i in range(400): locals()[f"test_{i:03}"] = lambda self: S.clear()
        def test_100(self): assert not S
        def test_300(self): S["x"] = 1
        """
        self.suite(body, head=STATE)
        self.search("hunt")
        self.assert_found("test_100", "victim", ["test_300"])

    def hidden_pair(self, victim, polluter, cleaner, *words):
        special = {20: victim, 70: polluter}
        body = [f"def test_{i:03}(self): {special.get(i, cleaner)}" for i in range(100)]
        self.suite("\n".join(body))
        self.search("hunt", *words)
        self.assert_found("test_020", "victim", ["test_070"])

    def test_a_hidden_pair_in_a_module_that_tests_import(self):
        actions = ("assert not app.STATE", "app.STATE['x'] = 1", "app.STATE.clear()")
        self.hidden_pair(*(f"import app; {action}" for action in actions))

    def test_a_hidden_pair_of_files_without_an_overlay(self):
        victim, polluter = "assert not os.path.exists('f')", "open('f', 'w').close()"
        self.hidden_pair(victim, polluter, "os.path.exists('f') and os.remove('f')", "--no-overlay")

    def test_a_module_that_anothers_import_breaks(self):
        self.suite("def test_a(self): pass", "test_a.py", head=STATE + "\nS['x'] = 1")
        self.suite("def test_b(self): pass", "test_b.py", head=STATE + "\nassert not S")
        self.search("hunt")
        self.assert_found("test_b", "victim", ["test_a"], "app.STATE['x']")

    def test_a_copy_of_the_project_is_reached_by_every_path(self):
        kept = self.write("src/kept", "")
        self.write("src/lib.py", "import os; KEPT = os.path.dirname(__file__) + '/kept'")
        (self.dir / "link").symlink_to(self.dir / "src")
        self.env["PYTHONPATH"] = str(self.dir / "src")
        for path in ("lib.KEPT", "'link/kept'"):
            body = f"""
            def test_a(self): os.stat("src/kept"), os.stat("../home")
            def test_z(self): os.remove({path})
            """
            self.suite(body, head="import lib")
            self.search("hunt", "--no-overlay")
            self.assert_found("test_a", "victim", ["test_z"])
            self.assertTrue(kept.exists())

    def test_a_log_that_an_import_opens_is_private(self):
        body = """
        def test_a(self): self.assertFalse(os.path.getsize("app.log"))
        def test_z(self): logging.error("boom")
        """
        self.suite(body, head="import logging; logging.basicConfig(filename='app.log')")
        log = self.write("app.log", "")
        for words in ([], ["--no-overlay"]):
            self.search("hunt", *words)
            self.assert_found("test_a", "victim", ["test_z"])
            self.assertEqual(log.read_text(), "")

    def test_a_leaked_port(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            listen = f"socket.create_server({probe.getsockname()})"
        body = f"def test_a(self): {listen}.close()\ndef test_z(self): S['x'] = {listen}"
        self.suite(body, head=STATE + "\nimport socket")
        self.search("hunt", "-j", 2)
        self.assert_found("test_a", "victim", ["test_z"])

    def test_a_test_that_needs_another_modules_import(self):
        self.suite("def test_a(self): assert S", "test_a.py", head=STATE)
        self.suite("def test_b(self): pass", "test_b.py", head=STATE + "\nS['x'] = 1")
        self.search("hunt")
        self.assert_found("test_a", "brittle", ["test_b"])

    def test_a_clean_suite(self):
        body = """
        def test_once(self): assert "once" not in S; S["once"] = 1
        def test_cache(self): __import__("re").compile("a+b")
        def test_always(self): self.fail()
        def test_crash(self): os.abort()
        """
        self.suite(body, head=STATE)
        done = self.search("hunt", status=0)
        self.assertEqual((done.stdout, self.found), ("", {}))
        self.assertIn("2 always failing", done.stderr)
        self.assertEqual(
            self.json["always_failing"], ["test_a.T.test_always", "test_a.T.test_crash"]
        )

    def test_files_are_private_to_each_trial(self):
        body = """
        def test_a(self): assert not os.path.exists("made")
        def test_b(self): assert not os.path.exists(TEMPORARY)
        def test_c(self): assert os.path.exists(KEPT)
        def test_x(self): open("made", "w").close()
        def test_y(self): open(TEMPORARY, "w").close()
        def test_z(self): os.remove(KEPT)
        """
        head = """
        TEMPORARY = __import__("tempfile").gettempdir() + "/marker"
        KEPT = os.path.dirname(__file__) + "/kept"
        """
        self.suite(body, "tests/test_a.py", head=head)
        self.write("tests/kept", "precious")
        for words in ((), ("--no-overlay",)):
            self.search("hunt", self.dir / "tests", *words)
            self.assertEqual(len(self.found), 3)
            for victim, cause, name in (
                ("a", "x", "made"),
                ("b", "y", "$TMPDIR/marker"),
                ("c", "z", "tests/kept"),
            ):
                self.assert_found(f"test_{victim}", "victim", [f"test_{cause}"])
                self.assertEqual(self.found[f"test_{victim}"]["state"][0]["path"], f"file {name}")
            self.assertEqual((self.dir / "tests/kept").read_text(), "precious")
            self.assertFalse((self.dir / "made").exists())

    def test_tests_that_share_a_file_run_one_at_a_time(self):
        body = f"""
        def hold(self):
            lock = "{self.home.parent}/lock"
            os.mkdir(lock); time.sleep(0.01); os.rmdir(lock)
        def test_a(self): self.hold(); assert not S
        def test_b(self): self.hold()
        def test_z(self): S["x"] = 1
        """
        self.suite(body, head=STATE)
        self.assertIn("one at a time", self.search("hunt").stdout)
        self.assertEqual(list(self.found), ["test_a"])

    @unittest.skipIf(os.getuid() != 0, "the other tests run as an ordinary user already")
    def test_as_an_ordinary_user(self):
        self.suite('def test_a(self): assert not S\ndef test_z(self): S["x"] = 1', head=STATE)
        self.command("chown", "-R", "64999", self.dir.parent)
        as_user = {"user": 64999, "group": 64999, "extra_groups": []}
        if self.command("sh", "-c", "ostraka --version", status=None, **as_user).returncode:
            self.skipTest("the build is out of an ordinary user's reach")
        self.assertIn("putting it back", self.ostraka("hunt", status=1, **as_user).stdout)

    def test_the_budget_cuts_it_short(self):
        self.suite("def test_a(self): time.sleep(50)")
        self.assertIn("--budget", self.search("hunt", "--budget", 0.3, status=0).stderr)
        self.assertFalse(self.json["complete"])

    @needs("test.test_difflib")
    def test_real_cases(self):
        self.search("hunt", "test.test_difflib.TestSFpatches", "--python", SYSTEM_PYTHON)
        self.assertEqual(self.found["test_html_diff"]["kind"], "victim")
        self.assertEqual(
            self.found["test_html_diff"]["state"][0]["path"], "difflib.HtmlDiff._default_prefix"
        )
        self.search(
            "blame",
            "test.test_gettext.PluralFormsTestCase.test_plural_forms1",
            "test.test_gettext",
            "--python",
            SYSTEM_PYTHON,
        )
        self.assertEqual(self.found["test_plural_forms1"]["kind"], "brittle")
        self.assertIn("gettext._current_domain", str(self.found["test_plural_forms1"]["state"]))
