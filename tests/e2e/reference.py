"""Plain unittest's outcome for each id, as JSON: reference.py OUT.json NAME...

With `--list FILE` first, it runs those ids in that order. Outcomes are folded as ostraka's are.
"""

import json
import os
import re
import sys
import unittest


def flatten(suite):
    for test in suite:
        yield from flatten(test) if isinstance(test, unittest.TestSuite) else [test]


def main(out, *names):
    sys.path[0] = os.getcwd()
    order = None
    if names[0] == "--list":
        with open(names[1]) as file:
            order, names = file.read().split(), names[2:]
    suite = unittest.defaultTestLoader.loadTestsFromNames(names)
    if order is not None:
        by_id = {test.id(): test for test in flatten(suite)}
        suite = unittest.TestSuite(by_id[name] for name in order)
    tests = [(t.id(), type(t).__module__, unittest.util.strclass(type(t))) for t in flatten(suite)]
    outcomes = {name: "p" for name, _, _ in tests}
    result = unittest.TextTestRunner(warnings="default").run(suite)
    unexpected = [(test, "") for test in result.unexpectedSuccesses]
    for letter, entries in (
        ("s", result.skipped + result.expectedFailures),
        ("f", result.failures + unexpected),
        ("e", result.errors),
    ):
        for test, _ in entries:
            name = getattr(test, "test_case", test).id()
            fixture = re.fullmatch(r"(?:setUp|tearDown)(?:Class|Module) \((.*)\)", name)
            affected = [t[0] for t in tests if fixture[1] in t[1:]] if fixture else [name]
            outcomes.update(dict.fromkeys(affected, letter))
    with open(out, "w") as file:
        json.dump(outcomes, file)


if __name__ == "__main__":
    main(*sys.argv[1:])
