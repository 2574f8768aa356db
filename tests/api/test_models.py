"""What the models accept, what it means, and how they say no."""

import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reconciler.api import runtimes
from reconciler.api.environment import parse_environment
from reconciler.api.function.spec import InvalidSpec, parse_function
from reconciler.api.kubernetes.resources import PROFILES, parse_quantity
from tests.api import cases

INVALID = cases.REFUSED | cases.UNUSABLE


def message(spec, **metadata):
    with pytest.raises(InvalidSpec) as caught:
        parse_function(cases.function(spec, **metadata))
    return str(caught.value)


@pytest.mark.parametrize("case", cases.ACCEPTED)
def test_an_accepted_function_survives_a_round_trip(case):
    function = parse_function(cases.function(cases.ACCEPTED[case]))
    assert parse_function(function.to_json()) == function


@pytest.mark.parametrize("case", INVALID)
def test_a_refusal_names_the_field(case):
    spec, named = INVALID[case]
    assert named in message(spec)


def test_defaults():
    function = parse_function(cases.function())
    spec, git = function.spec, function.spec.source.git_repository
    assert function.metadata.namespace == "default"
    assert (spec.replicas, spec.suspend, spec.handler) == (1, False, "handler.main")
    assert (git.base_dir, git.reference, git.interval_seconds) == ("/", "HEAD", 60)
    assert git.roll_on is None


@pytest.mark.parametrize(
    "field", ["env", "podSecurityContext", "containerSecurityContext", "resourceConfiguration"]
)
def test_core_types_reach_the_pod_as_written(field):
    written = parse_function(cases.function(cases.ALL_OF_KYMA)).spec.to_json()[field]
    assert written == cases.ALL_OF_KYMA[field]


def test_status_and_other_metadata_are_ignored():
    stored = cases.function(uid="u", generation=3, managedFields=[{}]) | {"status": {"any": 1}}
    metadata = parse_function(stored).metadata
    assert (metadata.uid, metadata.generation) == ("u", 3)


def test_the_handler_splits_at_its_last_dot():
    spec = parse_function(cases.function({"handler": "shop.orders.create"})).spec
    assert (spec.handler_module, spec.handler_function) == ("shop.orders", "create")


def inline_contents(**fields):
    inline = parse_function(cases.function(cases.inline("code", **fields))).spec.source.inline
    return inline.contents("api/handler.py", "requirements.txt")


def test_inline_source_becomes_files():
    assert inline_contents(dependencies="a", files={"api/b": "ü"}, binaryFiles={"c": "AP8="}) == {
        "api/handler.py": b"code",
        "requirements.txt": b"a",
        "api/b": "ü".encode(),
        "c": b"\x00\xff",
    }


def test_blank_dependencies_leave_their_file_name_free():
    contents = inline_contents(dependencies=" ", files={"requirements.txt": "a"})
    assert contents["requirements.txt"] == b"a"


@pytest.mark.parametrize("path", ["api/handler.py", "api", "requirements.txt/x"])
def test_a_further_file_cannot_replace_the_source_or_the_dependencies(path):
    with pytest.raises(InvalidSpec, match="is where source or dependencies is written"):
        inline_contents(dependencies="a", files={path: ""})


@pytest.mark.parametrize("fields", [{"source": "\ud800"}, {"files": {"a": "\ud800"}}])
def test_inline_text_that_cannot_be_encoded_is_refused(fields):
    assert "must be valid Unicode text" in message(cases.inline(**fields))


@pytest.mark.parametrize(("text", "seconds"), [("1s", 1), ("1500ms", 1.5), ("1h0.5m", 3630)])
def test_interval_seconds(text, seconds):
    spec = parse_function(cases.function(cases.git(interval=text))).spec
    assert spec.source.git_repository.interval_seconds == seconds


@pytest.mark.parametrize("name", ["../x", "a.b", "Orders", "x" * 64, "x\n", ""])
def test_a_name_must_suit_a_service(name):
    assert message({}, name=name).startswith("metadata.name: must be")


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        (
            cases.git(auth={"type": "key", "secretname": "s"}),
            "spec.source.gitRepository.auth.secretname: unknown field; did you mean 'secretName'?",
        ),
        (
            {"baseDir": "orders"},
            "spec.baseDir: unknown field; did you mean spec.source.gitRepository.baseDir?",
        ),
        (
            cases.env(valeu="x"),
            "spec.env[0].valeu: unknown field; did you mean 'value'?",
        ),
        (
            {"source": {"image": "a", "zzz": 1}},
            "spec.source.zzz: unknown field; the fields here are gitRepository, inline, image",
        ),
        (
            cases.git(rollOn="sourcechange"),
            (
                "spec.source.gitRepository.rollOn: must be 'commit' or 'sourceChange'; "
                "did you mean 'sourceChange'?"
            ),
        ),
        (
            {"env": {"A": "b"}, "replicas": -1},
            (
                "spec.env: must be a list, with '- ' before each item. "
                "spec.replicas: must be at least 0"
            ),
        ),
    ],
)
def test_messages_give_the_remedy(spec, expected):
    assert message(spec) == expected


def test_a_message_stays_short_however_much_is_wrong():
    assert message({"env": [{"name": "1"}] * 500}).endswith("And 490 more")


@pytest.mark.parametrize(
    "spec",
    [
        cases.git(url=["https://bot:CANARY@example.com/r.git"]),
        cases.git(url="https://bot:CANARY@example.com/r.git", typo=1),
        cases.git(auth={"type": "CANARY", "password": "CANARY"}),
        {"source": {"gitRepository": "https://bot:CANARY@example.com/r.git"}},
        {"source": {"gitRepository": {"url:https://bot:CANARY@example.com": "x"}}},
        {"env": ["TOKEN=CANARY"]},
        cases.env(name="TOKEN=CANARY"),
        cases.env(value="CANARY", valueFrom={"fieldRef": {"fieldPath": "x"}}),
        {"labels": {"token": "CANARY!"}},
    ],
)
def test_no_value_is_echoed(spec):
    with pytest.raises(InvalidSpec) as caught:
        parse_function(cases.function(spec))
    assert "CANARY" not in str(caught.value)
    assert caught.value.__suppress_context__


def test_no_secret_is_in_a_functions_repr():
    spec = cases.git(url="https://bot:CANARY@example.com/r.git") | cases.env(value="CANARY")
    assert "CANARY" not in repr(parse_function(cases.function(spec)))


@given(st.data())
def test_any_damage_to_a_spec_is_accepted_or_explained(data):
    junk = st.sampled_from([None, True, -1, 0.5, "", "\n", "\ud800", [], [None], {}, {"": []}])

    def damage(value):
        if not isinstance(value, dict | list) or not value or data.draw(st.integers(0, 4)) == 4:
            return data.draw(junk)
        copy = value.copy()
        key = data.draw(st.sampled_from(list(copy) if isinstance(copy, dict) else range(len(copy))))
        copy[key] = damage(copy[key])
        return copy

    body = cases.function(cases.ALL_OF_KYMA | cases.schedule(data=1))
    try:
        outcome = parse_function(body | {"spec": damage(body["spec"])}).kind
    except InvalidSpec as error:
        outcome = str(error)
    assert re.match("Function$|spec", outcome)


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        (2, "2"),
        ("250m", "0.25"),
        (".5", "0.5"),
        ("1500n", "0.0000015"),
        ("1k", "1000"),
        ("1M", "1e6"),
        ("1.5Gi", "1610612736"),
        ("1E", "1e18"),
        ("1E3", "1000"),
    ],
)
def test_quantities(text, amount):
    assert parse_quantity(text) == Decimal(amount)


@pytest.mark.parametrize("text", ["", "1K", "1 Gi", "1gi", "NaN", "1e99999999", "1\n"])
def test_other_text_is_no_quantity(text):
    with pytest.raises(ValueError, match="must be a quantity"):
        parse_quantity(text)


@pytest.mark.parametrize("profile", PROFILES)
def test_a_profile_is_valid_as_custom_resources(profile):
    spec = parse_function(cases.function(cases.sized(resources=PROFILES[profile]))).spec
    assert spec.resource_configuration.function.resources.to_json() == PROFILES[profile]


def test_an_unknown_runtime_gets_the_nearest_name():
    assert runtimes.describe_unknown("python3.12").endswith("did you mean 'python312'?")
    assert runtimes.describe_unknown("rusty", ["rust"]).endswith("did you mean 'rust'?")
    assert "create the Environment" in runtimes.describe_unknown("go")


def test_extensions_get_their_dot():
    environment = parse_environment(cases.ACCEPTED_ENVIRONMENTS["compiled"])
    assert environment.spec.extensions == [".go", ".mod"]


@pytest.mark.parametrize("case", cases.REFUSED_ENVIRONMENTS)
def test_a_refused_environment_names_the_field(case):
    body, named = cases.REFUSED_ENVIRONMENTS[case]
    with pytest.raises(InvalidSpec, match=re.escape(named)):
        parse_environment(body)
