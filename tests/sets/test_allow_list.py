"""What whoever can push may put in a manifest, and how a manifest is read."""

import codecs

import pytest
import yaml

from reconciler.api.function.spec import FunctionSpec, InvalidSpec
from reconciler.api.schema import structural
from reconciler.api.sets.spec import Allowed
from reconciler.engine.sets.allow_list import FREE, HARMLESS, AllowList
from reconciler.engine.sets.member_specs import spec_of
from tests.sets.planning import declaration, set_policy
from tests.sets.shop import manifest


def volume(**source):
    return {"volumes": [{"name": "v", **source}]}


def variable(**source):
    return {"env": [{"name": "X", "valueFrom": source}]}


KAFKA = {"brokers": ["kafka:9092"], "topic": "orders", "secretName": "it"}
CSI = volume(csi={"driver": "d", "nodePublishSecretRef": {"name": "it"}})
NAMING = [
    ("secrets", variable(secretKeyRef={"name": "it", "key": "k"})),
    ("secrets", {"envFrom": [{"secretRef": {"name": "it"}}]}),
    ("secrets", {"secretMounts": [{"secretName": "it", "mountPath": "/it"}]}),
    ("secrets", volume(secret={"secretName": "it"})),
    ("secrets", volume(projected={"sources": [{"secret": {"name": "it"}}]})),
    ("secrets", {"triggers": [{"name": "t", "kafka": KAFKA}]}),
    ("configMaps", variable(configMapKeyRef={"name": "it", "key": "k"})),
    ("configMaps", {"envFrom": [{"configMapRef": {"name": "it"}}]}),
    ("configMaps", volume(configMap={"name": "it"})),
    ("configMaps", volume(projected={"sources": [{"configMap": {"name": "it"}}]})),
    ("serviceAccounts", {"serviceAccountName": "it"}),
    ("claims", volume(persistentVolumeClaim={"claimName": "it"})),
    ("hosts", {"routes": [{"host": "it.example.com"}]}),
    ("images", {"runtimeImageOverride": "it"}),
    ("images", {"source": {"image": "it"}}),
]
TOKEN = {"serviceAccountToken": {"path": "token", "audience": "vault"}}
REACHING = [
    ("labels", {"labels": {"role": "database-client"}}),
    ("annotations", {"annotations": {"a": "b"}}),
    ("tolerations", {"tolerations": [{"operator": "Exists"}]}),
    ("nodeSelector", {"nodeSelector": {"a": "b"}}),
    ("affinity", {"affinity": {}}),
    ("podSecurityContext", {"podSecurityContext": {"runAsUser": 0}}),
    ("containerSecurityContext", {"containerSecurityContext": {"privileged": True}}),
    ("volumes.csi", volume(csi={"driver": "d"})),
    ("volumes.projected.sources.serviceAccountToken", volume(projected={"sources": [TOKEN]})),
    ("metadata.labels", {"metadata": {"labels": {"istio.io/use-waypoint": "w"}}}),
]


def refusal(spec, **allowed):
    return declaration("f", manifest("orders", **spec), set_policy(allowed=allowed)).refusal


@pytest.mark.parametrize(("listed_in", "spec"), NAMING)
def test_what_a_manifest_names_must_be_in_its_own_list(listed_in, spec):
    others = {name: ["*"] for name, _ in NAMING if name != listed_in}
    assert f"is not in the set's allowed.{listed_in}" in refusal(spec, **others)
    assert refusal(spec, **{listed_in: ["other"]})
    assert refusal(spec, **{listed_in: ["i*"]}) is None


@pytest.mark.parametrize(("field", "spec"), REACHING)
def test_what_reaches_beyond_the_process_needs_its_field(field, spec):
    assert f"have {field!r} added to the set's allowed.fields" in refusal(spec)
    assert refusal(spec, fields=[field]) is None


def test_a_granted_field_lifts_no_list():
    assert "allowed.secrets" in refusal(CSI, fields=["volumes"])
    assert "allowed.secrets" in refusal(volume(secret={"secretName": "it"}), fields=["volumes"])
    assert refusal(CSI, fields=["volumes"], secrets=["it"]) is None


@pytest.mark.parametrize(
    "name",
    [
        "tax-bundle-0123456789abcdef",
        "tax-versions-0123456789abcdef",
        "tax-settings-0123456789abcdef",
        "tax-rollout",
        "tax-output",
        "serverless-package-registry-config",
        "git-login",
        "webhook",
    ],
)
def test_no_pattern_matches_a_secret_of_gitfns(name):
    spec = {"envFrom": [{"secretRef": {"name": name}}]}
    assert "is gitfn's own" in refusal(spec, secrets=["*"])
    assert refusal(spec, secrets=[name]) is None


@pytest.mark.parametrize(
    "metadata",
    [
        {"labels": {"gitfn.dev/set": "other"}},
        {"annotations": {"gitfn.dev/adopt-by": "other"}},
        {"labels": {"serverless.kyma-project.io/uuid": "x"}},
        {"finalizers": ["example.com/forever"]},
        {"ownerReferences": [{"kind": "Secret"}]},
    ],
)
def test_no_grant_admits_gitfns_own_metadata(metadata):
    fields = ["metadata.labels", "metadata.annotations"]
    assert "remove it" in refusal({"metadata": metadata}, fields=fields)


@pytest.mark.parametrize(
    "spec",
    [{"future": 1}, {"rollout": {"future": 1}}, {"env": [{"valueFrom": {"futureRef": {}}}]}],
)
def test_a_field_that_the_function_gains_is_refused(spec):
    (objection,) = AllowList(Allowed(), lambda _: False).objections(spec)
    assert "allowed.fields" in objection


def test_the_table_frees_no_field_that_has_fields_and_names_none_that_is_gone():
    def visit(rules, schema):
        fields = schema.get("items", schema)["properties"]
        for name, rule in rules.items():
            if rule is FREE:
                assert "properties" not in fields[name].get("items", fields[name]), name
            elif isinstance(rule, dict):
                visit(rule, fields[name])

    visit(HARMLESS, structural(FunctionSpec))


def test_overrides_are_not_limited_and_merge_variables_by_name():
    secret = {"name": "KEY", "valueFrom": {"secretKeyRef": {"name": "prod", "key": "k"}}}
    overrides = [
        {"name": "*", "spec": {"env": [{"name": "B", "value": "all"}, secret], "replicas": 2}},
        {"name": "ord*", "spec": {"replicas": 3, "rollout": {"probation": "5m"}}},
        {"name": "other", "spec": {"replicas": 4}},
    ]
    env = [{"name": "A", "value": "own"}, {"name": "B", "value": "own"}]

    spec = spec_of(
        declaration("f", manifest("orders", env=env), set_policy(overrides=overrides)).membership
    )

    assert spec["env"] == [secret, env[0], {"name": "B", "value": "all"}]
    assert spec["replicas"] == 3
    assert spec["rollout"] == {"probation": "5m"}


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        ({"overrides": [{"name": "*", "spec": {"replica": 1}}]}, "did you mean 'replicas'"),
        ({"overrides": [{"name": "*", "spec": {"source": {}}}]}, "cannot be overridden"),
        ({"allowed": {"fields": ["spec.tolerations"]}}, "like 'tolerations'"),
        ({"paths": ["../*"]}, r"paths\[0\]: must not hold"),
        ({"allowed": {"submodules": ["https://h/shop/lib.git"]}}, "such as shop/lib"),
    ],
)
def test_a_mistake_in_a_set_is_named(spec, said):
    with pytest.raises(InvalidSpec, match=said):
        set_policy(**spec)


def test_a_manifest_means_the_same_however_it_is_saved():
    text = manifest("orders", env=[{"name": "X", "value": "é"}])
    windows = text.replace("\n", "\r\n")
    forms = [text, codecs.BOM_UTF8 + windows.encode(), windows.encode("utf-16"), f"---\n{text}# a"]
    assert len({declaration("f", each).membership.manifest for each in forms}) == 1


def test_what_the_set_supplies_is_replaced_and_said():
    git = {"url": ".", "baseDir": "src", "include": ["libs"], "lfs": True}
    text = manifest("orders", {"namespace": "elsewhere"}, source={"gitRepository": git})
    config = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}}

    found = declaration("f", f"{text}---\n{yaml.safe_dump(config)}")

    source = spec_of(found.membership)["source"]["gitRepository"]
    assert (source["baseDir"], source["include"], "lfs" in source) == ("f", ["libs"], False)
    said = " ".join(found.warnings)
    assert all(word in said for word in ("ConfigMap", "baseDir", "lfs", "namespace"))


@pytest.mark.parametrize(
    ("text", "name", "said"),
    [
        ("", None, "holds none"),
        ("a: [", None, "invalid YAML"),
        (None, None, "over 64 KiB"),
        (f"{manifest('a')}---\n{manifest('b')}", None, "holds 2"),
        (manifest("orders", runtime=None), "orders", "runtime is required"),
        (manifest("orders", env=[{"name": "X", "value": "x" * 40_000}]), "orders", "over 32 KiB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_manifest_is_refused_with_what_is_known_of_it(text, name, said):
    found = declaration("f", text)
    assert (found.name, found.membership) == (name, None)
    assert said in found.refusal
