"""Values that the runner, or the user, hands to tests through the environment."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if not TYPE_CHECKING:

    def overload(function):
        return function
else:
    from typing import TypeVar, overload

    Default = TypeVar("Default")

# Tests often clear the environment while they run.
_AT_IMPORT = {name: os.environ[name] for name in os.environ if name.startswith("OSTRAKA_")}


def variable(name: str) -> str | None:
    return os.environ.get(name, _AT_IMPORT.get(name))


@overload
def param(name: str) -> str | None: ...
@overload
def param(name: str, default: Default) -> str | Default: ...
def param(name: str, default: object = None) -> object:
    """The text given by `--test-param NAME=VALUE`, else `default`."""
    value = variable(f"OSTRAKA_PARAM_{name}")
    return default if value is None else value
