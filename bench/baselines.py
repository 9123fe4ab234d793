"""What a project would write for itself in Python: baselines.py NAME ARGUMENT..."""

import hashlib
import heapq
import sys
from pathlib import Path


def runner(folder: str, ids: str, report: str) -> None:
    """A home-made runner.py: load each id by name, time it, write JUnit with ElementTree."""
    import time
    import unittest
    import xml.etree.ElementTree as ET

    sys.path.insert(0, folder)
    root = ET.Element("testsuite")
    for name in Path(ids).read_text().split():
        result, began = unittest.TestResult(), time.perf_counter()
        unittest.defaultTestLoader.loadTestsFromName(name).run(result)
        classname, _, method = name.rpartition(".")
        seconds = f"{time.perf_counter() - began:.6f}"
        case = ET.SubElement(root, "testcase", classname=classname, name=method, time=seconds)
        for _, text in result.failures + result.errors:
            ET.SubElement(case, "failure").text = text
    ET.ElementTree(root).write(report)


def count(folder: str) -> None:
    import xml.etree.ElementTree as ET

    cases = failures = 0
    for path in sorted(Path(folder).glob("*.xml")):
        root = ET.parse(path).getroot()
        cases += sum(1 for _ in root.iter("testcase"))
        failures += sum(1 for _ in root.iter("failure"))
    print(f"cases={cases} failures={failures}")


def shard(index: str, shards: str) -> None:
    wanted, modulus = int(index), int(shards)
    sys.stdout.buffer.writelines(
        line
        for line in sys.stdin.buffer
        if int(hashlib.sha256(line[:-1]).hexdigest()[:8], 16) % modulus == wanted
    )


def read_timings(path: str) -> dict[str, float]:
    with open(path) as file:
        return {name: float(seconds) for name, seconds in map(str.split, file)}


def balance(timings: str, shards: str) -> None:
    loads = [(0.0, index) for index in range(int(shards))]
    lines = []
    for name, seconds in sorted(read_timings(timings).items(), key=lambda x: (-x[1], x[0])):
        load, index = loads[0]
        heapq.heapreplace(loads, (load + seconds, index))
        lines.append(f"{index} {name}\n")
    sys.stdout.writelines(lines)


def order(timings: str, ids: str) -> None:
    known = read_timings(timings)
    names = sorted(Path(ids).read_text().split(), key=lambda name: (known.get(name, 0), name))
    print("\n".join(names))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
