"""Manifests as people save them give the same result as clean ones."""

import io
import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from reconciler.api.manifests.documents import read_documents
from reconciler.api.manifests.reader import parse_manifests, read_manifests, secret_data
from tests.api import cases

FUNCTION = """\
apiVersion: serverless.kyma-project.io/v1alpha2
kind: Function
metadata:
  name: orders
  namespace: shop
spec:
  runtime: python312
  replicas: 2
  source:
    inline:
      source: |
        def main(event, context):
            return '''Grüße 👋
        ---
        '''
"""
BODY = yaml.safe_load(FUNCTION)
JSON = json.dumps(BODY)
SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: token}\n"
SERVICE = "apiVersion: v1\nkind: Service\nmetadata: {name: orders}\nspec: {ports: [{port: 80}]}\n"


def parse(text):
    return parse_manifests(text if isinstance(text, bytes) else text.encode(), "f.yaml")


def bodies(entries):
    return [entry.body for entry in entries]


def problem(text):
    (found,) = parse(text).problems
    return str(found)


def with_scalar(spec, typed, *, as_json=False):
    body = cases.function(spec)
    return (json.dumps(body) if as_json else yaml.dump(body)).replace(
        '"HERE"' if as_json else "HERE", typed
    )


SAVED = {
    "clean": FUNCTION,
    "CRLF": FUNCTION.replace("\n", "\r\n"),
    "CR": FUNCTION.replace("\n", "\r"),
    "byte-order mark": FUNCTION.encode("utf-8-sig"),
    "PowerShell": FUNCTION.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no mark": FUNCTION.encode("utf-16-be"),
    "UTF-32": FUNCTION.encode("utf-32"),
    "empty documents": f"---\n# nothing\n---\n--- # here\n{FUNCTION}...\n---\nnull\n---",
    "directive": f"%YAML 1.1\n---\n{FUNCTION}",
    "other kinds": f"{SERVICE}---\n{FUNCTION}---\napiVersion: fission.io/v1\nkind: Function\n",
    "given twice": f"{FUNCTION}---\n{FUNCTION}",
    "flow style": yaml.dump(BODY, default_flow_style=True),
    "JSON": JSON,
    "JSON with tabs": json.dumps(BODY, indent="\t"),
    "JSON in UTF-16": JSON.encode("utf-16"),
    "JSON among YAML": f"{SERVICE}---\n{JSON}",
    "JSON lines": f"{json.dumps(yaml.safe_load(SERVICE))}\n{JSON}\n",
    "JSON array": f"[{JSON}]",
    "List": yaml.dump({"apiVersion": "v1", "kind": "List", "items": [BODY]}),
    "empty List": f"apiVersion: v1\nkind: List\nitems:\n---\n{FUNCTION}",
    "list from the API": json.dumps(
        {
            "apiVersion": BODY["apiVersion"],
            "kind": "FunctionList",
            "items": [{"metadata": BODY["metadata"], "spec": BODY["spec"]}],
        }
    ),
    "empty fields": FUNCTION.replace(
        "spec:", "  creationTimestamp: null\nstatus: {}\nspec:\n  env:"
    ),
    "merge key": FUNCTION.replace(
        "  runtime: python312", "  <<: {runtime: python312, replicas: 9}"
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_function(form):
    manifests = parse(SAVED[form])
    assert manifests.problems == manifests.warnings == []
    assert bodies(manifests.functions) == [BODY]


@pytest.mark.parametrize("joint", ["\ufeff---\n", "---\n\ufeff", "---\n\ufeff# Orders\n"])
def test_a_mark_between_joined_files_is_never_misread(joint):
    manifests = parse(f"\ufeff{SERVICE}{joint}{FUNCTION}")
    messages = " ".join(each.message for each in manifests.problems)
    assert bodies(manifests.functions) == [BODY] or "byte order mark" in messages


@pytest.mark.parametrize(
    ("fields", "is_from_cluster"),
    [
        ("  uid: 4f1c", True),
        ("  resourceVersion: '7'", True),
        ("  generation: 1", True),
        ("  creationTimestamp: 2026-01-02T03:04:05Z", True),
        ("  managedFields: [{manager: kubectl}]", True),
        ("  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{}'}", True),
        ("status: {replicas: 1}", True),
        ("  creationTimestamp: null\nstatus: {}", False),
        ("  annotations: {team: shop}", False),
    ],
)
def test_what_came_out_of_a_cluster_is_known_by_any_of_its_marks(fields, is_from_cluster):
    (entry,) = parse(FUNCTION.replace("spec:", f"{fields}\nspec:")).functions
    assert entry.is_from_cluster == is_from_cluster


def test_objects_are_sorted_by_kind():
    config_map = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata: {debug: yes}\n"
    environment = yaml.dump(cases.environment())
    manifests = parse("---\n".join([SERVICE, config_map, SECRET, environment, FUNCTION]))

    assert [(e.name, e.namespace, e.file) for e in manifests.functions + manifests.secrets] == [
        ("orders", "shop", "f.yaml"),
        ("token", None, "f.yaml"),
    ]
    assert manifests.config_maps[0].body["data"] == {"debug": "yes"}
    assert bodies(manifests.environments) == [cases.environment()]
    assert bodies(manifests.others) == [yaml.safe_load(SERVICE)]


@pytest.mark.parametrize(
    "typed",
    ["1.10", "1.0", "0123456", "1234e56", "1" * 40, "0x1F", "1_0", "1:30", "no", "2026-01-02"],
)
def test_a_reference_is_kept_as_typed(typed):
    (entry,) = parse(with_scalar(cases.git(reference="HERE"), typed)).functions
    assert entry.body["spec"]["source"]["gitRepository"]["reference"] == typed


@pytest.mark.parametrize("as_json", [False, True])
def test_a_value_that_kubectl_would_refuse_gets_a_warning(as_json):
    manifests = parse(with_scalar(cases.git(reference="HERE"), "1.10", as_json=as_json))
    assert manifests.functions[0].body["spec"]["source"]["gitRepository"]["reference"] == "1.10"
    (warning,) = manifests.warnings
    assert str(warning).startswith("f.yaml: Function orders: spec.source.gitRepository.reference:")
    assert "put it in quotes" in warning.message


@given(st.from_regex(r"[0-9a-fxEo_.+][-0-9a-fxEo_.+]{0,12}", fullmatch=True))
def test_no_spelling_of_a_number_changes_a_text_field(typed):
    (entry,) = parse(with_scalar(cases.env(value="HERE"), typed)).functions
    assert entry.body["spec"]["env"][0]["value"] == typed


@pytest.mark.parametrize(("typed", "read"), [("0.50", "0.50"), ("2", 2), ("500m", "500m")])
def test_a_quantity_may_be_a_bare_number(typed, read):
    spec = cases.sized(resources={"limits": {"cpu": "HERE", "memory": "1Gi"}})
    (entry,) = parse(with_scalar(spec, typed)).functions
    assert (
        entry.body["spec"]["resourceConfiguration"]["function"]["resources"]["limits"]["cpu"]
        == read
    )


def test_a_schedules_data_keeps_its_nulls():
    (entry,) = parse(with_scalar(cases.schedule(data="HERE"), "{a: null, on: 1}")).functions
    assert entry.body["spec"]["schedules"][0]["data"] == {"a": None, "on": 1}


@pytest.mark.parametrize("version", ["v2alpha1", "v2alpha2"])
@pytest.mark.parametrize(
    ("short", "long"),
    [
        (
            {"source": {"inline": "code"}, "resourceConfiguration": {"profile": "M"}},
            cases.inline("code") | cases.sized(profile="M"),
        ),
        (
            {"source": {"inline": "code", "dependencies": "requests"}},
            cases.inline("code", dependencies="requests"),
        ),
        ({"resourceConfiguration": {"resources": {}}}, cases.sized(resources={})),
        (cases.ALL_OF_KYMA, cases.ALL_OF_KYMA),
    ],
)
def test_the_short_form_is_converted(version, short, long):
    written = cases.function(short) | {"apiVersion": f"{cases.KYMA}/{version}"}
    assert bodies(parse(json.dumps(written)).functions) == [cases.function(long)]


@pytest.mark.parametrize(
    "values",
    [
        "stringData: {pin: '0123'}",
        "stringData: {pin: 0123}",
        "data: {pin: MDEyMw==}",
        'data: {pin: "MDEy\\nMw==\\n"}',
        "type: Opaque\ndata: {pin: b2xk}\nstringData: {pin: '0123'}",
    ],
)
def test_string_data_and_data_give_the_same_secret(values):
    (entry,) = parse(SECRET + values).secrets
    assert entry.body == yaml.safe_load(SECRET) | {"type": "Opaque", "data": {"pin": "MDEyMw=="}}
    assert secret_data(entry.body) == {"pin": b"0123"}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("replicas", "replcas", "orders: spec.replcas: unknown field; did you mean 'replicas'?"),
        ("namespace", "namspace", "metadata.namspace: unknown field; did you mean 'namespace'?"),
        ("spec:", "spce:", "spce: unknown field; did you mean 'spec'?"),
        ("apiVersion", "apiversion", "apiversion: unknown field; did you mean 'apiVersion'?"),
        ("kind: Function", "kind: Funtion", "did you mean 'Function'?"),
        ("kind: Function\n", "", "the document at line 1: kind: is required"),
        ("  name: orders\n", "", "the document at line 1: metadata.name: is required"),
        ("v1alpha2", "v1alpha1", "apiVersion: must be 'serverless.kyma-project.io/v1alpha2'"),
        ("kyma-project", "kyma", "apiVersion: must be 'serverless.kyma-project.io/v1alpha2'"),
        ("  replicas: 2", "  runtime: go", "line 8: runtime is given twice; keep one"),
        ("spec:", "kind: Secret\nspec:", "line 6: kind is given twice; is a '---' line missing?"),
        ("  name:", "\tname:", "use plain spaces"),
        ("apiVersion: ", "apiVersion:\u00a0", "use plain spaces"),
        ("apiVersion", "```yaml\napiVersion", "remove the Markdown"),
        ("apiVersion", "// exported\n{\napiVersion", "remove the // comment"),
        ("python312", "{{ .Values.runtime }}", "line 7: a key must be text"),
        ("python312", "!!python/object/apply:os.getcwd []", "line 7: unsupported YAML tag"),
        ("python312", "&a [*a]", "line 7: unknown YAML alias"),
        ("python312", "\x00", "control characters"),
    ],
)  # fmt: skip
def test_a_mistake_is_named_with_its_file_and_remedy(old, new, expected):
    message = problem(FUNCTION.replace(old, new))
    assert message.startswith("f.yaml: ")
    assert expected in message


def test_another_encoding_is_refused_rather_than_guessed():
    message = problem(FUNCTION.encode("cp1252", errors="ignore"))
    assert message == "f.yaml: line 13: not valid Unicode text; save the file as UTF-8"


def test_broken_json_is_reported_as_json():
    assert "line 3, column 1: invalid JSON" in problem('{\n"kind": "Function"\n"spec": {}}')


@pytest.mark.parametrize("key", ["../x", "..", "a/b", "..data"])
def test_a_secrets_key_cannot_leave_its_folder(key):
    assert "stringData: the key" in problem(f"{SECRET}stringData: {{'{key}': x}}")


@pytest.mark.parametrize(
    "values",
    [
        "data: {password: CANARY!}",
        "stringData: {password: [CANARY]}",
        "stringData: {password:CANARY: x}",
        "stringData: CANARY",
        "stringData:\n  password: *CANARY",
        "stringData:\n  password: !CANARY",
        "stringData:\n  password: CANARY: CANARY",
        'stringData:\n  password: "CANARY',
    ],
)
def test_a_problem_never_quotes_a_secret(values):
    assert "CANARY" not in problem(SECRET + values)


def test_a_value_whose_key_lacks_its_space_is_not_dropped_silently():
    assert "stringData" in problem(SECRET + "stringData: {password:hunter2}")
    assert "did you mean 'reference'" in problem(
        with_scalar({"source": {"gitRepository": "HERE"}}, "{url: x, reference:main}")
    )


def test_a_bad_document_hides_no_other():
    invalid = FUNCTION.replace("orders", "broken").replace("replicas: 2", "replicas: -2")
    manifests = parse("---\n".join(["a: [\n", invalid, "just text\n", FUNCTION]))

    assert bodies(manifests.functions) == [BODY]
    assert [(p.kind, p.namespace, p.name) for p in manifests.problems] == [
        (None, None, None),
        ("Function", "shop", "broken"),
        (None, None, None),
    ]
    assert "the document at line 19: not a manifest" in manifests.problems[2].message


@pytest.mark.parametrize("opening", ["[", "a: [", '{"a":'])
@pytest.mark.parametrize("depth", [300, 5000])
def test_deep_nesting_is_a_problem(opening, depth):
    closing = "}" if "{" in opening else "]"
    assert "levels deep" in problem(opening * depth + '{"a":1}' + closing * depth)


def test_aliases_that_multiply_are_a_problem():
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 20)]
    assert "too much data" in problem("\n".join(["a0: &a0 x", *levels]))


@given(
    st.sampled_from([FUNCTION, JSON, SECRET + "data: {a: YQ==}", SAVED["List"]]),
    st.integers(0, 400),
    st.integers(0, 20),
    st.text(":-[]{}&*!|>'\"#%@`<?,\t\n 1\\\ufeff", max_size=4).map(str.encode)
    | st.binary(max_size=2),
)
def test_damaged_files_give_objects_or_one_line_problems(text, start, length, junk):
    data = text.encode()
    manifests = parse(data[:start] + junk + data[start + length :])
    assert all(str(found).isprintable() for found in manifests.problems)
    for body in bodies(manifests.functions + manifests.secrets + manifests.others):
        assert json.loads(json.dumps(body, allow_nan=False)) == body


def test_files_folders_and_standard_input(tmp_path, monkeypatch):
    (tmp_path / "function.YML").write_text(FUNCTION, encoding="utf-8")
    for ignored in ("package.json", ".#function.yaml", "handler.py"):
        (tmp_path / ignored).write_text("{}")
    (tmp_path / "empty").mkdir()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(SECRET.encode("utf-16"))))

    manifests = read_manifests([tmp_path, "-", tmp_path / "gone.yaml", tmp_path / "empty"])

    assert [entry.file for entry in manifests.functions + manifests.secrets] == [
        str(tmp_path / "function.YML"),
        "standard input",
    ]
    assert [str(found) for found in manifests.problems] == [
        f"{tmp_path}/gone.yaml: cannot be read: No such file or directory",
        f"{tmp_path}/empty: holds no YAML or JSON file",
    ]


def test_two_definitions_of_one_function_name_both_files(tmp_path):
    (tmp_path / "a.json").write_text(JSON)
    (tmp_path / "b.json").write_text(JSON.replace("python312", "nodejs22"))
    manifests = read_manifests([tmp_path])
    assert bodies(manifests.functions) == [BODY]
    assert str(manifests.problems[0]) == (
        f"{tmp_path}/b.json: Function shop/orders: "
        f"is already defined differently in {tmp_path}/a.json; keep one"
    )


def aliased(size, count):
    aliases = ", ".join(["*text"] * count)
    return f"---\nkind: Any\napiVersion: a/v1\ntext: &text {'x' * size}\nall: &all [{aliases}]\n"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (aliased(100_000, 200), "line 5: the aliases expand to too much data, over 3 MiB"),
        (aliased(100_000, 20) + "more: [*all, *all]", "line 6: the aliases expand"),
        (aliased(10_000, 200) * 20, "over 32 MiB in one file"),
    ],
    ids=["text", "nested", "spread over documents"],
)
def test_aliases_are_limited_by_the_size_that_they_expand_to(text, complaint):
    assert complaint in str(read_documents(text.encode())[-1])
    assert len(read_documents(aliased(10_000, 200).encode())[0].content["all"]) == 200
