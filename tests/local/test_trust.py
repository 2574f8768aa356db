"""Whose code `gitfn run` runs, which git hosts it believes, and which it sends credentials to."""

from tests.cli.harness import write
from tests.git.reading import FAR, far
from tests.local.harness import function, git, inline, saying, secret


def test_what_came_out_of_a_cluster_runs_only_with_load(laptop):
    theirs, ours = (function(name, inline(saying(name))) for name in ("theirs", "ours"))
    theirs["metadata"]["uid"] = "4f1c"

    run = laptop.run(theirs, ours)

    run.answers("ours", "ours")
    run.prints("Function theirs: came out of a cluster.*--load")
    assert run.call("/theirs").status == 503
    run.stop()
    laptop.run(theirs, options=["--load"]).answers("theirs", "theirs")


def test_a_host_must_be_known_for_ssh_and_named_for_plain_http(laptop, ssh_server, repository):
    laptop.env["HOME"] = str(laptop.folder)
    over_ssh = ssh_server.create("functions")
    for each in (over_ssh, repository):
        each.commit(saying("one"))
    key, token = ({"type": kind, "secretName": "git"} for kind in ("key", "bearer"))
    objects = [
        secret("git", {"key": ssh_server.client_key.private().decode(), "token": "s3cret"}),
        function("ssh", git(over_ssh, auth=key)),
        function("http", git(far(repository.url), auth=token)),
    ]

    run = laptop.run(*objects)
    run.condition("ssh", "Ready", "False", "HostKeyUnknown")
    run.condition("http", "Ready", "False", "PlainHTTPRefused")
    run.stop()

    write(laptop.folder, {".ssh/known_hosts": ssh_server.known_hosts()})
    run = laptop.run(*objects, options=["--plain-http-host", FAR])
    run.answers("ssh", "one")
    run.answers("http", "one")
