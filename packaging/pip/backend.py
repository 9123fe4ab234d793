"""A build backend (PEP 517) that runs the Autotools build and packs what `make install` installs.

The installed tree becomes the wheel's data, so the command finds its private folder beside it as
under any other prefix. The `ostraka` package is also put where Python imports it.
"""

import base64
import hashlib
import os
import re
import shutil
import stat
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

# The worker uses the limited API, and the embedding host serves only the Python that built it.
TAG = "cp310-abi3-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
PACKAGE_FOLDER = Path("libexec/ostraka/package")
ADVICE = """\
Building ostraka needs a C toolchain and a few libraries. On Debian or Ubuntu:
  apt-get install gcc libc6-dev make autoconf automake pkg-config python3-dev \\
      libxml2-dev nettle-dev libjansson-dev libxxhash-dev"""


def version() -> str:
    configure_ac = Path("configure.ac").read_text(encoding="utf-8")
    return str(re.findall(r"AC_INIT\(\[ostraka\], \[(.+?)\]", configure_ac)[0])


def metadata() -> bytes:
    header = f"""\
Metadata-Version: 2.1
Name: ostraka
Version: {version()}
Summary: Runs Python unittest suites, shards them, and explains order dependence
License: MIT
Classifier: Operating System :: POSIX :: Linux
Classifier: Programming Language :: C
Classifier: Programming Language :: Python :: Implementation :: CPython
Classifier: Topic :: Software Development :: Testing
Classifier: Typing :: Typed
Requires-Python: >=3.10
Description-Content-Type: text/markdown

"""
    return header.encode() + Path("README.md").read_bytes()


def run(*command: str | Path, folder: Path) -> None:
    try:
        subprocess.run(command, cwd=folder, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{error}\n{ADVICE}")


def make(folder: Path, *goal: str) -> None:
    source = Path.cwd()
    if not (source / "configure").exists():
        run("autoreconf", "-i", folder=source)
    # Automake refuses a source path with blanks in it, so it is given a plain one.
    (folder / "source").symlink_to(source)
    options = ["--prefix=/", "--disable-dependency-tracking", f"PYTHON={sys.executable}"]
    run("source/configure", *options, folder=folder)
    run("make", f"-j{len(os.sched_getaffinity(0))}", *goal, folder=folder)


def installed_files(prefix: Path, data: str) -> Iterator[tuple[str, Path]]:
    """Yield each file under its name in the wheel."""
    for path in sorted(prefix.rglob("*")):
        relative = path.relative_to(prefix)
        if not path.is_file() or "__pycache__" in relative.parts:
            continue
        if relative.parts[0] == "bin":
            yield f"{data}/scripts/{path.name}", path
        else:
            yield f"{data}/data/{relative}", path
        if relative.is_relative_to(PACKAGE_FOLDER):
            yield str(relative.relative_to(PACKAGE_FOLDER)), path


def add_file(wheel: zipfile.ZipFile, name: str, content: bytes, mode: int = 0o644) -> str:
    """Add a file, and return its line of RECORD."""
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFREG | mode) << 16
    wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def pack(wheel: zipfile.ZipFile, prefix: Path) -> None:
    stem = f"ostraka-{version()}"
    record = [
        add_file(wheel, name, path.read_bytes(), path.stat().st_mode)
        for name, path in installed_files(prefix, f"{stem}.data")
    ]
    facts = f"Wheel-Version: 1.0\nGenerator: ostraka\nRoot-Is-Purelib: false\nTag: {TAG}\n"
    about = {
        "METADATA": metadata(),
        "WHEEL": facts.encode(),
        "COPYING": Path("COPYING").read_bytes(),
    }
    record += [add_file(wheel, f"{stem}.dist-info/{name}", about[name]) for name in about]
    record.append(f"{stem}.dist-info/RECORD,,\n")
    add_file(wheel, f"{stem}.dist-info/RECORD", "".join(record).encode())


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    name = f"ostraka-{version()}-{TAG}.whl"
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "installed")
        make(Path(scratch), "install-strip", f"DESTDIR={prefix}")
        with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
            pack(wheel, prefix)
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """Pack what `make dist` does, and the metadata."""
    stem = f"ostraka-{version()}"
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch), "distdir")
        Path(scratch, stem, "PKG-INFO").write_bytes(metadata())
        base = Path(sdist_directory, stem).absolute()
        return Path(shutil.make_archive(str(base), "gztar", scratch, stem)).name
