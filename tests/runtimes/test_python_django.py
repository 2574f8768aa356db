"""What a Django project gets from the server: static files, links below a prefix, and a log."""

import re

import pytest

from tests.runtimes.harness import DJANGO_PIN, python_libraries
from tests.starters.django_projects import STARTPROJECT
from tests.waiting import eventually

ADMINS_STYLE = "/static/admin/css/base.css"
PRODUCTION = "DEBUG = False\nALLOWED_HOSTS = ['127.0.0.1']\n"
URLS = """
from django.http import HttpResponse
from django.urls import re_path
urlpatterns += [
    path("fail", lambda request: {}["private"]),
    path("static/guarded/<name>", lambda request, name: HttpResponse(status=403)),
    re_path("^(?!admin)", lambda request: HttpResponse("any page")),
]
"""
WRAPPING = """
import whitenoise
application = whitenoise.WhiteNoise(application, "own", "static", max_age=7)
"""
FAILING_LINE = (STARTPROJECT["shop/urls.py"] + URLS).partition("private")[0].count("\n") + 1


@pytest.fixture
def django(start):
    def django(settings="", files=None, kind="wsgi", urls=URLS, **variables):
        project = STARTPROJECT | (files or {})
        project["shop/settings.py"] += settings
        project["shop/urls.py"] += urls
        variables["PYTHONPATH"] = str(python_libraries(DJANGO_PIN))
        return start("python", project, FUNC_APPLICATION=f"shop.{kind}:application", **variables)

    return django


def first_style(page):
    return re.search(r'href="([^"]*base\.css)"', page.text)[1]


@pytest.mark.parametrize(("kind", "settings"), [("wsgi", ""), ("asgi", PRODUCTION)])
def test_the_admin_has_its_styles_with_and_without_a_prefix(django, kind, settings):
    server = django(settings, kind=kind, FUNC_BEHIND_GATEWAY="1")
    below = {"X-Forwarded-Prefix": "/shop"}

    assert first_style(server.call("/admin/login/", headers=below)) == f"/shop{ADMINS_STYLE}"
    assert first_style(server.call("/admin/login/")) == ADMINS_STYLE
    style = server.call(ADMINS_STYLE, headers=below)
    assert (style.status, style.headers.get_content_type()) == (200, "text/css")
    unchanged = server.call(ADMINS_STYLE, headers={"If-None-Match": style.headers["ETag"]})
    assert unchanged.status == 304


def test_collected_files_are_served_but_hide_no_url_of_the_project(django):
    large = "0123456789" * 100_000
    files = {
        "collected/größe 1.txt": large,
        "collected/admin/css/base.css": "minified",
        "collected/guarded/prices.csv": "private",
        "collected/.env": "private",
    }
    settings = PRODUCTION + "STATIC_ROOT = BASE_DIR / 'collected'\nSTATIC_URL = '/static/'"
    server = django(settings, files)
    path = "/static/gr%C3%B6%C3%9Fe%201.txt"

    assert server.call(path).text == large
    assert server.call(path, headers={"Range": "bytes=2-4"}).text == "234"
    assert server.call(path, "HEAD").headers["Content-Length"] == str(len(large))
    assert server.call(ADMINS_STYLE).text == "minified"
    assert server.call("/static/guarded/prices.csv").status == 403
    for other in ("/static/missing.css", "/static/.env", "/static/../shop/settings.py"):
        assert server.call(other).text == "any page"


def test_djangos_own_view_for_files_keeps_only_those_that_it_has(django):
    urls = "from django.conf.urls.static import static\n"
    urls += "urlpatterns += static('/static/', document_root='own')"
    server = django(files={"own/admin/css/base.css": "own"}, urls=urls)

    assert server.call(ADMINS_STYLE).text == "own"
    assert server.call("/static/admin/css/login.css").status == 200


@pytest.mark.parametrize(
    ("settings", "files"),
    [
        ("MIDDLEWARE += ['whitenoise.middleware.WhiteNoiseMiddleware']", {}),
        ("", {"shop/wsgi.py": STARTPROJECT["shop/wsgi.py"] + WRAPPING}),
    ],
)
def test_a_project_with_whitenoise_keeps_its_own_settings(django, settings, files):
    settings += "\nSTATIC_ROOT = 'own'\nWHITENOISE_MAX_AGE = 7"
    server = django(settings, files | {"own/site.css": ""})

    assert server.call("/static/site.css").headers["Cache-Control"] == "max-age=7, public"


@pytest.mark.parametrize(
    ("settings", "variables", "path", "says"),
    [
        ("STATIC_ROOT = BASE_DIR", {}, "/static/shop/settings.py", "STATIC_ROOT is not served"),
        ("STATICFILES_FINDERS = ['no.Finder']", {}, ADMINS_STYLE, "Static files are not served"),
        ("STATIC_URL = 'https://cdn.example/static/'", {}, ADMINS_STYLE, ""),
        ("", {"FUNC_FIRST_DEFAULTS": "1"}, ADMINS_STYLE, ""),  # a revision that 0.2 stored
    ],
)
def test_what_is_not_served_is_left_to_the_project(django, settings, variables, path, says):
    server = django(settings, **variables)

    assert server.call(path).text == "any page"
    server.says(says)


OWN_LOG = """
LOGGING = {"version": 1, "handlers": {"out": {"class": "logging.StreamHandler"}}}
LOGGING["root"] = {"handlers": ["out"]}
"""


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("wsgi", ""),
        ("asgi", ""),
        ("wsgi", OWN_LOG),  # which disables Django's loggers, as dictConfig does by default
        ("wsgi", OWN_LOG + "LOGGING['disable_existing_loggers'] = False"),
    ],
)
def test_with_debug_off_errors_reach_the_log_once(django, kind, settings):
    server = django(PRODUCTION + settings, kind=kind)

    failed = server.call("/fail")

    assert (failed.status, "private" in failed.text) == (500, False)
    assert server.output.count("KeyError: 'private'") == 1
    blamed = eventually(lambda: server.call("/metrics?report=calls").json["lastError"])
    assert blamed == {"type": "KeyError", "file": "shop/urls.py", "line": FAILING_LINE}
    assert server.call("/", headers={"Host": "shop.example"}).status == 400
    assert "add 'shop.example' to ALLOWED_HOSTS" in server.output


def test_probes_need_no_allowed_host_and_no_https(django):
    server = django(PRODUCTION + "SECURE_SSL_REDIRECT = True")

    for probe in ("/healthz", "/metrics?report=calls"):
        assert server.call(probe, headers={"Host": "10.1.2.3:8080"}).status == 200
    assert server.call("/").status == 301
    assert server.call("/", headers={"X-Forwarded-Proto": "https"}).text == "any page"
