"""Django projects get what `manage.py test` gives them, and their real databases are left alone."""

import contextlib
import glob
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import tempfile
import unittest

from harness import SYSTEM_PYTHON, Project, needs

POSTGRES = max(glob.glob("/usr/lib/postgresql/*/bin"), default="")
COMMANDS = (["run"], ["run", "-j", "2"], ["gate", "2"])
WRITERS = """
    import unittest
    from shelf.models import Book
    class Plain(unittest.TestCase):
        def test_writes(self):
            self.assertEqual(Book.objects.filter(title="Real").count(), 0)
            Book.objects.create(title="Stray").delete()
"""
POLLUTER = """
    import unittest
    from shelf.models import Book
    class T(unittest.TestCase):
        def test_a(self): Book.objects.create(title="Stray")
        def test_b(self): self.assertEqual(Book.objects.get().title, "Catalogue")
"""


@needs("django")
class Site(Project):
    def setUp(self):
        super().setUp()
        self.copy("examples/django_site")
        self.env["DJANGO_SETTINGS_MODULE"] = "library.settings"

    def ostraka(self, *words, **options):
        return super().ostraka(*words, "--python", SYSTEM_PYTHON, **options)

    def configure(self, lines):
        with (self.dir / "library/settings.py").open("a") as settings:
            print(*lines, sep="\n", file=settings)

    def assert_counts_match_manage_py(self):
        summary = self.command(SYSTEM_PYTHON, "manage.py", "test").stderr
        ran = int(re.search(r"Ran (\d+) tests", summary)[1])
        skipped = sum(map(int, re.findall(r"skipped=(\d+)", summary)))
        for command in COMMANDS:
            with self.subTest(command):
                self.ostraka(*command, "--junit=r.xml")
                outcomes = sorted(self.report("r.xml").outcomes)
                self.assertEqual(outcomes, ["p"] * (ran - skipped) + ["s"] * skipped)


class Sqlite(Site):
    def setUp(self):
        super().setUp()
        real = self.dir / "library.sqlite3"
        with contextlib.closing(sqlite3.connect(real)) as database:
            database.executescript("""
                CREATE TABLE shelf_book (id INTEGER PRIMARY KEY, title TEXT, borrower TEXT);
                INSERT INTO shelf_book VALUES (1, 'Real', '');
            """)
        self.addCleanup(self.assert_only_database, real, real.read_bytes())

    def assert_only_database(self, real, content):
        self.assertEqual(list(self.dir.glob("*.sqlite3*")), [real])
        self.assertTrue(real.read_bytes() == content, "the real database has changed")

    def test_counts_match_manage_py(self):
        self.assert_counts_match_manage_py()

    def test_order_is_djangos_unless_one_is_given(self):
        ids = self.run_report().ids
        classes = list(dict.fromkeys(name.split(".")[2] for name in ids))
        self.assertEqual(classes, ["Lending", "Atomicity", "Routes"])
        self.write("list", "\n".join(sorted(ids)))
        report = self.run_report("--list=list", status=1)
        self.assertEqual(report.ids, sorted(ids))
        self.assertIn("Catalogue", report.text("test_new_books_are_available"))
        self.assertEqual(self.run_report("--order=reverse").ids, sorted(ids, reverse=True))

    def test_hunt_tries_no_order_that_django_forbids(self):
        self.ostraka("hunt", "-k", "Atomicity", "-k", "test_new_books")

    def test_each_process_has_its_own_file(self):
        self.configure(["DATABASES['default']['TEST'] = {'NAME': 'test.sqlite3'}"])
        self.write(
            "shelf/test_crash.py",
            """
            import os, django.test
            class T(django.test.TestCase):
                def test_crash(self): os._exit(1)
            """,
        )
        self.assertEqual("".join(sorted(self.run_report("-j2", status=1).outcomes)), "eppppps")

    def test_a_crash_in_the_last_test_leaves_no_database(self):
        self.configure(["DATABASES['default']['TEST'] = {'NAME': 'test.sqlite3'}"])
        self.write("test_last.py", WRITERS + "            __import__('os')._exit(1)\n")
        self.assertEqual(self.run_report("test_last.py", status=1).outcomes, "e")
        self.assertEqual(os.listdir(self.tmp), [])

    def test_plain_test_cases_and_exit_handlers_cannot_reach_the_real_one(self):
        self.write("test_plain.py", WRITERS + "    __import__('atexit').register(Book().save)\n")
        self.assertEqual(self.run_report("test_plain.py").outcomes, "p")

    def test_queries_during_imports_go_to_a_passing_test_database(self):
        self.write(
            "shelf/apps.py",
            """
            from django.apps import AppConfig
            class Shelf(AppConfig):
                name = "shelf"
                def ready(self): self.get_model("Book").objects.create(title="Ready")
            """,
        )
        self.configure(["DATABASES['default']['TEST'] = {'NAME': 'test.sqlite3'}"])
        self.write("test_early.py", WRITERS + "    Book.objects.create(title='Imported')\n")
        self.ostraka("list")
        self.ostraka("gate", "2")

    def test_settings_that_a_test_module_configures(self):
        del self.env["DJANGO_SETTINGS_MODULE"]
        for configuring in (
            "os.environ['DJANGO_SETTINGS_MODULE'] = 'library.settings'",
            "conf.settings.configure(INSTALLED_APPS=['shelf'], DATABASES=settings.DATABASES)",
        ):
            self.write(
                "test_late.py",
                f"""
    import os, django
    from django import conf
    from library import settings
    {configuring}
    django.setup()
    {WRITERS}
    Book.objects.create(title="Imported")
                """,
            )
            with self.subTest(configuring):
                self.ostraka("gate", "1", "test_late.py")

    def test_settings_that_are_first_used_while_tests_run(self):
        del self.env["DJANGO_SETTINGS_MODULE"]
        naming = "os.environ['DJANGO_SETTINGS_MODULE'] = 'library.settings'"
        writing = "from shelf.models import Book; Book.objects.create(title='Stray')"
        overriding = "t.override_settings().enable()"
        creating = "from django.db import connection; connection.creation.create_test_db(0)"
        for head, start in (
            (naming, "import django; django.setup()"),
            ("import django.test", f"{naming}; django.setup()"),
            ("import django.test as t", f"{naming}; __import__('django').setup(); {overriding}"),
            ("import django.db.backends.sqlite3.base", f"{naming}; django.setup()"),
            (naming, f"import django; django.setup(); {creating}"),
        ):
            self.suite(f"def test_a(self): {start}; {writing}", "test_late.py", head=head)
            with self.subTest(head=head, start=start):
                self.ostraka("run", "test_late.py")

    def test_a_database_in_memory_keeps_what_an_import_made(self):
        del self.env["DJANGO_SETTINGS_MODULE"]
        self.write(
            "test_memory.py",
            """
            import unittest, django, django.conf, django.db
            memory = {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}
            django.conf.settings.configure(DATABASES={"default": memory})
            django.db.connection.cursor().execute("CREATE TABLE made (x)")
            class T(unittest.TestCase):
                def test_it(self): django.db.connection.cursor().execute("SELECT x FROM made")
            """,
        )
        self.ostraka("run", "test_memory.py")

    def test_mirrors_and_other_aliases(self):
        self.configure(
            [
                "DATABASES['default']['TEST'] = {'NAME': 'test.sqlite3'}",
                "DATABASES['replica'] = DATABASES['default'] | {'TEST': {'MIRROR': 'default'}}",
                "DATABASES['undeclared'] = DATABASES['default'] | {'TEST': {}}",
                "DATABASES['unreachable'] = DATABASES['default'] | {'TEST': {'NAME': 'no/db'}}",
            ]
        )
        self.write(
            "test_aliases.py",
            """
            import unittest, django.test
            from shelf.models import Book
            def titles(alias): return sorted(book.title for book in Book.objects.using(alias))
            class Mirror(django.test.TransactionTestCase):
                databases = {"default", "replica"}
                def test_it(self):
                    Book.objects.create(title="New")
                    self.assertEqual(titles("replica"), ["Catalogue", "New"])
            class Plain(unittest.TestCase):
                def test_it(self): self.assertEqual(titles("undeclared"), ["Catalogue"])
            """,
        )
        self.assertEqual(self.run_report("test_aliases.py").outcomes, "pp")

    def test_tests_that_need_no_database_run_without_one(self):
        self.configure(["DATABASES['default']['TEST'] = {'NAME': 'no/such/folder'}"])
        self.write("test_plain.py", WRITERS + "        def test_pure(self): pass\n")
        self.assertEqual(self.run_report("test_plain.py", status=1).outcomes, "pe")

    def test_serialized_rollback_restores_migrated_rows(self):
        self.write(
            "test_rollback.py",
            """
            import django.test
            from shelf.models import Book
            class T(django.test.TransactionTestCase):
                serialized_rollback = True
                def test_a(self): self.assertEqual(Book.objects.get().title, "Catalogue")
                test_b = test_a
            """,
        )
        self.assertEqual(self.run_report("test_rollback.py").outcomes, "pp")

    def test_djangos_own_tags_select(self):
        self.write(
            "test_tags.py",
            """
            from django.test import SimpleTestCase, tag
            @tag("db")
            class T(SimpleTestCase):
                def test_quick(self): pass
                @tag("slow")
                def test_slow(self): pass
            """,
        )
        listed = self.ostraka("list", "--tag=db", "--tag=-slow").stdout
        self.assertEqual(listed, "test_tags.T.test_quick\n")

    def test_a_project_without_databases(self):
        self.configure(["DATABASES = {}"])
        self.assertEqual(self.run_report("-k", "Routes").outcomes, "p")

    def test_the_projects_runner_is_used(self):
        self.configure(["TEST_RUNNER = 'library.runner.Runner'"])
        self.write(
            "library/runner.py",
            """
            from django.test.runner import DiscoverRunner
            class Runner(DiscoverRunner):
                @classmethod
                def add_arguments(cls, parser): parser.add_argument("--diary", default="calls")
                def __init__(self, diary, **options):
                    super().__init__(**options)
                    self.diary = diary
                def __getattribute__(self, name):
                    if name.endswith(("setup_databases", "teardown_databases", "_environment")):
                        with open(self.diary, "a") as log: print(name, file=log)
                    return super().__getattribute__(name)
            """,
        )
        self.command(SYSTEM_PYTHON, "manage.py", "test")
        expected = (self.dir / "calls").read_text()
        self.ostraka("run")
        self.assertEqual((self.dir / "calls").read_text(), expected * 2)

    def test_broken_projects_are_never_green(self):
        self.configure(["DATABASES['default']['TEST'] = {'NAME': 'test.sqlite3'}"])
        for line, cause in (
            ("STATIC_URL = MEDIA_URL = 'x'", "urls.E006"),
            ("MIGRATION_MODULES = {'shelf': 'lost_migrations'}", "lost_migrations"),
            ("1 / 0", "ZeroDivisionError"),
        ):
            self.configure([line])
            done = self.ostraka("run", status=None)
            self.assertIn(done.returncode, (1, 2))
            self.assertIn(cause, done.stderr)

    def test_blame(self):
        self.write("test_rows.py", POLLUTER)
        done = self.ostraka("blame", "test_rows.T.test_b", "test_rows.py", status=1)
        self.assertEqual(done.stdout.split(), ["test_rows.T.test_a", "test_rows.T.test_b"])
        self.assertNotIn("ostraka._", done.stderr)


@needs("psycopg2")
@unittest.skipUnless(os.path.exists(f"{POSTGRES}/initdb"), "PostgreSQL's server is not installed")
class Postgres(Site):
    """A private server, which listens only on a socket in its own folder."""

    @classmethod
    def setUpClass(cls):
        cls.folder = tempfile.mkdtemp(prefix="ostraka-pg-")
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        options = {"cwd": cls.folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if os.getuid() == 0:  # PostgreSQL refuses to run as root.
            options["user"] = "nobody"
            shutil.chown(cls.folder, "nobody")
        initdb = [
            f"{POSTGRES}/initdb",
            "-N",
            "-Atrust",
            "-Utester",
            "-EUTF8",
            "--no-locale",
            "data",
        ]
        subprocess.run(initdb, check=True, env={}, **options)
        postgres = [f"{POSTGRES}/postgres", "-F", "-Ddata", "-h", "", "-k", cls.folder]
        server = subprocess.Popen(postgres, env={}, **options)
        cls.addClassCleanup(server.wait)
        cls.addClassCleanup(server.send_signal, signal.SIGINT)

    def setUp(self):
        super().setUp()
        self.env.update(PGHOST=self.folder, PGUSER="tester")
        self.wait_for(lambda: not self.command(f"{POSTGRES}/pg_isready", status=None).returncode)
        self.sql("DROP DATABASE IF EXISTS library")
        self.sql("CREATE DATABASE library")
        self.sql("ALTER DATABASE library ALLOW_CONNECTIONS false")
        self.addCleanup(self.assert_no_test_database_is_left)

    def sql(self, statement):
        return self.command(f"{POSTGRES}/psql", "-XAtc", statement, "postgres").stdout

    def assert_no_test_database_is_left(self):
        self.assertEqual(self.sql("SELECT datname FROM pg_database WHERE datname ~ '^test'"), "")

    def test_counts_match_manage_py(self):
        self.assert_counts_match_manage_py()

    def test_long_names_imports_mirrors_and_crashes(self):
        self.configure(
            [
                "DATABASES['default']['TEST'] = {'NAME': 'test' + 'x' * 59}",
                "DATABASES['replica'] = DATABASES['default'] | {'TEST': {'MIRROR': 'default'}}",
            ]
        )
        self.write(
            "test_rough.py",
            """
            import os, unittest, django.test
            from shelf.models import Book
            Book.objects.create(title="Imported")
            class Crash(django.test.TestCase):
                def test_it(self): os._exit(1)
            class Plain(unittest.TestCase):
                def test_it(self): self.assertFalse(Book.objects.using("replica").filter(id=99))
            """,
        )
        self.assertEqual("".join(sorted(self.run_report("-j2", status=1).outcomes)), "eppppppp")

    def test_hunt(self):
        self.write("test_rows.py", POLLUTER)
        self.assertIn("test_rows.T.test_a", self.ostraka("hunt", "test_rows.py", status=1).stdout)
