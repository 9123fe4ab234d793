"""shard, timings, balance and order, against plain Python versions of their rules."""

import hashlib
import heapq
import json
import random

from harness import Project

IDS = [f"pkg.m{i % 5}.C{i % 3}.test_{i}" for i in range(200)] + ["bare", "m.C.é two\\nlines"]


def lines(items):
    return "".join(f"{item}\n" for item in items)


def shard_of(key, count):
    return int(hashlib.sha256(key.encode()).hexdigest()[:8], 16) % count


def report(times, properties=""):
    cases = "".join(f'<testcase name="{name}" time="{time}"/>' for name, time in times.items())
    return f"<testsuite><properties>{properties}</properties>{cases}</testsuite>"


class Shard(Project):
    def test_each_id_goes_where_its_hash_says_in_input_order(self):
        for by, dots in (("test", 0), ("class", 1), ("module", 2)):
            for index in range(3):
                done = self.ostraka("shard", index, 3, "--by", by, stdin=lines(IDS * 2))
                wanted = [i for i in IDS * 2 if shard_of(i.rsplit(".", dots)[0], 3) == index]
                self.assertEqual(done.stdout, lines(wanted))

    def test_a_list_long_enough_for_threads(self):
        ids = [f"m.C.test_{i}" for i in range(50_000)]
        done = self.ostraka("shard", 6, 7, stdin=lines(ids))
        self.assertEqual(done.stdout, lines(i for i in ids if shard_of(i, 7) == 6))

    def test_how_the_list_was_saved_makes_no_difference(self):
        saved = "\ufeff" + " \r\n\r\n".join(IDS)
        clean = self.ostraka("shard", 1, 2, stdin=lines(IDS))
        self.assertEqual(self.ostraka("shard", 1, 2, stdin=saved).stdout, clean.stdout)

    def test_bad_input_prints_no_id(self):
        for words, stdin, cause in (
            ((2, 2), "a\n", "INDEX"),
            ((-1, 2), "a\n", "INDEX"),
            ((0, 0), "a\n", "COUNT"),
            ((0, 1, "--by", "file"), "a\n", "--by"),
            ((0, 1), "a\ncaf\udce9\n", "standard input:2: this is not UTF-8"),
            ((0, 1), "a\0b\n", "standard input:1: this is not UTF-8"),
            ((0, 1), "a\n" + "x" * 70_000, "standard input:2: an id may have at most"),
        ):
            done = self.ostraka("shard", *words, stdin=stdin, status=2)
            self.assertIn(cause, done.stderr)
            self.assertEqual(done.stdout, "")

    def test_a_full_disk_is_named(self):
        with open("/dev/full", "w") as full:
            done = self.ostraka("shard", 0, 1, stdin=lines(IDS * 50), stdout=full, status=2)
        self.assertIn("No space left", done.stderr)


class ByTime(Project):
    def random_timings(self, seed):
        rng = random.Random(seed)
        millis = {i: rng.choice((0, 100, 200, 300, rng.randrange(5000))) for i in IDS}
        self.write("t", lines(f"{i}\t{millis[i] / 1000}" for i in rng.sample(IDS, len(IDS))))
        return millis

    def test_an_id_may_start_as_xml_does(self):
        self.write("t", "<lambda>.a 1\n")
        self.assertEqual(self.ostraka("balance", "t", 1).stdout, "0 <lambda>.a\n")

    def test_balance_is_lpt(self):
        for count in (1, 2, 7, 1000):
            millis = self.random_timings(count)
            loads, wanted = [(0, shard) for shard in range(count)], {}
            for test in sorted(IDS, key=lambda i: (-millis[i], i)):
                load, wanted[test] = loads[0]
                heapq.heapreplace(loads, (load + millis[test], wanted[test]))
            done = self.ostraka("balance", "t", count)
            self.assertEqual(done.stdout, lines(f"{wanted[i]} {i}" for i in sorted(IDS)))

    def test_order_is_by_time_then_id(self):
        millis = self.random_timings(0)
        listed = ["new.b", "new.a", *IDS[50:], IDS[60]]
        done = self.ostraka("order", "t", "-", stdin=lines(listed))
        self.assertEqual(done.stdout, lines(sorted(listed, key=lambda i: (millis.get(i, 0), i))))

    def test_the_list_decides_membership(self):
        self.write("t", "gone 4\na 2\nb 6\n")
        done = self.ostraka("balance", "t", 2, "--list", "-", stdin="new\nb\na\na\n")
        self.assertEqual(done.stdout, "1 a\n0 b\n1 new\n")
        self.assertIn("2 of 3 tests (66%)", done.stderr)
        self.assertRegex(done.stderr, r"heaviest +6\.000 s")

    def test_reports_keep_a_costly_fixture_together_and_imports_count_everywhere(self):
        costs = {"class.m.A": 10, "class.m.B": 10, "import.m": 100}
        properties = "".join(
            f'<property name="ostraka.cost.{name}" value="seconds={seconds} times=1"/>'
            for name, seconds in costs.items()
        )
        self.write("r/a.xml", report({f"m.{c}.t{i}": 1 for c in "AB" for i in "12"}, properties))
        done = self.ostraka("balance", "r", 2)
        shards = done.stdout.split()[::2]
        self.assertIn(shards, (list("0011"), list("1100")))
        self.assertRegex(done.stderr, r"heaviest +112\.000 s")

    def test_one_slow_run_does_not_skew_the_record(self):
        for run, seconds in enumerate((1, 90, "1,5")):
            self.write(f"r/{run}.xml", report({"b &amp; c&#10;": seconds, "a": 2}))
        self.assertEqual(self.ostraka("timings", "r").stdout, "a 2.000000\nb & c\\n 1.500000\n")

    def test_every_form_gives_the_same_record(self):
        durations = {"m.py::C::é": 2.5, "m.py::C::a": 1}
        for content in (
            "\ufeffm.C.é\t2,5\r\n\r\n m.C.a   1e0 ",
            json.dumps(durations, indent=4),
            "\ufeff" + json.dumps(list(durations.items())),
            report({"m.C.é": 2.5, "m.C.a": 1}),
            report({"m.C.é": 2.5, "m.C.a": 1}).encode("utf-16"),
        ):
            self.write("t", content)
            self.assertEqual(
                self.ostraka("timings", "t").stdout, "m.C.a 1.000000\nm.C.é 2.500000\n"
            )

    def test_a_bad_record_is_refused_with_its_place(self):
        for content, message in (
            ("a 1\n\nb nan\n", "t:3: 'nan' is not a number"),
            ("a -0.5\n", "t:1: '-0.5' is a negative time"),
            ("a 1\r\nb\r\n", "t:2: 'b' is not '<id> <seconds>'"),
            ("é 1".encode("latin-1"), "t:1: this is not UTF-8"),
            ('{\n"a.py::t": NaN\n}', "t:2: this is not valid JSON"),
            ('{"a.py::t": -1}', "the time of a.py::t is negative"),
            ("<testsuite>\n<testcase", "t:2: not well-formed XML"),
        ):
            self.write("t", content)
            for words in (("balance", "t", 2), ("order", "t", "-")):
                done = self.ostraka(*words, status=2)
                self.assertIn(message, done.stderr)
                self.assertEqual(done.stdout, "")

    def test_absent_input_is_refused(self):
        self.write("t", "a 1\n")
        for words in (("timings", "x"), ("timings", "."), ("order", "t", "x"), ("order", "-", "-")):
            self.assertEqual(self.ostraka(*words, status=2).stdout, "")
