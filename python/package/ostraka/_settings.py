"""Reads [tool.ostraka] for the runner, which checks the keys and values."""

import sys
from importlib import import_module


def read(path: str) -> list[tuple[str, str]]:
    """The table as (long option, value) pairs. An empty list gives an empty value."""
    try:
        toml = import_module("tomllib" if sys.version_info >= (3, 11) else "tomli")
    except ImportError:
        raise ImportError(
            f"{sys.executable} has no TOML parser for [tool.ostraka]: install tomli"
        ) from None
    try:
        with open(path, encoding="utf-8-sig") as file:
            tools = toml.loads(file.read()).get("tool", {})
    except ValueError as error:
        raise ValueError(f"{path} is not valid TOML: {error}") from None
    table = tools.get("ostraka", {}) if isinstance(tools, dict) else {}
    if not isinstance(table, dict):
        raise ValueError(f"{path}: tool.ostraka must be a table")
    return [
        (key, text) for key, value in table.items() for text in _texts(path, key, value) or [""]
    ]


def _texts(path: str, key: str, value: object) -> list[str]:
    if isinstance(value, list):
        return [_text(path, key, item) for item in value]
    if isinstance(value, dict):
        return [f"{name}={_text(path, f'{key}.{name}', item)}" for name, item in value.items()]
    return [_text(path, key, value)]


def _text(path: str, key: str, value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, str | int | float) or "\0" in f"{key}{value}":
        raise ValueError(f"{path}: tool.ostraka.{key} cannot be {value!r}")
    return str(value)
