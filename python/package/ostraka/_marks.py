"""Decorators that describe tests. The runner reads them through describe() and enforces them."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Literal, TypeVar

    Marked = TypeVar("Marked", bound=Callable[..., Any])

_ATTRIBUTE = "__ostraka_marks__"
_GIB = 1 << 30
_MOST = 1 << 20  # Of cores or GiB: more than any machine has, and safe in the runner's integers.
_any_marked = False


def size(name: Literal["small", "medium", "large"]) -> Callable[[Marked], Marked]:
    """Limit a test, or each test of a class, to 60, 600 or 3,600 seconds."""
    if name not in ("small", "medium", "large"):
        raise ValueError(f"a size is 'small', 'medium' or 'large', not {name!r}")
    return _mark({"size": name})


def tag(*names: str) -> Callable[[Marked], Marked]:
    """Label a test, or each test of a class, for selection by `--tag`."""
    for name in names:
        if not isinstance(name, str):
            raise TypeError(f"a tag is a string, as in @ostraka.tag('slow'), not {name!r}")
        if not name or name.startswith("-") or not name.isprintable():
            raise ValueError(f"a tag is printable text that does not start with '-', not {name!r}")
    return _mark({"tags": names})


def requires(
    *, cpu: int | None = None, ram: float | None = None, alone: bool | None = None
) -> Callable[[Marked], Marked]:
    """Reserve `cpu` cores and `ram` GiB, or the whole run, while a test runs in parallel."""
    needs: dict[str, Any] = {}
    if cpu is not None:
        if not isinstance(cpu, int) or not 1 <= cpu <= _MOST:
            raise ValueError(f"cpu is a whole number of cores, 1 or more, not {cpu!r}")
        needs["cpu"] = cpu
    if ram is not None:
        if not isinstance(ram, int | float) or not 0 <= ram <= _MOST:
            raise ValueError(f"ram is a number of GiB, not {ram!r}")
        needs["ram"] = int(ram * _GIB)
    if alone is not None:
        needs["alone"] = bool(alone)
    return _mark(needs)


def _mark(marks: dict[str, Any]) -> Callable[[Marked], Marked]:
    def decorate(target: Marked) -> Marked:
        global _any_marked
        _any_marked = True
        setattr(target, _ATTRIBUTE, _merged(vars(target).get(_ATTRIBUTE, {}), marks))
        return target

    return decorate


def _merged(weaker: dict[str, Any], stronger: dict[str, Any]) -> dict[str, Any]:
    tags = dict.fromkeys((*weaker.get("tags", ()), *stronger.get("tags", ())))
    return {**weaker, **stronger, "tags": tuple(tags)}


def describe(test: object) -> tuple[str, tuple[str, ...], int, int, bool] | None:
    """(size, tags, cpu, bytes of ram, alone), or None for an unmarked test."""
    uses_django = "django.test" in sys.modules
    if not _any_marked and not uses_django:
        return None
    marks: dict[str, Any] = {}
    method = getattr(test, getattr(test, "_testMethodName", ""), None)
    for holder in (*reversed(type(test).__mro__), method):
        if own := getattr(holder, "__dict__", {}).get(_ATTRIBUTE):
            marks = _merged(marks, own)
    for holder in (type(test), method) if uses_django else ():
        if isinstance(tags := getattr(holder, "tags", None), set):  # From django.test.tag.
            marks = _merged(marks, {"tags": sorted(map(str, tags))})
    if not marks:
        return None
    get = marks.get
    return get("size", ""), marks["tags"], get("cpu", 1), get("ram", 0), get("alone", False)
