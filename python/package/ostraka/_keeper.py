"""The parent of one server: a small program that outlives the test only to end the server's tree.

Standard input carries a line of JSON that describes the server, then one byte for each signal to
send. Standard output carries two lines of JSON: how the start went, and how the server ended.
The keeper adopts the server's orphans, so even a grandchild in another session cannot escape.
"""

import contextlib
import ctypes
import json
import os
import select
import signal
import subprocess
import sys
from typing import Any

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_POLL_SECONDS = 0.1
_LEAVE_ON = (signal.SIGHUP, signal.SIGINT, signal.SIGTERM)


def _prctl(option: int, value: int) -> None:
    if ctypes.CDLL(None, use_errno=True).prctl(option, ctypes.c_ulong(value), 0, 0, 0):
        raise OSError(ctypes.get_errno(), "prctl failed")


def _descendants() -> list[int]:
    children: dict[int, list[int]] = {}
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError, IndexError), open(f"/proc/{pid}/stat", "rb") as stat:
            children.setdefault(int(stat.read().rpartition(b")")[2].split()[1]), []).append(
                int(pid)
            )
    found = children.pop(os.getpid(), [])
    for parent in found:
        found += children.pop(parent, [])
    return found


def _signal_tree(number: int) -> int:
    """Returns how many processes it reached."""
    reached = 0
    for pid in _descendants():
        with contextlib.suppress(OSError):
            os.kill(pid, number)
            reached += 1
    return reached


def _reap() -> dict[int, int]:
    statuses = {}
    with contextlib.suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            statuses[ended[0]] = os.waitstatus_to_exitcode(ended[1])
    return statuses


def _report(**facts: object) -> None:
    with contextlib.suppress(BrokenPipeError):
        os.write(1, json.dumps(facts).encode() + b"\n")


def _start(spec: dict[str, Any]) -> "subprocess.Popen[bytes]":
    with open(spec["out"], "ab") as out, open(spec["err"], "ab") as err:
        return subprocess.Popen(
            spec["command"],
            cwd=spec["cwd"],
            env=spec["env"],
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
            start_new_session=True,
            preexec_fn=lambda: _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL),
        )


def _watch(server: int, test: int, signals: int) -> dict[str, object]:
    """Pass signals on until the server ends, and say how it did; or until the test has gone."""
    sent: set[int] = set()
    # A fork of the test may hold the pipe open, so its closing is not the only sign to look for.
    while os.getppid() == test:
        readable = select.select([0, signals], [], [], _POLL_SECONDS)[0]
        if signals in readable and set(os.read(signals, 4096)) & set(_LEAVE_ON):
            break
        if (status := _reap().get(server)) is not None:
            asked = bool(sent & {signal.SIGTERM, signal.SIGKILL})
            return {"status": status, "asked": asked and (status >= 0 or -status in sent)}
        if 0 in readable:
            if not (request := os.read(0, 1)):
                break
            sent.add(request[0])
            if request[0] == signal.SIGTERM:
                os.killpg(server, signal.SIGTERM)
            else:
                _signal_tree(request[0])
    return {"status": -signal.SIGKILL, "asked": False}


def main() -> None:
    signals, wakeup = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(wakeup)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    for number in (signal.SIGCHLD, *_LEAVE_ON):
        signal.signal(number, lambda *_: None)
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)
    spec = json.loads(sys.stdin.buffer.readline())
    try:
        server = _start(spec)
    except (OSError, ValueError) as error:
        _report(error=str(error))
        return
    try:
        _report(pid=server.pid)
        ending = _watch(server.pid, spec["test"], signals)
    finally:
        while _signal_tree(signal.SIGKILL):
            select.select([], [], [], 0.002)
            _reap()
    _report(**ending)


if __name__ == "__main__":
    main()
