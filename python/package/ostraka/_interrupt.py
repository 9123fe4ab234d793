"""Raises a failure in the main thread, even while it sleeps or waits on a socket."""

from __future__ import annotations

import signal
import sys
import threading
from types import FrameType
from typing import Any

from ._current import stack

# Ignored by default, so one that arrives after the handler has gone does no harm.
_SIGNAL = signal.SIGURG
# Whatever is raised under these calls becomes a test's outcome.
_TEST_PARTS = ("_callSetUp", "_callTestMethod", "pytest_pyfunc_call")
_open: list[Interrupter] = []
_previous_handler: Any = None


class Interrupter:
    """Interrupts only a test, or the frame that it was made for; never the test framework."""

    def __init__(self, owner: FrameType) -> None:
        global _previous_handler
        self._owner: FrameType | None = owner
        self._pending: str | None = None
        self._done = threading.Event()
        self._threads: list[threading.Thread] = []
        if threading.current_thread() is not threading.main_thread():
            self._done.set()
            return
        if not _open:
            _previous_handler = signal.signal(_SIGNAL, _handle)
        _open.append(self)

    def interrupt(self, message: str) -> None:
        """Raise AssertionError once, at the first safe moment."""
        self._pending = message
        insisting = threading.Thread(target=self._insist, daemon=True)
        insisting.start()
        self._threads.append(insisting)

    def close(self) -> None:
        self._done.set()
        self._owner = None
        for thread in self._threads:
            thread.join()
        if self in _open:
            _open.remove(self)
            if not _open and threading.current_thread() is threading.main_thread():
                signal.signal(_SIGNAL, _previous_handler or signal.SIG_DFL)

    def _insist(self) -> None:
        while not self._done.is_set():
            signal.pthread_kill(threading.main_thread().ident or 0, _SIGNAL)
            self._done.wait(0.05)


def _handle(number: int, frame: FrameType | None) -> None:
    frames = stack(frame)
    if any(caller.f_globals.get("__package__") == __package__ for caller in frames):
        return  # This package's own waits look out for failures, and its clean-up must finish.
    in_test = any(caller.f_code.co_name in _TEST_PARTS for caller in frames)
    for each in _open:
        if each._pending and not each._done.is_set() and (in_test or each._owner in frames):
            each._done.set()
            _cancel_tasks()
            raise AssertionError(each._pending)


def _cancel_tasks() -> None:
    """Python 3.10's async tests would wait for the interrupted one before tearing down."""
    asyncio = sys.modules.get("asyncio") if sys.version_info < (3, 11) else None
    if asyncio and asyncio._get_running_loop() and not asyncio.current_task():
        for task in asyncio.all_tasks():
            task.cancel()
