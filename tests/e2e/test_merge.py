"""merge: its verdict, its reasons, and the files that it writes."""

import os
import random
import resource
import shutil
import unittest

from harness import FOREIGN_REPORTS, OSTRAKA, Project

PASSING = '<testsuite><testcase classname="m.C" name="test"/></testsuite>'


def stamped(index, count=2, listed="L", split="S", run="R"):
    stamp = {
        "format": 1,
        "shard.index": index,
        "shard.count": count,
        "list.sha256": listed,
        "split.sha256": split,
        "run.id": run,
    }
    properties = "".join(f'<property name="ostraka.{k}" value="{v}"/>' for k, v in stamp.items())
    return (
        f'<testsuite><properties>{properties}</properties><testcase name="t{index}"/></testsuite>'
    )


class Merging(Project):
    def reports(self, *contents):
        shutil.rmtree(self.dir / "r", ignore_errors=True)
        for index, content in enumerate(contents):
            self.write(f"r/shard-{index}.xml", content)

    def fails(self, count, reason, *words, **options):
        done = self.ostraka("merge", "r", count, *words, status=1, **options)
        self.assertRegex(done.stdout, r"\AFAIL cases=\d+ failures=\d+ errors=\d+ shards=\d+\n\Z")
        self.assertIn(reason, done.stderr)
        return done


class Verdict(Merging):
    def test_counts_come_from_elements_however_the_cases_are_divided(self):
        tags = ["", "", "", "<skipped/>", "<flakyFailure/>", "<failure/>", "<x:error/>"]
        for seed in range(12):
            rng = random.Random(seed)
            cases = rng.choices(tags[: 5 + seed % 3], k=rng.randrange(1, 40))
            count = rng.randrange(1, 9)
            self.reports(
                *(
                    '<testsuites xmlns:x="x" tests="99"><testsuite><testsuite>'
                    + "".join(f"<testcase>{case}</testcase>" for case in cases[shard::count])
                    + "</testsuite></testsuite></testsuites>"
                    for shard in range(count)
                )
            )
            failures, errors = cases.count(tags[5]), cases.count(tags[6])
            bad = bool(failures or errors)
            line = f"{('PASS', 'FAIL')[bad]} cases={len(cases)} failures={failures} errors={errors}"
            done = self.ostraka("merge", "r", count, "--junit", "m/all.xml", status=bad)
            self.assertEqual(done.stdout, f"{line} shards={count}\n")
            self.assertEqual(self.ostraka("merge", "m", 1, status=bad).stdout, f"{line} shards=1\n")
            self.assert_valid("m/all.xml")

    @unittest.skipUnless(FOREIGN_REPORTS.exists(), "other tools' reports are not at hand")
    def test_other_tools_reports(self):
        for row in (FOREIGN_REPORTS / "EXPECTED.tsv").read_text().splitlines()[1:]:
            name, line, _ = row.split("\t")
            with self.subTest(name):
                self.reports((FOREIGN_REPORTS / name).read_bytes())
                status = line.startswith("FAIL")
                done = self.ostraka("merge", "r", 1, "--junit", "m/all.xml", status=status)
                self.assertTrue(done.stdout.startswith(line), done.stdout)
                self.assertEqual(bool(done.stderr), status)
                self.assert_valid("m/all.xml")
                self.ostraka("merge", "m", 1, status=status)

    def test_each_cause_is_named(self):
        self.assertEqual(self.fails(2, "No such file").stdout.split()[-1], "shards=0")
        for content, reason in (
            ("", "r/shard-1.xml:1: not well-formed"),
            (PASSING[:-3], "r/shard-1.xml:1: not well-formed"),
            (PASSING * 2, "r/shard-1.xml:1: not well-formed"),
            (PASSING + "\0<failure/>", "a NUL byte"),
            ("<testsuite>" + "".join(f"<a{i}/>" for i in range(20_000)), "than 10000 names"),
            ("<coverage/>", "not a JUnit report"),
            ('<testsuite errors="1"><testcase/></testsuite>', "r/shard-1.xml declares"),
            ("<testsuite><error/></testsuite>", "a suite as a whole had an error"),
            (PASSING.replace("/>", "><failure/></testcase>"), "r/shard-1.xml: m.C.test failed"),
            ("<testsuite>" * 100_000, "nested more than 256"),
        ):
            self.reports(PASSING, content)
            self.fails(2, reason)
        self.reports(PASSING, PASSING)
        self.fails(3, "shard-2.xml is missing")
        self.fails(1, "expected 1 report in r, found 2")
        self.reports("<testsuite/>")
        self.fails(1, "no test case")

    def test_what_is_no_file_does_not_hang(self):
        self.reports(PASSING)
        os.mkfifo(self.dir / "r/pipe.xml")
        os.mkdir(self.dir / "r/folder.xml")
        self.assertIn("r/folder.xml", self.fails(3, "r/pipe.xml").stderr)

    def test_reasons_are_bounded_and_forge_no_verdict(self):
        case = '<testcase name="x&#10;PASS cases=1&#155;"><failure/></testcase>'
        self.reports(*[f"<testsuite>{case * 500}</testsuite>"] * 2)
        reasons = self.fails(2, "and 990 more").stderr
        self.assertEqual(reasons.count("\n"), 11)
        self.assertNotRegex(reasons, "(?m)^PASS|\x9b")

    def test_stamps(self):
        self.reports(stamped(1), PASSING, stamped(0))
        self.ostraka("merge", "r", 3)
        for second, reason in (
            (stamped(0), "shard 0 is doubled"),
            (PASSING, "shard 1 of 2 is missing"),
            (stamped(1, count=3), "another shard count"),
            (stamped(1, listed="x"), "another list"),
            (stamped(1, split="x"), "another split"),
            (stamped(1, run="x"), "another run"),
            (stamped(7), "no possible shard"),
        ):
            self.reports(stamped(0), second)
            self.fails(2, reason)
        self.reports(stamped(0, 3, run="old"), stamped(1, 3), stamped(2, 3))
        self.fails(3, "r/shard-0.xml is from another run")

    def test_a_list_demands_exactly_its_cases(self):
        self.reports(PASSING, PASSING, PASSING.replace('"test"', '"a&#10;b"'))
        listed = "m.C.test\nm.C.a\\nb\nm.C.test\n"
        self.ostraka("merge", "r", 3, "--list", "-", stdin=listed)
        for stdin, reason in (
            (listed + "m.C.lost\n", "m.C.lost is in the list, and in no report"),
            (listed[9:], "m.C.test: the reports have 2 of it, and the list 1"),
            ("", "m.C.test is not in the list"),
        ):
            self.fails(3, reason, "--list", "-", stdin=stdin)

    def test_entities_are_never_expanded(self):
        secret = self.write("secret", "hidden words")
        self.write("defs.dtd", '<!ENTITY e "hidden words">')
        bomb = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))
        body = "<testsuite><testcase><system-out>&e;</system-out></testcase></testsuite>"
        for doctype in (
            f'[<!ENTITY e SYSTEM "{secret}">]',
            f'[<!ENTITY % p SYSTEM "{self.dir}/defs.dtd"> %p;]',
            f'SYSTEM "{self.dir}/defs.dtd"',
            f'[<!ENTITY e0 "x">{bomb}<!ENTITY e "&e11;">]',
        ):
            self.reports(f"<!DOCTYPE testsuite {doctype}>{body}")
            self.fails(1, "r/shard-0.xml:1", "--junit", "m.xml")
            self.assertNotIn("hidden words", (self.dir / "m.xml").read_text())
        self.reports('<!DOCTYPE testsuite SYSTEM "absent.dtd">' + PASSING)
        self.ostraka("merge", "r", 1)

    def test_huge_text_is_read_and_cut(self):
        text = "head" + "x" * 12_000_000 + "tail"
        output = f"<system-out>{text}</system-out><system-err><![CDATA[{text}]]></system-err>"
        self.reports(PASSING.replace("/>", f">{output}</testcase>"))
        self.ostraka("merge", "r", 1, "--junit", "m.xml")
        self.assert_valid("m.xml")
        self.assertRegex(self.report("m.xml").text("test"), r"(?s)(headx+\n.*? cut .*?xtail.*){2}")


class Outputs(Merging):
    def setUp(self):
        super().setUp()
        self.reports(stamped(0), stamped(1))

    def merge_to(self, path, **options):
        return self.ostraka("merge", "r", 2, "--junit", path, **options)

    def test_the_merged_report_has_one_name_and_is_no_shard(self):
        self.merge_to("new/folder/m.xml")
        merged = self.report("new/folder/m.xml")
        self.assertEqual((merged.root.get("name"), merged.ids), ("ostraka", ["t0", "t1"]))
        self.ostraka("merge", "new/folder", 1)
        self.assertEqual(os.listdir(self.dir / "new/folder"), ["m.xml"])

    def test_a_skip_never_stands_beside_a_failure(self):
        self.reports(PASSING.replace("/>", "><skipped/><failure>why</failure></testcase>"))
        self.fails(1, "failed", "--junit", "m.xml")
        children = [(e.tag, e.get("message"), e.text) for e in self.report("m.xml").cases[0]]
        self.assertEqual(children, [("failure", "why", "why")])

    def test_a_missing_shard_shows_in_both_outputs(self):
        self.write("r/shard-1.xml", "<testsuite")
        self.fails(2, "shard 1 of 2 is missing", "--junit", "m.xml", "--html", "m.html")
        self.assertEqual(self.report("m.xml").by_id, {"t0": "p", "ostraka.merge": "e"})
        self.assertEqual(self.ostraka("balance", "m.xml", 1).stdout, "0 t0\n")
        page = (self.dir / "m.html").read_text()
        for words in ("FAIL", "shard 1 of 2 is missing", "r/shard-1.xml:1"):
            self.assertIn(words, page)

    def test_merging_into_the_same_folder_loses_and_doubles_nothing(self):
        for _ in range(2):
            self.assertIn("cases=2 failures=0 errors=0 shards=2", self.merge_to("r/m.xml").stdout)
        self.fails(3, "r/m.xml was merged from the reports beside it")
        self.assertIn("one of the reports", self.merge_to("r/../r/shard-0.xml", status=2).stderr)
        self.assertEqual((self.dir / "r/shard-0.xml").read_text(), stamped(0))

    def test_unusable_input_leaves_no_earlier_result(self):
        outputs = ("--junit", "out/m.xml", "--html", "out/m.html")
        self.ostraka("merge", "r", 2, *outputs)
        self.ostraka("merge", "r", 2, *outputs, "--list", "absent", status=2)
        self.assertEqual(os.listdir(self.dir / "out"), [])

    def test_only_xml_or_an_empty_file_is_replaced(self):
        for content, status in (("", 0), ("<old", 0), ("m.C.test\n", 2), ("<!DOCTYPE html>", 2)):
            path = self.write("out", content)
            self.merge_to("out", status=status)
            self.assertEqual(path.read_text() == content, bool(status))
        for path in ("r", "new/", "out/m.xml"):
            self.assertIn(path, self.merge_to(path, status=2).stderr)

    def test_a_link_is_kept_and_followed(self):
        (self.dir / "link").symlink_to("kept/m.xml")
        for _ in range(2):
            self.merge_to("link")
            self.assertTrue((self.dir / "link").is_symlink())
            self.assertEqual(self.report("kept/m.xml").outcomes, "pp")

    def test_devices_and_pipes_are_written_in_place(self):
        self.merge_to("/dev/null")
        log = self.write("log", "before\n")
        with log.open("a") as stdout:
            self.merge_to("/dev/stdout", stdout=stdout)
        self.assertRegex(log.read_text(), r"(?s)\Abefore\n<\?xml.*</testsuite>\nPASS [^\n]*\n\Z")
        os.mkfifo(self.dir / "pipe")
        process = self.start([OSTRAKA, "merge", "r", 2, "--junit", "pipe"])
        self.assertEqual(self.report("pipe").outcomes, "pp")
        self.assertEqual(process.wait(), 0)

    def test_a_failed_write_leaves_nothing_and_no_pass(self):
        self.assertIn("No space left", self.merge_to("/dev/full", status=2).stderr)
        self.write("out/m.xml", PASSING)
        done = self.merge_to(
            "out/m.xml",
            status=2,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
        self.assertIn("File too large", done.stderr)
        self.assertEqual((done.stdout, os.listdir(self.dir / "out")), ("", []))

    @unittest.skipIf(os.geteuid() == 0, "root may write anywhere")
    def test_a_read_only_folder_is_named(self):
        (self.dir / "out").mkdir(0o555)
        self.assertIn("Permission denied", self.merge_to("out/m.xml", status=2).stderr)
