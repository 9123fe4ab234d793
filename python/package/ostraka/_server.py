"""One real server process, run by a keeper (_keeper.py)."""

from __future__ import annotations

import contextlib
import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from time import monotonic, sleep
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._servers import Servers

_KEEPER = str(Path(__file__).resolve().with_name("_keeper.py"))
_PORT = re.compile(r"\{port(?::([\w.-]+))?\}")
_GRACE_SECONDS = 5
_TAIL_BYTES = 2000


class Server:
    """A program for `Servers` to run. It must stay in the foreground.

    In `command` and `env`, "{port}" stands for the server's own free port, and "{port:NAME}" for
    that of the server NAME, or for a further free one. `env` adds to the test's environment.
    `ready` is text that the server prints, or a function of the server that returns True; by
    default a server that was given its port is ready once that port accepts a connection.
    A `spared` server is left alone by `problems=True`.
    """

    port: int
    pid: int
    out: Path
    err: Path

    def __init__(
        self,
        name: str,
        command: Sequence[str | os.PathLike[str]],
        *,
        ready: str | Callable[[Server], object] | None = None,
        timeout: float = 30,
        env: Mapping[str, str] | None = None,
        cwd: str | os.PathLike[str] | None = None,
        spared: bool = False,
    ) -> None:
        if not re.fullmatch(r"\w[\w.-]*", name):
            raise ValueError(f"a server's name holds letters, digits, '_', '.' and '-': {name!r}")
        if isinstance(command, str) or not command:
            raise ValueError(f"the command of server {name} must be a list of words")
        self.name = name
        self.spared = spared
        self._command = [os.fspath(word) for word in command]
        self._ready = ready
        self._timeout = timeout
        self._env = dict(env or {})
        self._cwd = os.path.abspath(cwd or os.curdir)
        self._group: Servers | None = None
        self._keeper: subprocess.Popen[bytes] | None = None
        self._ended = threading.Event()
        self._ended.set()

    @property
    def running(self) -> bool:
        return not self._ended.is_set()

    def start(self) -> None:
        """Start again after stop() or kill(), on the same port, and wait until ready."""
        with self._open_group()._turn():
            if self.running:
                raise RuntimeError(f"server {self.name} is already running")
            printed = {log: log.stat().st_size for log in (self.out, self.err)}
            self._launch()
            self._wait_until_ready(printed)

    def stop(self) -> None:
        """Send SIGTERM, and SIGKILL if it has not ended within five seconds."""
        with self._open_group()._turn():
            self._end(_GRACE_SECONDS)

    def kill(self) -> None:
        """End the server and its descendants with SIGKILL."""
        with self._open_group()._turn():
            self._end(0)

    def pause(self) -> None:
        """Freeze the server and its descendants until resume()."""
        self._send(signal.SIGSTOP)

    def resume(self) -> None:
        self._send(signal.SIGCONT)

    def _open_group(self) -> Servers:
        if self._group is None:
            raise RuntimeError(f"server {self.name} is not in an open ostraka.Servers")
        return self._group

    def _join(self, group: Servers, folder: Path) -> None:
        """Fix all that a restart must find unchanged."""
        self._group = group
        self.port = group.port(self.name)
        self.out, self.err = (folder / f"{self.name}.{kind}" for kind in ("out", "err"))
        self.out.touch()
        self.err.touch()

        def fill(text: str) -> str:
            return _PORT.sub(lambda found: str(group.port(found[1] or self.name)), text)

        self._spec = {
            "command": [fill(word) for word in self._command],
            "env": {**os.environ, **{name: fill(value) for name, value in self._env.items()}},
            "cwd": self._cwd,
            "out": str(self.out),
            "err": str(self.err),
            "test": os.getpid(),
        }

    def _launch(self) -> None:
        keeper = subprocess.Popen(
            [sys.executable, "-I", "-S", _KEEPER],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        assert keeper.stdin and keeper.stdout
        with contextlib.ExitStack() as unless_started:
            unless_started.enter_context(keeper)
            keeper.stdin.write(json.dumps(self._spec).encode() + b"\n")
            answer = json.loads(keeper.stdout.readline() or '{"error": "its keeper failed"}')
            if "error" in answer:
                raise AssertionError(f"server {self.name} did not start: {answer['error']}")
            unless_started.pop_all()
        self.pid, self._keeper = answer["pid"], keeper
        self._ended.clear()
        self._watcher = threading.Thread(target=self._watch, args=[keeper], daemon=True)
        self._watcher.start()
        self._open_group()._log(f"{self.name}: started as process {self.pid}, port {self.port}")

    def _watch(self, keeper: subprocess.Popen[bytes]) -> None:
        assert keeper.stdout
        group = self._open_group()
        with keeper:
            ending = json.loads(keeper.stdout.readline() or '{"status": -9, "asked": false}')
        status = ending["status"]
        how = f"status {status}" if status >= 0 else f"signal {-status}"
        if ending["asked"]:
            group._log(f"{self.name}: ended with {how}, as asked")
        else:
            group._fail(f"server {self.name} died unasked, with {how}{self._last_words()}")
        self._ended.set()

    def _wait_until_ready(self, printed: dict[Path, int]) -> None:
        deadline = monotonic() + self._timeout
        while not self._is_ready(printed):
            self._open_group().check()
            if monotonic() > deadline:
                raise AssertionError(
                    f"server {self.name} was not ready in {self._timeout:g} s{self._last_words()}"
                )
            sleep(0.02)

    def _is_ready(self, printed: dict[Path, int]) -> bool:
        if isinstance(self._ready, str):
            return any(self._ready.encode() in _read(log, start) for log, start in printed.items())
        try:
            if self._ready:
                return bool(self._ready(self))
            ports = _PORT.findall(" ".join((*self._command, *self._env.values())))
            if {"", self.name} & set(ports):
                socket.create_connection(("127.0.0.1", self.port), timeout=1).close()
        except OSError:
            return False
        return True

    def _last_words(self) -> str:
        tails = (
            (log, _read(log, log.stat().st_size - _TAIL_BYTES)) for log in (self.out, self.err)
        )
        with contextlib.suppress(OSError):
            return "".join(
                f"\n{log} ends:\n{tail.decode(errors='replace').rstrip()}"
                for log, tail in tails
                if tail
            )
        return ""

    def _send(self, number: int) -> None:
        if self._keeper and self._keeper.stdin:
            with contextlib.suppress(OSError, ValueError):  # It has ended already.
                self._keeper.stdin.write(bytes([number]))

    def _end(self, grace: float) -> None:
        if self._keeper is None:
            return
        try:
            if grace:
                self._send(signal.SIGTERM)
                self.resume()
                self._ended.wait(grace)
        finally:
            self._send(signal.SIGKILL)
            self._watcher.join()


def _read(path: Path, start: int) -> bytes:
    with path.open("rb") as file:
        file.seek(max(start, 0))
        return file.read()
