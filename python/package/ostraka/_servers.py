"""A group of real servers for the length of a `with` block."""

from __future__ import annotations

import contextlib
import itertools
import os
import random
import socket
import sys
import threading
from collections.abc import Iterator
from time import monotonic, sleep
from types import TracebackType

from ._interrupt import Interrupter
from ._output import output_path
from ._params import param
from ._server import Server

__all__ = ["Server", "Servers"]

# Below the ports that Linux hands to clients, which could take one while its server restarts.
_PORTS = range(20000, 32768)
# A server that the test's last request brought down needs a moment to finish dying.
_SETTLE_SECONDS = 0.1


class Servers:
    """Starts the servers in order, each ready before the next, and stops them in reverse.

    The test fails at once if one dies unasked. With `problems`, they are killed and restarted, or
    paused, one at a time and about every `interval` seconds; each at least once. The parameter
    `servers_seed`, else `seed`, fixes which, how and when.
    """

    def __init__(
        self, *servers: Server, problems: bool = False, interval: float = 1, seed: int | None = None
    ) -> None:
        self._servers = {server.name: server for server in servers}
        self._victims = [server for server in servers if problems and not server.spared]
        if len(self._servers) != len(servers):
            raise ValueError("each server needs a name of its own")
        if problems and not self._victims:
            raise ValueError("problems=True needs a server that is not spared")
        if not interval > 0:
            raise ValueError(f"interval is a number of seconds above 0, not {interval!r}")
        self._interval = interval
        self.seed = _choose_seed(seed)
        self.problems: list[tuple[str, str]] = []  # (server, "kill" or "pause"), once it is over.
        self._lock = threading.RLock()

    def __getitem__(self, name: str) -> Server:
        return self._servers[name]

    def port(self, name: str) -> int:
        """The port of a server, or the one that "{port:NAME}" stands for."""
        if name not in self._ports:
            self._ports[name] = _reserve_port(self._cleanup)
        return self._ports[name]

    def check(self) -> None:
        """Raise AssertionError if a server has died unasked."""
        if self._failures:
            raise AssertionError("\n".join(self._failures))

    def wait_for_problem(self) -> None:
        """Return once one more problem has come and gone."""
        if not self._victims:
            raise RuntimeError("no problem will come without problems=True")
        seen = len(self.problems)
        while len(self.problems) == seen:
            self.check()
            sleep(0.01)

    def __enter__(self) -> Servers:
        if any(server._group for server in self._servers.values()):
            raise RuntimeError("these servers are in use already")
        self.problems = []
        self._failures: list[str] = []
        self._ports: dict[str, int] = {}
        self._closing = threading.Event()
        self._pid, self._began, self._folder = os.getpid(), monotonic(), output_path()
        with contextlib.ExitStack() as self._cleanup:
            self._journal = os.open(
                self._folder / "servers.log", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o666
            )
            self._cleanup.callback(os.close, self._journal)
            self._interrupter = Interrupter(sys._getframe(1))
            self._cleanup.callback(self._interrupter.close)
            for server in self._servers.values():
                self._cleanup.callback(setattr, server, "_group", None)
                server._join(self, self._folder)
            for server in self._servers.values():
                self._cleanup.callback(server.stop)
                server.start()
            self._troublemaker = threading.Thread(target=self._make_problems, daemon=True)
            self._announce_seed()
            self._troublemaker.start()
            self._cleanup = self._cleanup.pop_all()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if os.getpid() != self._pid:
            return  # A fork of the test does not own the servers.
        with self._cleanup:
            self._owes_problems = error is None
            self._closing.set()
            self._troublemaker.join()
            sleep(_SETTLE_SECONDS)
            if param("servers_pause", "") not in ("", "0", "false"):
                self._hold_for_inspection()
        is_reported = isinstance(error, AssertionError) and str(error) == "\n".join(self._failures)
        if not is_reported and not isinstance(error, KeyboardInterrupt):
            self.check()

    def _turn(self) -> contextlib.AbstractContextManager[object]:
        """Held while a server is started or ended, so the test and a problem never collide."""
        return self._lock

    def _log(self, line: str) -> None:
        os.write(self._journal, os.fsencode(f"{monotonic() - self._began:8.3f} {line}\n"))

    def _fail(self, message: str) -> None:
        self._log(message.partition("\n")[0])
        if message not in self._failures:
            self._failures.append(message)
            self._interrupter.interrupt(message)

    def _announce_seed(self) -> None:
        if self._victims:
            line = f"problems: repeat them with --test-param servers_seed={self.seed}"
            self._log(line)
            print(f"ostraka: {line}", file=sys.stderr)

    def _schedule(self) -> Iterator[tuple[float, Server, str, float]]:
        """(wait, victim, kind, length), in rounds that visit every victim."""
        dice = random.Random(self.seed)
        longest_wait = self._interval / 10  # The first comes early, to meet short tests.
        while self._victims:
            for victim in dice.sample(self._victims, len(self._victims)):
                wait, length = dice.uniform(0, longest_wait), dice.uniform(0, self._interval / 2)
                yield wait, victim, dice.choice(("kill", "pause")), length
                longest_wait = self._interval * 1.5

    def _make_problems(self) -> None:
        try:
            for count, (wait, victim, kind, length) in enumerate(self._schedule()):
                closing = self._closing.wait(wait)
                if self._failures or (closing and not self._owes(count)):
                    return
                with self._turn():
                    if victim.running:
                        self._strike(victim, kind, length)
        except Exception as error:
            if not self._failures:
                self._fail(f"after a problem: {error}")

    def _owes(self, count: int) -> bool:
        return self._owes_problems and count < len(self._victims)

    def _strike(self, victim: Server, kind: str, length: float) -> None:
        self._log(f"{victim.name}: problem: {kind} for {length:.3f} s")
        begin, end = (
            (victim.kill, victim.start) if kind == "kill" else (victim.pause, victim.resume)
        )
        begin()
        sleep(length)
        end()
        self.problems.append((victim.name, kind))

    def _hold_for_inspection(self) -> None:
        flag = self._folder / "paused"
        running = (server for server in self._servers.values() if server.running)
        places = ", ".join(f"{s.name} (process {s.pid}, port {s.port})" for s in running)
        line = f"paused before stopping {places}; to go on, remove {flag}"
        print(f"ostraka: {line}", file=sys.stderr, flush=True)
        if runner := sys.modules.get("_ostraka"):
            runner.say(line)
        flag.write_bytes(os.fsencode(f"{line}\n"))
        while flag.exists():
            sleep(0.05)


def _choose_seed(seed: int | None) -> int:
    if (given := param("servers_seed")) is not None:
        if not given.removeprefix("-").isdecimal():
            raise ValueError(f"the parameter servers_seed is a whole number, not {given!r}")
        return int(given)
    return random.SystemRandom().randrange(1 << 32) if seed is None else seed


def _reserve_port(cleanup: contextlib.ExitStack) -> int:
    """A free port. An abstract socket named after it keeps other tests away until `cleanup`."""
    first = random.SystemRandom().randrange(len(_PORTS))
    for port in itertools.chain(_PORTS[first:], _PORTS[:first]):
        with contextlib.ExitStack() as held, contextlib.suppress(OSError):
            held.enter_context(socket.socket(socket.AF_UNIX)).bind(f"\0ostraka-port-{port}")
            with socket.socket() as probe:
                probe.bind(("", port))
            cleanup.push(held.pop_all())
            return port
    raise OSError(f"no port from {_PORTS[0]} to {_PORTS[-1]} is free")
