"""ostraka beside its peers: run.py OSTRAKA [BENCHMARK...]

Each ratio is to the first line of its table. The peers are Debian's, so they run in the system's
Python; PYTHONS names more interpreters, with colons between them, for the `real` benchmark.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import inputs
from measure import Entrant, compare

PYTHON = "/usr/bin/python3"
OSTRAKA = os.path.abspath(sys.argv[1])
BASELINES = [PYTHON, str(Path(__file__).resolve().with_name("baselines.py"))]
RAN = r"Ran (\d+) test"
CASES = r"cases=(\d+)"


def stdlib(names: str) -> list[str]:
    return [f"test.test_{name}" for name in names.split()]


CPU_BOUND = stdlib("argparse textwrap configparser collections csv dataclasses set ipaddress")
LARGE = [*CPU_BOUND, *stdlib("enum typing pathlib")]
PYFLAKES = "/usr/lib/python3/dist-packages/pyflakes"
PYFLAKES_TESTS = "dict doctests imports other type_annotations undefined_names"
COSTLY = stdlib("tarfile bz2 lzma gzip random queue")
TORNADO_NAMES = (
    "web template escape gen locks queues httputil httpserver websocket options util routing"
)
TORNADO = [f"tornado.test.{name}_test" for name in TORNADO_NAMES.split()]


def ours(*words: str, python: str = PYTHON, status: int | None = 0, name: str = "") -> Entrant:
    command = [OSTRAKA, *words, "--python", python]
    reports = words[0] in ("run", "gate")
    shown = " ".join(word for word in words if not word.startswith(("test.", "tornado.")))
    return Entrant(
        name or f"ostraka {shown}"[:33],
        command + ["--junit", "ours.xml"] * reports,
        CASES * reports,
        status=status,
    )


def unittest(*names: str, python: str = PYTHON, status: int | None = 0) -> Entrant:
    return Entrant("unittest, no report", [python, "-m", "unittest", *names], RAN, status=status)


def nose2(status: int = 0) -> Entrant:
    command = [PYTHON, "-m", "nose2", "--plugin", "nose2.plugins.junitxml", "--junit-xml"]
    return Entrant("nose2", command, RAN, status=status)


def pytest(*words: str, status: int | None = 0) -> Entrant:
    command = [
        PYTHON,
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        "--junitxml=pytest.xml",
        *words,
    ]
    name = f"pytest-xdist -n {words[1]}" if words else "pytest"
    return Entrant(name, command, "pytest.xml", status=status)


def runners() -> list[Entrant]:
    return [
        ours("run"),
        unittest(),
        nose2(),
        Entrant("runner.py", [*BASELINES, "runner", ".", "ids", "own.xml"], "own.xml"),
        Entrant("xmlrunner", [PYTHON, "-m", "xmlrunner", "--output-file", "x.xml"], RAN),
        pytest(),
    ]


def trivial(folder: Path) -> None:
    inputs.suite(folder, 20000)
    compare("20,000 trivial tests", folder, runners()[:3], 15)
    compare("The same, with the slower peers", folder, [*runners(), pytest("-n", "2")], 1)


def one(folder: Path) -> None:
    compare("One test", inputs.suite(folder, 1), runners(), 51)


def real(folder: Path) -> None:
    folder.mkdir()
    (folder / "pyflakes").symlink_to(PYFLAKES)
    for python in filter(None, [PYTHON, *os.environ.get("PYTHONS", "").split(":")]):
        # conda-forge's Python comes without its tests.
        has_tests = not subprocess.call(
            [python, "-c", "import test.test_csv"], stderr=subprocess.DEVNULL
        )
        names = (
            CPU_BOUND if has_tests else [f"pyflakes.test.test_{n}" for n in PYFLAKES_TESTS.split()]
        )
        pair = [
            ours("run", *names, python=python, status=None, name="ostraka run"),
            unittest(*names, python=python, status=None),
        ]
        whose = "CPython's" if has_tests else "pyflakes'"
        compare(f"{whose} CPU-bound suites in {python}", folder, pair, 7, same_work=False)


def in_parallel(title: str, folder: Path, targets: list[str], rounds: int) -> None:
    ours("run", *targets, status=None).run(folder)
    (folder / "ours.xml").rename(folder / "before.xml")
    entrants = [
        ours("run", "-j", "2", *targets, status=None),
        ours("gate", "2", "--balance", "--timings", "before.xml", *targets, status=None),
        ours("run", *targets, status=None),
        pytest("-n", "2", *["--pyargs"] * bool(targets), *targets, status=None),
    ]
    compare(title, folder, entrants, rounds, same_work=not targets)


def parallel(folder: Path) -> None:
    inputs.suite(folder, 2000, lambda i: inputs.BUSY.format(10000 + i * 7919 % 60000))
    in_parallel("2,000 CPU-bound tests", folder, [], 3)
    in_parallel("CPython's CPU-bound suites", folder, CPU_BOUND, 3)
    in_parallel("CPython's suites with costly fixtures", folder, COSTLY, 1)


def waiting(folder: Path) -> None:
    folder.mkdir()
    entrants = [
        ours("run", "-j", "auto", *TORNADO, status=None),
        unittest(*TORNADO, status=None),
        pytest("-n", "auto", "--pyargs", *TORNADO, status=None),
    ]
    compare("Tornado, which mostly waits", folder, entrants, 5, same_work=False)


def filters(folder: Path) -> None:
    inputs.million(folder)
    files = [f"reports/{index}.xml" for index in range(64)]
    merging = [
        Entrant("ostraka merge", [OSTRAKA, "merge", "reports", "64"], CASES),
        Entrant("ElementTree, counting", [*BASELINES, "count", "reports"], CASES),
        Entrant("junitparser verify", [PYTHON, "-m", "junitparser", "verify", *files]),
        Entrant("xmllint --sax", ["xmllint", "--sax", "--noout", *files]),
        Entrant(
            "ostraka merge --junit",
            [OSTRAKA, "merge", "reports", "64", "--junit", "a.xml"],
            "a.xml",
        ),
        Entrant("ostraka timings", [OSTRAKA, "timings", "reports"], "lines"),
    ]
    compare("A million cases in 64 reports", folder, merging, 3)
    for words in (["shard", "1", "4"], ["balance", "timings", "16"], ["order", "timings", "ids"]):
        pair = [
            Entrant(f"ostraka {words[0]}", [OSTRAKA, *words], "lines", "ids"),
            Entrant("Python", [*BASELINES, *words], "lines", "ids"),
        ]
        compare(f"{words[0]}, a million ids", folder, pair, 5)


def search(folder: Path) -> None:
    folder.mkdir()
    for index, (kind, work) in enumerate(
        (("trivial", "pass"), ("1 ms", inputs.BUSY.format(30000)))
    ):
        early = inputs.polluted(folder / f"early{index}", 713, 1990, work)
        blame = ours("blame", "test_0009.Test9.test_001990", status=1, name="ostraka blame")
        compare(f"2,000 {kind} tests, 0.5 s import", early, [unittest(status=1), blame], 3)
        late = inputs.polluted(folder / f"late{index}", 1507, 713, work)
        compare("The same, polluter after victim", late, [unittest(), ours("hunt", status=1)], 1)
    pair = [unittest(*LARGE, status=None), ours("hunt", *LARGE, status=None)]
    compare("5,000 real tests", folder, pair, 1)


def scale(folder: Path) -> None:
    folder.mkdir()
    sizes = [inputs.suite(folder / str(count), count) for count in (20000, 200000)]
    entrants = [ours("run", size.name) for size in sizes]
    compare("Ten times the tests", folder, entrants, 5, same_work=False)


def untuned(folder: Path) -> None:
    folder.mkdir()
    entrants = [ours("run"), ours("list"), ours("run", "--list", "shuffled"), ours("gate", "1000")]
    compare("20,000 tests in other ways", inputs.suite(folder / "plain", 20000), entrants, 3)
    for name, tests, body, status in (
        ("Every test prints", 20000, "print('hello')", 0),
        ("Every test fails", 20000, "self.fail('no')", 1),
        ("64,000 subtests", 64, "for i in range(1000):\n         with self.subTest(i=i): pass", 0),
    ):
        path = inputs.suite(folder / name, tests, body)
        compare(name, path, [ours("run", status=status), unittest(status=status), nose2(status)], 3)
    crashing = inputs.suite(folder / "crashing", 2000, lambda i: "pass" if i % 10 else "os.abort()")
    pair = [ours("run", status=1), pytest("-n", "1", "--max-worker-restart=999", status=None)]
    compare("2,000 tests of which every tenth crashes", crashing, pair, 1, same_work=False)


BENCHMARKS = [trivial, one, real, parallel, waiting, filters, search, scale, untuned]

if __name__ == "__main__":
    by_name = {benchmark.__name__: benchmark for benchmark in BENCHMARKS}
    for chosen in sys.argv[2:] or by_name:
        with tempfile.TemporaryDirectory() as scratch:
            by_name[chosen](Path(scratch, "work"))
