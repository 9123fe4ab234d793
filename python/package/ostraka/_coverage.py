"""Drives coverage.py for the runner: a data file for each process, combined after the run."""

import os
import sys
from importlib import import_module
from typing import Any

# One shard need not import, or even reach, all that the project measures.
_EXPECTED_IN_A_SHARD = ["no-data-collected", "module-not-imported"]
_measuring: Any = None


def _library() -> Any:
    try:
        return import_module("coverage")
    except ImportError:
        raise ImportError(
            f"--coverage needs coverage.py: run {sys.executable} -m pip install coverage"
        ) from None


def start(folder: str) -> None:
    """Measure this process, and its forks, into files in `folder`."""
    global _measuring
    data_file = os.path.join(os.path.abspath(folder), "data")
    measuring = _library().Coverage(data_file=data_file, data_suffix=True)
    ours = os.path.join(os.path.dirname(os.path.realpath(__file__)), "*")
    for option, more in ("run:omit", [ours]), ("run:disable_warnings", _EXPECTED_IN_A_SHARD):
        measuring.set_option(option, [*(measuring.get_option(option) or ()), *more])
    concurrency = measuring.get_option("run:concurrency") or ()
    if "multiprocessing" in concurrency or "COVERAGE_PROCESS_START" in os.environ:
        os.environ["COVERAGE_FILE"] = data_file  # Children read the configuration for themselves.
    os.environ["COVERAGE_RUN"] = "true"
    measuring.start()
    _measuring = measuring


def save() -> None:
    _measuring.stop()
    _measuring.save()


def combine(folder: str, suffix: str) -> str:
    """Replace the project's data file with the sum of `folder`, and say where it is."""
    library = _library()
    target = library.Coverage().get_option("run:data_file") + (f".{suffix}" if suffix else "")
    library.CoverageData(target).erase()
    total = library.Coverage(data_file=target, data_suffix=False)
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    if parts := [os.path.join(folder, name) for name in names if not name.endswith("-journal")]:
        total.combine(parts)
    total.save()
    count = len(total.get_data().measured_files())
    return f"coverage of {count} file{'' if count == 1 else 's'} is in {target}"
