"""`python manage.py test` and `DJANGO_SETTINGS_MODULE=library.settings ostraka run` agree."""

import os

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "library.settings")
    execute_from_command_line()
