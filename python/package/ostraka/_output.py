"""Each test's own folder. A "~" marks the names that ostraka made up, so they never clash."""

from __future__ import annotations

import _thread
import os
import sys

from ._current import current
from ._params import variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

_LONGEST_NAME = 120  # In bytes; file systems allow 255.
_START = os.path.abspath(os.curdir) if variable("OSTRAKA_OUTPUT_DIR") else os.sep
_lock = _thread.allocate_lock()
_temporary_root = ""
_uses: dict[tuple[str, str], int] = {}  # How often a run has asked for a folder afresh.
_fixture_folders: dict[tuple[str, str], str] = {}
_latest: tuple[tuple[str, str], object] | None = None


def output_path(name: str | os.PathLike[str] = "") -> Path:
    """A path in the running test's own folder, which starts empty. Its parents exist."""
    from pathlib import Path

    relative = Path(name)
    if relative.is_absolute() or ".." in relative.parts:
        raise ValueError(f"{os.fspath(name)!r} is outside the test's folder")
    with _lock:
        folder = Path(_claim())
        os.makedirs(root(), mode=0o700, exist_ok=True)
        os.makedirs(folder / relative.parent, exist_ok=True)
    if runner := sys.modules.get("_ostraka"):
        runner.attach(str(folder))
    return folder / relative


def root() -> str:
    """The output directory; without one, a temporary folder that lasts as long as the process."""
    global _temporary_root
    if chosen := variable("OSTRAKA_OUTPUT_DIR"):
        return os.path.join(_START, chosen)
    if not _temporary_root:
        import atexit
        import tempfile

        _temporary_root = os.path.join(tempfile.gettempdir(), f"ostraka-{os.urandom(12).hex()}")
        atexit.register(_remove_temporary_root, os.getpid())
    return _temporary_root


def _remove_temporary_root(owner: int) -> None:
    if os.getpid() == owner:
        _remove(_temporary_root)


def _claim() -> str:
    """Choose the current folder, and clear out what earlier runs left. Creates nothing."""
    global _latest
    class_name, test_name, attempt = current()
    run = variable("OSTRAKA_RUN") or ""
    parent = os.path.join(root(), _folder_name(class_name))
    if not test_name:
        return _fixture_folder(run, parent)
    folder = os.path.join(parent, _folder_name(test_name))
    key = run, folder
    if key not in _uses:
        _uses[key] = 1
        _remove_attempts(folder)
    elif attempt and _latest and _latest[1] and _latest != (key, attempt):
        _uses[key] += 1
    if attempt or not _latest or _latest[0] != key:
        _latest = key, attempt
    return folder if _uses[key] == 1 else f"{folder}~{_uses[key]}"


def _fixture_folder(run: str, parent: str) -> str:
    """Several processes of one run may be inside the same fixture, so each has its own."""
    if (run, parent) not in _fixture_folders:
        prefix = f"fixture~{_digest(run) if run else os.getpid()}~"
        for name in os.listdir(parent) if os.path.isdir(parent) else ():
            pid = name.rpartition("~")[2]
            is_fixture = name.startswith("fixture~") and name.count("~") == 2
            if is_fixture and not name.startswith(prefix) and not os.path.exists(f"/proc/{pid}"):
                _remove(os.path.join(parent, name))
        _fixture_folders[run, parent] = os.path.join(parent, f"{prefix}{os.getpid()}")
    return _fixture_folders[run, parent]


def _folder_name(text: str) -> str:
    plain = "".join(c if c.isalnum() or c in "_.-" else "_" for c in text).lstrip(".")
    plain = plain.encode()[:_LONGEST_NAME].decode(errors="ignore")
    return text if plain == text and text not in ("", "run.log") else f"{plain}~{_digest(text)}"


def _digest(text: str) -> str:
    import hashlib

    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:12]


def _remove_attempts(folder: str) -> None:
    _remove(folder)
    attempt = 2
    while _remove(f"{folder}~{attempt}"):
        attempt += 1


def _remove(path: str) -> bool:
    if not os.path.lexists(path):
        return False
    if os.path.islink(path) or not os.path.isdir(path):
        os.unlink(path)
    else:
        import shutil

        shutil.rmtree(path)
    return True


def _before_fork() -> None:
    """Clear the folder now, or each child would take its siblings' files for old ones."""
    _lock.acquire()
    if "unittest" in sys.modules and current()[1]:
        _claim()


os.register_at_fork(
    before=_before_fork, after_in_parent=_lock.release, after_in_child=_lock.release
)
