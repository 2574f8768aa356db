"""Which routes can be written, which the chart allows, and who wins a path."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reconciler.api.function.routes import is_under
from reconciler.api.function.spec import InvalidSpec, parse_function
from reconciler.cluster.routes.grants import granted_routes
from reconciler.cluster.routes.render import route_object
from reconciler.cluster.settings import RouteSettings
from reconciler.engine import Key, Problem
from reconciler.engine.route_claims import NOT_YET, RouteClaim, conflict_of
from tests.kube import ApiError
from tests.local.harness import function, inline, saying

CHART = RouteSettings(
    domain="fn.example.com",
    hosts={
        "api.example.com": ["shop"],
        "*.example.com": ["web"],
        "*.shop.fn.example.com": ["web"],
        "status.fn.example.com": ["ops"],
    },
    profiles={"sso": {"auth": "on"}},
)
GATEWAY = {"name": "edge", "namespace": "gateways"}


def manifest(*routes, name="orders"):
    return function(name, inline(saying("hi")), routes=list(routes))


def routed(*routes, name="orders", namespace="shop"):
    body = manifest(*routes, name=name)
    return parse_function(body | {"metadata": {"name": name, "namespace": namespace}})


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *[
            ("host", host)
            for host in (
                *("API.example.com", "api.example.com.", "api.example.com:443", "*.example.com"),
                *("https://api.example.com", "api..example.com", "bücher.example", "10.0.0.1"),
                *("api.example.com\n", "api", "", f"{'a' * 64}.example.com"),
            )
        ],
        *[
            ("path", path)
            for path in (
                *("api", "//api", "/api//v1", "/a/../api", "/api/.", "/%61pi", "/api/*", "/api?x"),
                *("/api;x", "/api`) || Host(`x", "/api\n", ""),
            )
        ],
    ],
)
def test_a_second_spelling_is_refused_here_and_by_the_api_server(kube, field, value):
    named = rf"spec\.routes\[0\]\.{field}"
    with pytest.raises(InvalidSpec, match=named):
        routed({field: value})
    with pytest.raises(ApiError, match=named):
        kube.create(manifest({field: value}), "default", dryRun="All")


@pytest.mark.parametrize(
    ("namespace", "host", "is_granted"),
    [
        ("shop", "any.shop.fn.example.com", True),
        ("shop", "api.example.com", True),
        ("shop", "www.example.com", False),
        ("shop", "x.api.example.com", False),
        ("shop", "shop.fn.example.com", False),
        ("shop", "orders.myshop.fn.example.com", False),
        ("shop", "orders.shop.billing.fn.example.com", False),
        ("shop", "orders.shop.fn.example.com.evil.test", False),
        ("web", "www.example.com", True),
        ("web", "api.example.com", False),
        ("web", "a.b.example.com", False),
        ("web", "orders.shop.fn.example.com", False),
        ("ops", "status.fn.example.com", True),
    ],
)
def test_the_most_specific_entry_grants_a_host(namespace, host, is_granted):
    assert CHART.grants(host, namespace) is is_granted


def test_hyphens_cannot_make_two_functions_share_a_host():
    (one,) = granted_routes(routed({}, name="a-b", namespace="c"), CHART)
    (other,) = granted_routes(routed({}, name="a", namespace="b-c"), CHART)

    assert (one.host, other.host) == ("a-b.c.fn.example.com", "a.b-c.fn.example.com")


@pytest.mark.parametrize(
    ("routes", "changes", "says"),
    [
        ([{}], {"domain": ""}, r"routes\[0\]: .* no routes\.domain"),
        ([{}, {"host": "www.example.com"}], {}, r"routes\[1\]\.host: .* routes\.hosts"),
        ([{}, {"host": "orders.shop.fn.example.com"}], {}, "listed twice"),
        ([{"profile": "ssoo"}], {}, r"routes\[0\]\.profile: .* only: sso"),
        ([{"profile": "sso"}], {"gateway": GATEWAY}, r"no effect .* routes\.filters"),
        ([{"profile": "sso"}], {"profiles": {}, "filters": {"sso": []}}, "no effect"),
        ([{}], {"gateway": GATEWAY, "profiles": {"default": {"a": "b"}}}, "no effect"),
    ],
)
def test_a_refusal_names_the_route_and_the_value_to_set(routes, changes, says):
    with pytest.raises(Problem, match=says):
        granted_routes(routed(*routes), RouteSettings(**CHART.model_dump() | changes))


def test_a_route_that_names_no_profile_gets_the_default_one():
    chart = CHART.model_copy(update={"profiles": {"default": {"auth": "on"}, "public": {}}})
    orders = routed({}, {"path": "/open", "profile": "public"})

    objects = [route_object(orders, each, chart, None) for each in granted_routes(orders, chart)]

    assert [each["metadata"]["annotations"].get("auth") for each in objects] == ["on", None]


@pytest.mark.parametrize(
    ("namespace", "held", "asked", "collides"),
    [
        ("shop", "/api", "/api", True),
        ("shop", "/api", "/API", True),
        ("shop", "", "/api", False),
        ("other", "", "/api", True),
        ("other", "/api/v1", "/Api", True),
        ("other", "/api", "/apix", False),
    ],
)
def test_paths_nest_within_a_namespace_only(namespace, held, asked, collides):
    holder = RouteClaim("2026", Key(namespace, "first"), "h", held)
    asker = RouteClaim(NOT_YET, Key("shop", "a"), "h", asked)

    assert bool(conflict_of(0, asker, [holder])) is collides
    assert conflict_of(0, holder, [asker]) is None


PREFIXES = st.lists(st.sampled_from(["/a", "/A", "/ab", "/b"]), max_size=3).map("".join)


@given(st.lists(st.tuples(st.sampled_from("xyz"), PREFIXES), max_size=8), PREFIXES)
def test_no_later_claim_takes_a_request_from_another_namespace(asks, path):
    holders, answered_by = [], None
    for turn, (namespace, prefix) in enumerate(asks):
        claim = RouteClaim(str(turn), Key(namespace, f"f{turn}"), "h", prefix)
        if not conflict_of(0, claim, holders):
            holders.append(claim)
        if matching := [each for each in holders if is_under(path.lower(), each.prefix.lower())]:
            winner = max(matching, key=lambda each: len(each.prefix)).owner.namespace
            assert answered_by in (None, winner)
            answered_by = winner
