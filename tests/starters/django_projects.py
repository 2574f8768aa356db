"""Django projects in the shapes that people start from, and the wheels that they need.

Run this first where there will be no route out.
"""

import subprocess
import sys

from tests.runtimes.harness import DJANGO_PIN, cached

WHITENOISE_PIN, GUNICORN_PIN = "whitenoise==6.12.0", "gunicorn==27.0.1"
# All are pure Python, so they install on every runtime.
PINS = [DJANGO_PIN, WHITENOISE_PIN, GUNICORN_PIN, "asgiref==3.14.0", "sqlparse==0.6.1"]

_NAMES_SETTINGS = 'os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")'
_ENTRY = f"""\
import os

from django.core.{{kind}} import get_{{kind}}_application

{_NAMES_SETTINGS}
application = get_{{kind}}_application()
"""
_MANAGE = f"""\
import os
import sys

if __name__ == "__main__":
    {_NAMES_SETTINGS}
    from django.core.management import execute_from_command_line

    execute_from_command_line(sys.argv)
"""
_SETTINGS = """\
from pathlib import Path

BASE_DIR = Path(__file__).resolve().parent.parent
SECRET_KEY = "only-for-tests"
DEBUG = True
ALLOWED_HOSTS = []
INSTALLED_APPS = [
    f"django.contrib.{name}"
    for name in ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
ROOT_URLCONF = "shop.urls"
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
WSGI_APPLICATION = "shop.wsgi.application"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": BASE_DIR / "db.sqlite3"}}
STATIC_URL = "static/"
"""
_URLS = """\
from django.contrib import admin
from django.urls import path

urlpatterns = [path("admin/", admin.site.urls)]
"""

# As `django-admin startproject shop .` leaves it: DEBUG on, the admin, and no STATIC_ROOT.
STARTPROJECT = {
    "manage.py": _MANAGE,
    "requirements.txt": f"{DJANGO_PIN}\n",
    "shop/__init__.py": "",
    "shop/settings.py": _SETTINGS,
    "shop/urls.py": _URLS,
    "shop/wsgi.py": _ENTRY.format(kind="wsgi"),
    "shop/asgi.py": _ENTRY.format(kind="asgi"),
}

_FOR_PRODUCTION = """
DEBUG = False
ALLOWED_HOSTS = ["*"]
INSTALLED_APPS = ["whitenoise.runserver_nostatic", "django.contrib.staticfiles", "pages"]
MIDDLEWARE = [MIDDLEWARE[0], "whitenoise.middleware.WhiteNoiseMiddleware"]
STATIC_ROOT = BASE_DIR / "staticfiles"
STORAGES = {"staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"}}
WHITENOISE_KEEP_ONLY_HASHED_FILES = True
"""
_PAGE_URLS = """\
from django.shortcuts import render
from django.urls import path

urlpatterns = [path("", lambda request: render(request, "home.html"))]
"""
STYLE = "pages/static/site.css"

# In the shape of Heroku's starter. Its page is a 500 until collectstatic has run.
WITH_WHITENOISE = STARTPROJECT | {
    ".gitignore": "/staticfiles/\n",
    "Procfile": "web: gunicorn --config gunicorn.conf.py shop.wsgi\n",
    "gunicorn.conf.py": "import os\n\nbind = [f\"[::]:{os.environ.get('PORT', 5006)}\"]\n",
    "requirements.txt": f"{DJANGO_PIN}\n{GUNICORN_PIN}\n{WHITENOISE_PIN}\n",
    "shop/settings.py": _SETTINGS + _FOR_PRODUCTION,
    "shop/urls.py": _PAGE_URLS,
    "pages/__init__.py": "",
    "pages/templates/home.html": (
        '{% load static %}<link rel="stylesheet" href="{% static \'site.css\' %}">Welcome\n'
    ),
    STYLE: "body { color: teal }\n",
}


def wheels():
    """The folder that holds them, for `PackageIndex.add_files`."""

    def download(folder):
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary=:all:"]
        subprocess.run([*pip, "--no-deps", *PINS], cwd=folder, check=True)

    return cached("wheels", repr(PINS).encode(), download)


if __name__ == "__main__":
    wheels()
