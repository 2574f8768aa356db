"""What all commands have in common."""

import os
import re
import signal
import socket
import subprocess
import sys

import click
import pytest
import yaml
from click.testing import CliRunner
from hypothesis import example, given
from hypothesis import strategies as st

from reconciler.api.manifests.documents import read_documents
from reconciler.cli import completion
from reconciler.cli.main import VERBS, main
from reconciler.cli.output import to_yaml
from tests.cli.harness import GITFN, Gitfn, documents, in_namespace, inline, manifest, write
from tests.waiting import eventually


def test_help_lists_every_verb_and_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", GITFN, "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)

    assert all(f"\n  {verb} " in done.stdout for verb in VERBS)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"kubernetes", "pydantic", "dulwich", "paramiko", "aiohttp"}


@pytest.mark.parametrize(("typed", "meant"), [("deplyo", "deploy"), ("invoke", "call")])
def test_an_unknown_verb_gets_a_suggestion(offline, typed, meant):
    assert f"Did you mean 'gitfn {meant}'?" in offline.fails(typed, code=2)


def test_with_no_kubeconfig_the_error_names_the_remedies(offline):
    assert re.search("names no cluster.*KUBECONFIG.*gitfn run", offline.fails("get"))


def test_a_broken_kubeconfig_is_not_quoted(offline, home):
    (home / "config").write_text("users: [{token: CANARY")

    error = offline.fails("get --kubeconfig config")

    assert "not a valid kubeconfig" in error
    assert "CANARY" not in error


def test_a_cluster_that_is_down_is_named(offline, control_plane, home):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"https://127.0.0.1:{closed.getsockname()[1]}"
        config = control_plane.kubeconfig.read_text().replace(control_plane.url, url)
        (home / "config").write_text(config)

        error = offline.fails("get --kubeconfig config")

    assert error == f"Error: Cannot reach the cluster at {url}: Connection refused.\n"


def test_contexts_are_chosen_as_kubectl_does(gitfn, control_plane, kube, namespace, home):
    elsewhere = kube.new_namespace()
    kube.create(manifest("here", inline()), namespace)
    kube.create(manifest("there", inline()), elsewhere)
    second = in_namespace(control_plane.kubeconfig, elsewhere, home / "second")
    config = yaml.safe_load(second.read_text())
    config["current-context"] = config["contexts"][0]["name"] = "staging"
    second.write_text(yaml.safe_dump(config))
    gitfn.environment["KUBECONFIG"] += f"{os.pathsep}{second}"

    assert gitfn("get -o name").stdout == "function/here\n"
    assert gitfn("get -o name --context staging").stdout == "function/there\n"
    assert gitfn(f"-n {elsewhere} get -o name").stdout == "function/there\n"
    assert "Did you mean 'staging'?" in gitfn.fails("get --context stagin")


def test_a_refusal_says_who_may_not_do_what(offline, control_plane, kube, namespace):
    kube.create(
        {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "a"}}, namespace
    )
    kubeconfig = control_plane.kubeconfig_for_service_account(namespace, "a")

    error = offline.fails("get --kubeconfig", kubeconfig)

    assert f'{namespace}:a" cannot list resource "functions"' in error


def test_rights_in_one_namespace_are_enough(control_plane, kube, namespace, home):
    rbac, metadata = "rbac.authorization.k8s.io", {"name": "ann"}
    groups = ["", "serverless.kyma-project.io"]
    rules = [{"apiGroups": groups, "resources": ["functions", "secrets"], "verbs": ["*"]}]
    binding = {
        "roleRef": {"apiGroup": rbac, "kind": "Role", "name": "ann"},
        "subjects": [{"kind": "ServiceAccount", "name": "ann", "namespace": namespace}],
    }
    for each in (
        {"apiVersion": "v1", "kind": "ServiceAccount"},
        {"apiVersion": f"{rbac}/v1", "kind": "Role", "rules": rules},
        {"apiVersion": f"{rbac}/v1", "kind": "RoleBinding", **binding},
    ):
        kube.create(each | {"metadata": metadata}, namespace)
    kubeconfig = control_plane.kubeconfig_for_service_account(namespace, "ann")
    ann = Gitfn({"KUBECONFIG": in_namespace(kubeconfig, namespace, home / "config")})
    eventually(lambda: ann("get"))
    write(home, {"hello.lua": "return 1"})

    function = ann.json("deploy hello --from hello.lua --runtime lua --no-wait")

    assert function["spec"]["source"] == {"inline": {"source": "return 1"}}
    assert "Pods: you may not list them" in ann("describe hello").stdout
    assert ann.json("webhook create")["url"].startswith("https://CONTROLLER/hooks/")


def test_the_shell_completes_verbs_and_functions(gitfn):
    gitfn("apply -f -", stdin=documents(manifest("orders", inline()), manifest("tax", inline())))

    def complete(*words):
        script = """
            source <(gitfn completion bash)
            COMP_WORDS=(gitfn "$@") COMP_CWORD=$#
            _gitfn_completion gitfn
            echo "${COMPREPLY[@]}"
        """
        environment = gitfn.environment | {"PATH": f"{GITFN.parent}:{os.defpath}"}
        command = ["bash", "-c", script, "bash", *words]
        return subprocess.check_output(command, env=environment, text=True).split()

    assert complete("de") == ["deploy", "delete", "describe"]
    assert complete("logs", "o") == ["orders"]


def test_a_watch_prints_changes_without_colour_and_ends_quietly_on_ctrl_c(gitfn):
    with gitfn.started("get --watch") as watch:
        watch.wait_for_line("NAME", "READY")
        gitfn("apply -f -", stdin=documents(manifest("orders", inline())))
        watch.wait_for_line("orders", "Pending")
        gitfn("delete orders")
        watch.wait_for_line("orders", "Deleted")
        watch.process.send_signal(signal.SIGINT)

        assert watch.wait() == 130
    assert len(watch.lines) == 3
    assert "\x1b" not in "".join(watch.lines)


@given(
    st.text()
    | st.from_regex(r"[-+]?[0-9_.eExo]{1,8}|[yYnN]|o[nf]f?|null|~", fullmatch=True)
    | st.from_regex(r"[-+]?_?0_?[xXoObB][0-1_]{0,2}[0-9a-fA-F]?", fullmatch=True)
)
@example("0X1F")
@example("0B11")
@example("+0o7")
@example("<<")
def test_text_that_is_printed_as_yaml_reads_back_as_the_same_text(text):
    (document,) = read_documents(to_yaml({text: text}).encode())

    assert document.content == {text: text}


@pytest.mark.parametrize("kind", [ValueError, OSError, click.ClickException])
def test_no_error_can_steer_the_terminal(monkeypatch, kind):
    def fail(**_):
        raise kind("\x1b]0;title\x07")

    monkeypatch.setattr(completion.command, "callback", fail)

    assert r"\x1b]0;title\x07" in CliRunner().invoke(main, ["completion", "bash"]).stderr
