"""Times commands side by side, and checks that they did the same amount of work."""

import os
import re
import statistics
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name not in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED", "VIRTUAL_ENV")
}


@dataclass
class Entrant:
    """`tally` tells how many tests or ids it handled: a regex with a number in it, for its output;
    a report whose cases are counted; "lines" of output; or "" if it does not say."""

    name: str
    command: list[str]
    tally: str = ""
    stdin: str = os.devnull
    status: int | None = 0
    seconds: list[float] = field(default_factory=list)
    kilobytes: int = 0

    def run(self, folder: Path, weighed: bool = False) -> None:
        # GNU time is small, so it does not lend the child its own peak memory as Python would.
        scale = ["time", "-q", "-f", "%M", "-o", "peak"] if weighed else []
        with open(folder / self.stdin) as stdin, open(folder / "output", "w") as output:
            began = time.perf_counter()
            status = subprocess.call(
                scale + self.command,
                cwd=folder,
                env=ENVIRONMENT,
                stdin=stdin,
                stdout=output,
                stderr=output,
            )
            seconds = time.perf_counter() - began
        if self.status not in (None, status):
            raise SystemExit(
                f"{self.name} gave {status}:\n{(folder / 'output').read_text()[-2000:]}"
            )
        if weighed:
            self.kilobytes = int((folder / "peak").read_text())
        else:
            self.seconds.append(seconds)

    def handled(self, folder: Path) -> int | None:
        if self.tally.endswith(".xml"):
            return (folder / self.tally).read_bytes().count(b"<testcase ")
        output = (folder / "output").read_text(errors="replace")
        if self.tally == "lines":
            return len(re.findall(r"(?m)^(?:\d+ )?\w+\.\w+\.\w+(?: [\d.]+)?$", output))
        return int(re.findall(self.tally, output)[-1]) if self.tally else None


def compare(
    title: str, folder: Path, entrants: list[Entrant], rounds: int, same_work: bool = True
) -> None:
    """After a first run that warms the caches, run each in turn `rounds` times."""
    handled = {}
    for entrant in entrants:
        entrant.run(folder, weighed=True)
        handled[entrant.name] = entrant.handled(folder)
    if same_work and len(set(handled.values()) - {None}) > 1:
        raise SystemExit(f"{title}: unequal work: {handled}")
    for _ in range(rounds):
        for entrant in entrants:
            entrant.run(folder)
    first = statistics.median(entrants[0].seconds)
    print(f"\n{title}")
    for entrant in entrants:
        median = statistics.median(entrant.seconds)
        figures = f"{median:9.3f} s {median / first:7.2f}x {entrant.kilobytes / 1024:7.0f} MiB"
        print(f"  {entrant.name:34}{figures}  {handled[entrant.name] or ''}", flush=True)
