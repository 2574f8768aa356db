"""Function specs, sorted by who must refuse them. Python and the API server both get each one."""

from reconciler.api.function.spec import API_VERSION

URL = "https://git.example.com/shop/functions.git"
KYMA = "serverless.kyma-project.io"


def function(spec=None, **metadata):
    """A valid Function with `spec` laid over it."""
    return {
        "apiVersion": API_VERSION,
        "kind": "Function",
        "metadata": {"name": "orders", **metadata},
        "spec": {"runtime": "python312", **git(), **(spec or {})},
    }


def git(**fields):
    return {"source": {"gitRepository": {"url": URL, **fields}}}


def inline(source="def main(event, context): ...", **fields):
    return {"source": {"inline": {"source": source, **fields}}}


def sized(**fields):
    return {"resourceConfiguration": {"function": fields}}


def env(**fields):
    return {"env": [{"name": "A", **fields}]}


def mounts(*pairs):
    return {"secretMounts": [{"secretName": name, "mountPath": path} for name, path in pairs]}


def schedule(**fields):
    return {"schedules": [{"name": "nightly", "cron": "0 3 * * *", **fields}]}


def kafka(**fields):
    return {"triggers": [{"name": "new", "kafka": {"brokers": ["k:9092"], "topic": "t", **fields}}]}


ALL_OF_KYMA = {
    "runtime": "nodejs22",
    "runtimeImageOverride": "localhost/custom:1",
    **git(baseDir="/orders/", reference="main", auth={"type": "key", "secretName": "deploy"}),
    "env": [
        {"name": "API-KEY", "value": "x"},
        {"name": "EMPTY"},
        {"name": "S", "valueFrom": {"secretKeyRef": {"name": "s", "key": "k", "optional": True}}},
        {"name": "C", "value": "", "valueFrom": {"configMapKeyRef": {"name": "c", "key": "k"}}},
        {
            "name": "F",
            "valueFrom": {"fieldRef": {"apiVersion": "v1", "fieldPath": "spec.nodeName"}},
        },
        {"name": "R", "valueFrom": {"resourceFieldRef": {"resource": "limits.cpu", "divisor": 1}}},
    ],
    "replicas": 0,
    "resourceConfiguration": {
        "function": {
            "resources": {
                "requests": {"cpu": "1m", "memory": "16Mi"},
                "limits": {"cpu": 1, "memory": "1e9", "example.com/gpu": "1"},
            }
        },
        "build": {"profile": "local-dev"},
    },
    "scaleConfig": {"minReplicas": 2, "maxReplicas": 1},
    **mounts(("tls.example.com", "/tls"), ("x" * 253, "relative")),
    "labels": {"example.com/team": "shop", "empty": ""},
    "annotations": {"Example.com/Note": "any text at all", f"{'a' * 60}.com/long": ""},
    "template": {},
    "podSecurityContext": {
        "runAsUser": 0,
        "fsGroupChangePolicy": "OnRootMismatch",
        "supplementalGroups": [2**40],
        "seccompProfile": {"type": "Localhost", "localhostProfile": "p.json"},
        "sysctls": [{"name": "net.ipv4.tcp_syncookies", "value": "1"}],
    },
    "containerSecurityContext": {
        "readOnlyRootFilesystem": False,
        "capabilities": {"add": ["NET_BIND_SERVICE"], "drop": []},
        "appArmorProfile": {"type": "RuntimeDefault"},
        "seLinuxOptions": {"level": "s0"},
    },
}

ACCEPTED = {
    "least": {},
    "all of Kyma": ALL_OF_KYMA,
    "inline": inline(dependencies="requests"),
    "inline files": inline(
        files={"lib/prices.py": "A = 1", "lib.py": "", ".env": "", "null": None},
        binaryFiles={"lib/logo ü.png": "AP8A\n/w==\n"},
    ),
    "inline Node.js": {"runtime": "nodejs20", **inline(dependencies=" {not parsed}\n")},
    "blank Node.js dependencies": {"runtime": "nodejs24", **inline(dependencies=" \n")},
    "empty override": {"runtimeImageOverride": ""},
    "empty baseDir": git(baseDir=""),
    "profile": sized(profile="XL"),
    "no resources": sized(resources={}),
    "no CPU limit": sized(
        resources={"requests": {"cpu": 2, "memory": "1Gi"}, "limits": {"memory": "1024Mi"}}
    ),
    "build resources": {"resourceConfiguration": {"build": {"resources": {"limits": {"cpu": 1}}}}},
    "nulls": {"env": None, "replicas": None, "labels": {"a": None}, **git(reference=None)},
    "Environment": {"runtime": "python312-hanadb"},
    "image": {"runtime": None, "source": {"image": "localhost:5000/orders@sha256:ab12"}},
    "handler": {"handler": "src/my-app.on_call", "serviceAccountName": "a.b", "suspend": True},
    "build and command": {"build": ["make", "site"], "command": ["./serve", "--port=$(PORT)"]},
    "no build": {"build": []},
    **{
        f"folder {folder}": {"runtime": "nodejs22", "signature": "static", "handler": folder}
        for folder in (".", "dist", "./site/v1.2/", ".output/public")
    },
    "targetUrl": git(
        commitStatus={"provider": "gitea", "secretName": "s", "targetUrl": "http://h/{name}?a=%20"}
    ),
    "git additions": git(
        rollOn="sourceChange",
        auth={"type": "bearer", "secretName": "token"},
        commitStatus={"provider": "gitea", "secretName": "token", "address": "https://example.com"},
    ),
    **{
        f"interval {text}": git(interval=text)
        for text in ("1s", "1000ms", "1h30m", "0.5m", "8760h")
    },
    "schedule": schedule(timeZone="Europe/Berlin", data={"full": True, "ids": [1, None]}),
    "trigger": kafka(brokers=["[::1]:9092", "b.example.com:9093"], deadLetterTopic="T_dead.1"),
    "schedule with text": schedule(cron="@daily", data="text"),
}

# Each with the field that the message must name.
REFUSED = {
    "no runtime": ({"runtime": None}, "runtime"),
    "runtime in capitals": ({"runtime": "Python312"}, "spec.runtime"),
    "no source": ({"source": None}, "spec.source"),
    "empty source": ({"source": {}}, "Use GitRepository or Inline source"),
    "two sources": ({"source": {**git()["source"], "image": "a"}}, "spec.source"),
    "empty inline": (inline(""), "spec.source.inline.source"),
    "blank image": ({"source": {"image": " "}}, "spec.source.image"),
    "override of two lines": ({"runtimeImageOverride": "a\nRUN b"}, "spec.runtimeImageOverride"),
    "no URL": (git(url=None), "spec.source.gitRepository.url"),
    "blank reference": (git(reference=" "), "spec.source.gitRepository.reference"),
    "numeric reference": (git(reference=1.1), "spec.source.gitRepository.reference"),
    "auth type": (git(auth={"type": "ssh", "secretName": "s"}), "auth.type"),
    "blank auth": (git(auth={"type": "key", "secretName": " "}), "SecretName is required"),
    "tagPrefix without a range": (git(tagPrefix="orders/"), "tagPrefix needs a reference"),
    "targetUrl": (
        git(commitStatus={"provider": "gitea", "secretName": "s", "targetUrl": "http://h/{0}"}),
        "no placeholders but",
    ),
    "rollOn": (git(rollOn="always"), "gitRepository.rollOn"),
    "provider": (git(commitStatus={"provider": "svn", "secretName": "s"}), "provider"),
    **{
        f"interval {text!r}": (git(interval=text), "gitRepository.interval")
        for text in ("999ms", "0s", "-1m", 60, "366d", "1m\n", "8761h", "9" * 30 + "h")
    },
    **{
        f"handler {text!r}": ({"handler": text}, "spec.handler")
        for text in ("main", "../x.main", "/x.main", "x.main\n", "x.$(id)", "x.1", "-x.main")
    },
    **{
        f"folder {text!r}": ({"signature": "static", "handler": text}, "spec.handler")
        for text in ("..", "a/../..", "/etc", "a b")
    },
    "command as text": ({"command": "python app.py"}, "spec.command"),
    "empty command": ({"command": []}, "spec.command"),
    "command and handler": ({"command": ["a"], "handler": "a.b"}, "spec.command starts"),
    "command and signature": ({"command": ["a"], "signature": "app"}, "spec.command starts"),
    "build of an image": ({"build": ["a"], "source": {"image": "a"}}, "spec.build has nothing"),
    "reserved env": (env(name="PYTHONPATH"), "Following envs are reserved"),
    "numeric env": (env(value=8080), "spec.env[0].value"),
    "env with no key": (env(valueFrom={"secretKeyRef": {"name": "s"}}), "secretKeyRef.key"),
    "negative replicas": ({"replicas": -1}, "spec.replicas"),
    "huge replicas": ({"replicas": 2**31}, "spec.replicas"),
    "quoted replicas": ({"replicas": "2"}, "spec.replicas"),
    "true replicas": ({"replicas": True}, "spec.replicas"),
    "quoted suspend": ({"suspend": "false"}, "spec.suspend"),
    "unknown profile": (sized(profile="XXL"), "Invalid profile"),
    "profile and resources": (sized(profile="S", resources={}), "Use profile or resources"),
    "neither": (sized(), "Use profile or resources"),
    "build profile": ({"resourceConfiguration": {"build": {"profile": "S"}}}, "Invalid profile"),
    "quantity": (sized(resources={"limits": {"memory": "1GB"}}), "limits.memory"),
    "bare fraction": (sized(resources={"limits": {"cpu": 0.5}}), "limits.cpu"),
    "half a scaleConfig": ({"scaleConfig": {"minReplicas": 1}}, "scaleConfig.maxReplicas"),
    "scaleConfig at 0": ({"scaleConfig": {"minReplicas": 0, "maxReplicas": 1}}, "minReplicas"),
    "empty mountPath": (mounts(("s", "")), "spec.secretMounts[0].mountPath"),
    "long secretName": (mounts(("x" * 254, "/s")), "spec.secretMounts[0].secretName"),
    "Kyma's label": ({"labels": {f"{KYMA}/uuid": "x"}}, "spec.labels"),
    "long label key": ({"labels": {f"example.com/{'a' * 52}": "x"}}, "spec.labels"),
    "Kyma's annotation": ({"annotations": {f"{KYMA}/x": "x"}}, "spec.annotations"),
    "Istio's annotation": ({"annotations": {"proxy.istio.io/config": ""}}, "spec.annotations"),
    "template": ({"template": {"labels": {}}}, "spec.template"),
    "service account": ({"serviceAccountName": "a b"}, "spec.serviceAccountName"),
    "schedule name": (schedule(name="At Night"), "spec.schedules[0].name"),
    "broker with no port": (kafka(brokers=["kafka"]), "spec.triggers[0].kafka.brokers[0]"),
    "no broker": (kafka(brokers=[]), "spec.triggers[0].kafka.brokers"),
    "topic": (kafka(topic="orders,returns"), "spec.triggers[0].kafka.topic"),
    "dead letters in a loop": (kafka(deadLetterTopic="t"), "must differ from topic"),
    "trigger twice": ({"triggers": kafka()["triggers"] * 2}, "spec.triggers"),
    "schedule twice": ({"schedules": schedule()["schedules"] * 2}, "spec.schedules"),
    "typo": ({"replica": 2}, "spec.replica"),
    "Python's spelling": (git(base_dir="x"), "gitRepository.base_dir"),
    "typo in a core type": ({"podSecurityContext": {"runAsUsr": 1}}, "runAsUsr"),
}

# Stored by the API server, as Kyma's would, and then refused in the Function's status.
UNUSABLE = {
    "blank URL": (git(url=""), "spec.source.gitRepository.url"),
    "env name": (env(name="1 A"), "spec.env[0].name"),
    "two env values": (env(value="a", valueFrom={"fieldRef": {"fieldPath": "x"}}), "spec.env[0]"),
    "empty valueFrom": (env(valueFrom={}), "spec.env[0].valueFrom"),
    "label key": ({"labels": {"a/b/c": "x"}}, "spec.labels"),
    "label value": ({"labels": {"a": "x" * 64}}, "spec.labels"),
    "annotation key": ({"annotations": {"a b": "x"}}, "spec.annotations"),
    "huge annotations": ({"annotations": {"a": "x" * 2**18}}, "spec.annotations"),
    "Node.js dependencies": ({"runtime": "nodejs22", **inline(dependencies="a")}, "dependencies"),
    **{
        f"inline path {path[:9]!r}": (
            inline(files={path: ""}),
            "spec.source.inline.files: the path",
        )
        for path in (
            "../x",
            "/x",
            "a//b",
            "a/",
            "./x",
            ".GIT/x",
            "a\nb",
            "x" * 256,
            "x/" * 512 + "x",
        )
    },
    "inline base64": (inline(binaryFiles={"a": "text!"}), "spec.source.inline.binaryFiles.a"),
    "inline file twice": (inline(files={"a": ""}, binaryFiles={"a": ""}), "'a' is given twice"),
    "inline file as a folder": (inline(files={"a": "", "a.b": "", "a/b": ""}), "'a' is given"),
    "huge inline files": (inline(files={"a": "x" * 2**20}), "put the code in a git repository"),
    "secretName": (mounts(("../s", "/s")), "spec.secretMounts[0].secretName"),
    "one Secret twice": (mounts(("s", "/a"), ("s", "/b")), "secretName 's'"),
    "one path twice": (mounts(("a", "/s"), ("b", "/s")), "mountPath '/s'"),
    "little memory": (sized(resources={"requests": {"memory": "16M"}}), "requests.memory"),
    "no memory": (sized(resources={"limits": {"cpu": 1}}), "limits.memory"),
    "request over limit": (
        sized(resources={"requests": {"memory": "1Gi"}, "limits": {"memory": "1G"}}),
        "requests.memory (1Gi) exceeds limits.memory (1G)",
    ),
    "cron": (schedule(cron="0 3 * *"), "spec.schedules[0].cron"),
    "time zone": (schedule(timeZone="Europe/Berln"), "did you mean 'Europe/Berlin'"),
}


def environment(spec=None, name="go"):
    return {
        "apiVersion": "gitfn.dev/v1alpha1",
        "kind": "Environment",
        "metadata": {"name": name},
        "spec": {"image": "localhost/go:1", **(spec or {})},
    }


ACCEPTED_ENVIRONMENTS = {
    "least": environment(),
    "derived": environment({"language": "python"}, name="python312-hanadb"),
    "compiled": environment(
        {
            "command": ["./server", ""],
            "builder": {"image": "localhost/go-builder:1", "command": ["build", "--all"]},
            "extensions": [".go", "mod"],
        }
    ),
}

REFUSED_ENVIRONMENTS = {
    "no image": (environment({"image": None}), "spec.image"),
    "built-in name": (environment(name="python312"), "built-in runtime"),
    "language": (environment({"language": "go"}), "spec.language"),
    "empty command": (environment({"command": []}), "spec.command"),
    "command as text": (
        environment({"builder": {"image": "a", "command": "go build"}}),
        "spec.builder.command",
    ),
    "glob": (environment({"extensions": ["*.go"]}), "spec.extensions[0]"),
}
