"""Keeps every Django connection away from the project's real databases.

Each alias is pointed at a test database of this process. Those that test classes declare are
created up front by the project's runner. Any other is created when something first connects to it,
be that an import or a plain unittest.TestCase.
"""

# mypy: disable-error-code="import"

import contextlib
import os
import tempfile
import threading
import unittest
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, OperationalError, connections
from django.db.backends.base.base import BaseDatabaseWrapper

_LONGEST_NAME = 63  # PostgreSQL cuts longer names short, and the suffix with them.
_FRAMEWORKS = ("unittest.", "doctest.", "django.test.", "django.contrib.staticfiles.")


class Databases:
    def __init__(self) -> None:
        self.is_late = False  # Django had no settings yet when the tests began.
        self._closed = False
        self._importing = True
        self._lock = threading.RLock()
        self._test_names: dict[str, str] = {}  # As configured, without a suffix.
        self._existing: set[object] = set()  # Signatures, which aliases may share.
        self._on_demand: list[Any] = []
        self._in_memory: set[str] = set()  # Aliases with no real database to protect.
        self._real_connect = BaseDatabaseWrapper.connect

        def connect(connection: Any) -> None:
            if not self._ensure_exists(connection) or connection.connection is None:
                self._real_connect(connection)

        BaseDatabaseWrapper.connect = connect

    def finish_importing(self) -> None:
        """Drop what imports used, so that forks inherit no connection and tests see no rows."""
        if self._importing:
            self.drop_on_demand()
            self._point_at_test_databases(f"import{os.getpid()}")

    def reserve(self, suffix: str) -> set[str]:
        """Name this process's databases. Returns the aliases that the caller must create."""
        self.finish_importing()
        self._importing = False
        self._point_at_test_databases(suffix)
        self._suffix, self._trace_folder = suffix, tempfile.gettempdir()
        abandoned = {alias for alias in connections if self._trace(alias).exists()}
        aliases = _with_dependencies(_declared_aliases(_test_classes()) | abandoned)
        self._existing = {_primary(alias).creation.test_db_signature() for alias in aliases}
        return aliases

    def create_for_plain_tests(self) -> None:
        """Migrate outside any test's time and mocks. If that fails, only a test that connects
        will hear of it: plain tests need no database server under `manage.py test` either."""
        if DEFAULT_DB_ALIAS in _usable_aliases() and _has_plain_tests():
            with contextlib.suppress(Exception):
                self._ensure_exists(connections[DEFAULT_DB_ALIAS])

    def discard(self, aliases: Iterable[str]) -> None:
        """Drop whatever a failed creation left, since no later run has the same suffix."""
        self.disconnect()
        for alias in aliases:
            with contextlib.suppress(Exception):
                _destroy(connections[alias])

    def disconnect(self) -> None:
        """A database cannot be dropped while a mirror is connected to it."""
        for connection in connections.all():
            connection.close()

    def close(self) -> None:
        self._closed = True
        self.drop_on_demand()
        for alias in connections:
            self._trace(alias).unlink(missing_ok=True)

    def _trace(self, alias: str) -> Path:
        """Tells the successor of a crashed process that it must drop this alias's database too."""
        number = list(connections).index(alias)
        return Path(self._trace_folder, f"ostraka-database-{os.getuid()}-{self._suffix}-{number}")

    def _ensure_exists(self, connection: Any) -> bool:
        """Returns whether the database had to be created, which may have connected to it."""
        alias = connection.alias
        if alias not in connections or connection.settings_dict is not _settings(alias):
            return False  # Django's own way to the server, or a connection made by hand.
        if self.is_late and not self._test_names and not _is_the_projects(connection):
            return False
        if self._closed:
            raise OperationalError("the test databases are gone: the tests are over")
        with self._lock:
            if not self._test_names:
                self._point_at_test_databases(f"import{os.getpid()}")
            if self._importing and alias in self._in_memory:
                return False
            if not apps.models_ready:
                raise OperationalError("no test database can be made until the models are loaded")
            primary = _primary(alias)
            signature = primary.creation.test_db_signature()
            if signature in self._existing:
                return False
            if not self._importing:
                os.close(os.open(self._trace(alias), os.O_CREAT | os.O_NOFOLLOW, 0o600))
            self._existing.add(signature)
            try:
                primary.creation.create_test_db(verbosity=0, autoclobber=True)
            except BaseException:
                self.discard([primary.alias])
                self._existing.discard(signature)
                raise
            self._on_demand.append(primary)
            return True

    def drop_on_demand(self) -> None:
        if not self._on_demand:
            return
        self.disconnect()
        while self._on_demand:
            connection = self._on_demand.pop()
            connection.inc_thread_sharing()  # Another thread may have made it.
            _destroy(connection)
            BaseDatabaseWrapper.close(connection)  # SQLite's own close() keeps memory alive.
            connection.dec_thread_sharing()
        for alias in set(connections) - self._in_memory:
            BaseDatabaseWrapper.close(connections[alias])
        self._existing.clear()

    def _point_at_test_databases(self, suffix: str) -> None:
        self.disconnect()
        for alias in _usable_aliases():
            connection = connections[alias]
            if alias not in self._test_names:
                self._test_names[alias] = os.fspath(connection.creation._get_test_db_name())
                names = _settings(alias)["NAME"], self._test_names[alias]
                if all(_is_in_memory(connection, name) for name in names):
                    self._in_memory.add(alias)
            name = _with_suffix(connection, self._test_names[alias], suffix)
            _settings(alias)["TEST"] = {**_settings(alias)["TEST"], "NAME": name}
        for alias in _usable_aliases():
            _settings(alias)["NAME"] = _primary(alias).creation._get_test_db_name()


def _settings(alias: str) -> Any:
    return connections[alias].settings_dict


def _is_the_projects(connection: Any) -> bool:
    """Rather than one that a test made up settings for, or a test database that it created."""
    name = os.fspath(connection.settings_dict["NAME"] or "")
    is_for_tests = name == os.fspath(connection.settings_dict["TEST"]["NAME"] or "") or (
        _is_in_memory(connection, name) if connection.vendor == "sqlite" else name[:5] == "test_"
    )
    base = settings._wrapped
    while hasattr(base, "default_settings"):  # Under override_settings.
        base = base.default_settings
    return hasattr(base, "SETTINGS_MODULE") and not is_for_tests


def _primary(alias: str) -> Any:
    return connections[_settings(alias)["TEST"]["MIRROR"] or alias]


def _destroy(connection: Any) -> None:
    # Django drops whatever NAME says, and the project may have changed that.
    connection.settings_dict["NAME"] = connection.creation._get_test_db_name()
    connection.creation.destroy_test_db(verbosity=0)


def _usable_aliases() -> list[str]:
    return [alias for alias in connections if not _settings(alias)["ENGINE"].endswith(".dummy")]


def _test_classes() -> list[type]:
    """Those that the project has imported, apart from the frameworks' own base classes."""
    classes: list[type] = [unittest.TestCase]
    for test_class in classes:
        classes += test_class.__subclasses__()
    return [each for each in classes if not f"{each.__module__}.".startswith(_FRAMEWORKS)]


def _has_plain_tests() -> bool:
    return not all(hasattr(test_class, "databases") for test_class in _test_classes())


def serialized_aliases() -> set[str]:
    """Those whose migrated contents some test class wants restored."""
    return _declared_aliases(c for c in _test_classes() if getattr(c, "serialized_rollback", False))


def _declared_aliases(classes: Iterable[type]) -> set[str]:
    declared = [getattr(test_class, "databases", ()) for test_class in classes]
    return {
        alias
        for alias in connections
        for names in declared
        if names == "__all__" or (isinstance(names, Collection) and alias in names)
    }


def _with_dependencies(aliases: set[str]) -> set[str]:
    pending = list(aliases)
    for alias in pending:
        test = _settings(alias)["TEST"]
        needed = [test["MIRROR"] or alias, *test.get("DEPENDENCIES", [DEFAULT_DB_ALIAS])]
        pending += set(needed) - set(pending)
    return set(pending) & set(_usable_aliases())


def _is_in_memory(connection: Any, name: object) -> bool:
    return bool(connection.vendor == "sqlite" and connection.creation.is_in_memory_db(name or ""))


def _with_suffix(connection: Any, name: str, suffix: str) -> str:
    if connection.vendor != "sqlite":
        room = _LONGEST_NAME - len(suffix) - 1
        return f"{name.encode()[:room].decode(errors='ignore')}_{suffix}"
    if _is_in_memory(connection, name):
        return name
    stem, extension = os.path.splitext(os.path.abspath(name))
    return f"{stem}_{suffix}{extension}"
