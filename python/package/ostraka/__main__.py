"""`python -m ostraka`: become the ostraka command, with this interpreter running the tests."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

# Where the command lies, for each folder that may hold this package.
LAYOUTS = {
    "lib*/python*/*-packages": "../../../bin/ostraka",  # installed by pip
    "ostraka/package": "../../../bin/ostraka",  # by make install, in libexec
    "python/package": "../../ostraka",  # in a build tree
    "*": "bin/ostraka",  # by pip install --target
}


def find_command() -> str | None:
    """Prefer the command that was installed with this package to any on PATH."""
    folder = Path(__file__).parent.resolve().parent
    for pattern, relative in LAYOUTS.items():
        if folder.match(pattern) and (folder / relative).is_file():
            return os.path.normpath(folder / relative)
    return shutil.which("ostraka")


def main(words: list[str]) -> None:
    command = find_command()
    if command is None:
        print("ostraka: the package is here, but the ostraka command is not", file=sys.stderr)
        sys.exit(2)
    # Commands that start no interpreter refuse the option. A later --python overrides this one.
    chosen = [*words[:1], f"--python={sys.executable}"]
    if subprocess.run([command, *chosen, "--help"], capture_output=True).returncode == 0:
        words = [*chosen, *words[1:]]
    os.execv(command, [command, *words])


if __name__ == "__main__":
    main(sys.argv[1:])
