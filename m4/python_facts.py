"""Print one fact about this interpreter, for OSTRAKA_EMBED_PYTHON."""

from __future__ import annotations

import os
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path

EXECUTABLE = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
INCLUDE = Path(sysconfig.get_path("include"))


def config(*names: str) -> str:
    return " ".join(str(sysconfig.get_config_var(name) or "") for name in names)


def executable() -> str:
    usable = sys.version_info[:2] >= (3, 10) and "t" not in sys.abiflags
    if not usable or not (INCLUDE / "Python.h").exists():
        sys.exit(f"{EXECUTABLE} is too old, is free-threaded or has no headers")
    return str(EXECUTABLE)


def linkages() -> str:
    """Name the ways to link, the executable's own first."""
    uses_library = "libpython" in Path("/proc/self/maps").read_text()
    return "shared" if uses_library else "static shared"


def static() -> str:
    archive = os.path.join(config("LIBPL"), config("LIBRARY"))
    whole = f"-Wl,--whole-archive,{archive},--no-whole-archive"
    return f"-no-pie -Wl,-export-dynamic {whole} {config('MODLIBS', 'LIBS', 'SYSLIBS')}"


def shared() -> str:
    folder = config("LIBDIR")
    rpath = "" if folder.startswith("/usr/lib") else f"-Wl,-rpath,{folder}"
    return f"-L{folder} {rpath} -lpython{config('LDVERSION')}"


FACTS: dict[str, Callable[[], str]] = {
    "executable": executable,
    "linkages": linkages,
    "static": static,
    "shared": shared,
    "cppflags": lambda: f"-isystem {INCLUDE}",
    "size": lambda: str(EXECUTABLE.stat().st_size),
    "mtime": lambda: str(int(EXECUTABLE.stat().st_mtime)),
}

if __name__ == "__main__":
    print(FACTS[sys.argv[1]]())
