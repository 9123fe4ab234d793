"""Django's test environment for the runner, through the project's own TEST_RUNNER."""

# mypy: disable-error-code="import"

import argparse
import contextlib
import io
import os
import unittest
from typing import Any

_runner: Any = None
_databases: Any = None
_runner_databases: Any = None


def guard(is_late: bool) -> None:
    """Divert connections from now on. Called as soon as anything loads a database backend."""
    global _databases
    from ._databases import Databases

    _databases = _databases or Databases()
    _databases.is_late = is_late


def prepare() -> bool:
    """Set Django up, once it has settings. Called before and after the tests' imports."""
    global _runner
    from django.conf import settings

    if not (settings.configured or os.environ.get("DJANGO_SETTINGS_MODULE")):
        if _databases:
            _databases.is_late = True
        return False
    guard(is_late=False)
    if _runner is None:
        _runner = _set_up_environment()
    _databases.finish_importing()
    return True


def _set_up_environment() -> Any:
    import django
    from django.apps import apps
    from django.test import utils

    if not apps.ready:
        django.setup()
    runner = _project_runner()
    if not hasattr(utils._TestState, "saved_data"):  # Else a test module has done it.
        runner.setup_test_environment()
        unittest.removeHandler()  # Interrupts are the runner's business.
    return runner


def _project_runner() -> Any:
    """Built as `manage.py test --noinput` builds it."""
    from django.conf import settings
    from django.test.runner import DiscoverRunner
    from django.test.utils import get_runner

    runner_class = get_runner(settings)
    if not hasattr(runner_class, "setup_databases"):  # Such as a wrapper around pytest.
        runner_class = DiscoverRunner
    parser = argparse.ArgumentParser()
    if hasattr(runner_class, "add_arguments"):
        runner_class.add_arguments(parser)
    options = vars(parser.parse_args([]))
    options.update(verbosity=0, interactive=False, enable_faulthandler=False)
    return runner_class(**options)


def rank(test_class: type) -> int:
    """Classes of lower rank run first, before those that flush the database."""
    kinds = getattr(_runner, "reorder_by", ())
    return next((i for i, kind in enumerate(kinds) if issubclass(test_class, kind)), len(kinds))


def open_databases(suffix: str) -> None:
    """Create this process's own test databases, replacing any leftovers of the same suffix."""
    global _runner_databases
    from django.conf import settings

    from ._databases import serialized_aliases

    aliases = _databases.reserve(suffix)
    try:
        _runner_databases = _runner.setup_databases(
            aliases=aliases, serialized_aliases=serialized_aliases()
        )
        _databases.create_for_plain_tests()
        if settings.SETTINGS_MODULE:  # Settings that a test module made up are not for checking.
            with contextlib.redirect_stdout(io.StringIO()):
                _runner.run_checks(aliases)
    except BaseException:
        _databases.discard(aliases)
        _databases.close()
        raise


def close_databases() -> None:
    """Destroy the test databases. Any later connection is refused."""
    try:
        _databases.disconnect()
        _runner.teardown_databases(_runner_databases)
    finally:
        _databases.close()
    _runner.teardown_test_environment()


def close_late_databases() -> None:
    """Destroy those made for tests that set Django up themselves, as they ran."""
    if _databases:
        _databases.drop_on_demand()
