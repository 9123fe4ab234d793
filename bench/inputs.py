"""Generated suites, lists, timings and reports."""

import random
from collections.abc import Callable
from pathlib import Path

BUSY = "sum(i * i for i in range({}))"


def suite(
    folder: Path, tests: int, body: str | Callable[[int], str] = "pass", head: str = ""
) -> Path:
    """Modules of 10 classes of 20 tests, and their ids in the file `ids`."""
    folder.mkdir()
    modules: dict[str, list[str]] = {}
    ids = []
    for i in range(tests):
        module, cls = f"test_{i // 200:04}", f"Test{i // 20 % 10}"
        lines = modules.setdefault(module, ["import os, unittest", head])
        if i % 20 == 0:
            lines.append(f"class {cls}(unittest.TestCase):")
        lines.append(
            f"    def test_{i:06}(self):\n        {body if isinstance(body, str) else body(i)}"
        )
        ids.append(f"{module}.{cls}.test_{i:06}\n")
    for module, lines in modules.items():
        (folder / f"{module}.py").write_text("\n".join(lines) + "\n")
    (folder / "ids").write_text("".join(ids))
    random.Random(1).shuffle(ids)
    (folder / "shuffled").write_text("".join(ids))
    return folder


def polluted(folder: Path, polluter: int, victim: int, work: str) -> Path:
    """2,000 tests whose application takes half a second to import."""
    special = {polluter: "app.SETTINGS['debug'] = True", victim: "assert not app.SETTINGS['debug']"}
    suite(folder, 2000, lambda i: special.get(i, work), "import app")
    (folder / "app.py").write_text("import time\ntime.sleep(0.5)\nSETTINGS = {'debug': False}\n")
    return folder


def million(folder: Path, files: int = 64, count: int = 1_000_000) -> Path:
    """The same ids as a list, as timings, and as reports."""
    (folder / "reports").mkdir(parents=True)
    chance = random.Random(1)
    rows = [
        (
            f"test_module_{i // 500}.TestClass{i // 25 % 20}",
            f"test_case_{i}",
            chance.expovariate(20),
        )
        for i in range(count)
    ]
    rows.sort()
    (folder / "ids").write_text("".join(f"{cls}.{name}\n" for cls, name, _ in rows))
    (folder / "timings").write_text("".join(f"{c}.{n} {time:.6f}\n" for c, n, time in rows))
    for index in range(files):
        own = rows[index::files]
        cases = "".join(
            f'<testcase classname="{c}" name="{n}" time="{t:.6f}"/>\n' for c, n, t in own
        )
        header = f'<testsuite name="s" tests="{len(own)}" failures="0" errors="0">\n'
        (folder / f"reports/{index}.xml").write_text(f"{header}{cases}</testsuite>\n")
    return folder
