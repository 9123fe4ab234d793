"""SQLite, or PostgreSQL when libpq's PGHOST is set."""

import os
from pathlib import Path

SECRET_KEY = "an example, and no secret"
INSTALLED_APPS = ["shelf"]
ROOT_URLCONF = "shelf.urls"
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
USE_TZ = True

if "PGHOST" in os.environ:
    DATABASES = {"default": {"ENGINE": "django.db.backends.postgresql", "NAME": "library"}}
else:
    DATABASE_FILE = str(Path(__file__).parents[1] / "library.sqlite3")
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATABASE_FILE}}
