"""Which test is running. Any thread may ask: tests run on the main thread's stack."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from unittest import TestCase

_CLASS_FIXTURES = ("setUpClass", "tearDownClass", "doClassCleanups")
_MODULE_FIXTURES = ("setUpModule", "tearDownModule")


def stack(frame: FrameType | None) -> list[FrameType]:
    """The frame and its callers, outermost first."""
    frames = []
    while frame:
        frames.append(frame)
        frame = frame.f_back
    return frames[::-1]


def current() -> tuple[str, str, object]:
    """(class, test, attempt). The test is "" in a fixture, and so is the class outside tests.

    The attempt is an object that differs for each run of a test, or None where that is unknown.
    """
    import threading

    frames = stack(sys._current_frames().get(threading.main_thread().ident or 0))
    case = _running_case(frames)
    if runner := sys.modules.get("_ostraka"):
        class_name, test_name = runner.current() or ("", "")
    elif case is not None:
        class_name, _, test_name = case.id().rpartition(".")
    else:
        class_name, test_name = _unittest_fixture(frames) or _pytest_test(frames) or ("", "")
    return class_name, test_name, getattr(case, "_outcome", None)


def _running_case(frames: list[FrameType]) -> TestCase | None:
    from unittest import TestCase

    for frame in frames:
        if frame.f_code.co_name in ("__call__", "run"):
            case = frame.f_locals.get("self")
            if isinstance(case, TestCase):
                return case
    return None


def _unittest_fixture(frames: list[FrameType]) -> tuple[str, str] | None:
    for frame in frames:
        if frame.f_code.co_name in _MODULE_FIXTURES:
            return frame.f_globals["__name__"], ""
        if frame.f_code.co_name in _CLASS_FIXTURES and (owner := frame.f_locals.get("cls")):
            return f"{owner.__module__}.{owner.__qualname__}", ""
    return None


def _pytest_test(frames: list[FrameType]) -> tuple[str, str] | None:
    node = os.environ.get("PYTEST_CURRENT_TEST")
    # Programs that a test starts inherit the variable, but are not that test.
    if not node or not any(frame.f_code.co_name == "pytest_runtest_protocol" for frame in frames):
        return None
    path, _, inside = node.rpartition(" ")[0].partition("::")
    names, bracket, parameters = inside.partition("[")
    *classes, test = names.split("::")
    module = path.removesuffix(".py").replace("/", ".")
    return ".".join((module, *classes)), test + bracket + parameters
