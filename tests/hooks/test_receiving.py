"""What `POST /hooks/NAMESPACE/SECRET` answers, wakes and logs."""

import gzip

import pytest
from structlog.testing import capture_logs

from tests.hooks import payloads as p
from tests.hooks.control import HOOK, URL, Replica, counted, source

DELIVERIES = "gitfn_webhook_deliveries_total"


@pytest.fixture
def replica(serve):
    return Replica().on(serve)


@pytest.mark.parametrize(
    ("request_", "url"),
    [
        (p.github(), URL),
        (p.github(form=True), URL),
        (p.gitea(form=True), "git@gitea.example.com:shop/functions.git"),
        (p.gitlab(), "git@shell.example.com:shop/backend/functions.git"),
        (p.bitbucket_cloud(), "git@bitbucket.org:shop/functions.git"),
        (p.data_center(), "ssh://git@code.example.com:7999/shop/functions.git"),
        (p.azure(), "git@ssh.dev.azure.com:v3/acme/shop/functions"),
        (p.generic({"url": URL, "ref": "main", "commit": p.COMMIT}), URL),
    ],
)
def test_each_host_wakes_its_function(replica, request_, url):
    replica.poller.tracked = {("shop", "orders"): source(url)}
    answer = replica.deliver(request_)
    assert (answer.status, answer.json) == (200, {"matched": 1})
    assert replica.poller.woken == [({("shop", "orders")}, {p.MAIN: p.COMMIT})]


def test_a_gitlab_signing_token_works_with_a_pasted_line_end(replica):
    replica.tokens["shop", "hook"] = p.SIGNING_TOKEN + b"\r\n"
    assert replica.deliver(p.gitlab_signed()).status == 200


def test_every_refusal_looks_the_same_and_wakes_nothing(replica):
    replica.tokens |= {("shop", "empty"): b"", ("shop", "blank"): b"\n"}
    before = counted(DELIVERIES, sender="github", result="unauthorized")
    answers = [
        replica.deliver(p.github(token=b"wrong")),
        replica.deliver(p.github().without("X-Hub-Signature", "X-Hub-Signature-256")),
        replica.deliver(p.github(token=b""), "/hooks/shop/empty"),
        replica.deliver(p.github(token=b"\n"), "/hooks/shop/blank"),
        replica.deliver(p.github(), "/hooks/shop/unknown"),
        replica.deliver(p.github(), "/hooks/elsewhere/hook"),
        replica.deliver(p.github(b"malformed", token=b"wrong")),
        replica.deliver(p.github(token=b"wrong", event="ping")),
    ]
    assert {(each.status, each.body) for each in answers} == {(401, b'{"error": "unauthorized"}')}
    assert replica.poller.woken == []
    assert counted(DELIVERIES, sender="github", result="unauthorized") == before + len(answers)


def test_the_log_tells_refusals_apart_and_holds_no_token(replica):
    with capture_logs() as logs:
        replica.deliver(p.gitlab(token=b"CANARY"))
        replica.deliver(p.gitlab(token=b"CANARY"), "/hooks/shop/CANARY")
    assert "signature" in logs[0]["cause"]
    assert "gitfn.dev/webhook" in logs[1]["cause"]
    assert "CANARY" not in str(logs)


def test_a_broken_header_line_is_not_logged(replica, caplog):
    with replica.begin(f"POST {HOOK} HTTP/1.1\r\nX-Gitlab-Token: CANARY\0\r\n\r\n") as connection:
        assert b" 400 " in connection.recv(100)
    assert "CANARY" not in caplog.text


def test_a_ping_is_welcome_and_a_malformed_body_is_not(replica):
    assert replica.deliver(p.github(event="ping")).json == {"matched": 0}
    answer = replica.deliver(p.github(b"{"))
    assert answer.status == 400
    assert "JSON" in answer.json["error"]
    assert replica.poller.woken == []


def test_a_compressed_body_is_never_inflated(replica):
    request = p.github()
    headers = request.headers | {"Content-Encoding": "gzip"}
    assert replica.call("POST", HOOK, gzip.compress(request.body), headers).status == 401


def test_a_hook_reaches_its_namespace_and_the_controllers_reaches_all(replica):
    replica.poller.tracked["bank", "ledger"] = source(scope="bank")
    replica.tokens["gitfn-system", "all"] = p.TOKEN
    assert replica.deliver(p.github()).json == {"matched": 1}
    assert replica.deliver(p.github(), "/hooks/gitfn-system/all").json == {"matched": 2}
    assert [keys for keys, _ in replica.poller.woken] == [
        {("shop", "orders")},
        {("shop", "orders"), ("bank", "ledger")},
    ]


def test_a_function_with_two_sources_counts_once(replica):
    replica.poller.tracked["shop", "orders", "second"] = source(reference="HEAD")
    assert replica.deliver(p.github()).json == {"matched": 1}
    assert len(replica.poller.woken[0][0]) == 2


def test_without_a_match_the_log_lists_what_was_compared(replica):
    replica.poller.tracked = {
        ("shop", "orders"): source("https://bot:CANARY@github.com/shop/other.git"),
        ("bank", "ledger"): source("https://github.com/bank/ledger.git", scope="bank"),
    }
    with capture_logs() as logs:
        answer = replica.deliver(p.generic({"url": "https://CANARY@github.com/shop/functions"}))
    assert (answer.status, answer.json) == (200, {"matched": 0})
    [line] = logs
    assert [url.rpartition("/")[2] for url in line["urls"]] == ["functions"]
    assert [url.rpartition("/")[2] for url in line["compared_with"]] == ["other.git"]
    assert "CANARY" not in str(line)


def test_a_push_to_another_branch_is_logged_as_that(replica):
    with capture_logs() as logs:
        assert replica.deliver(p.github(p.github_push("refs/heads/dev"))).json == {"matched": 0}
    assert (logs[0]["refs"], logs[0]["compared_with"]) == (["refs/heads/dev"], ["main"])


def test_before_the_tokens_are_loaded_a_host_is_asked_to_come_back(replica):
    replica.ready, replica.tokens = False, {}
    assert replica.deliver(p.github()).status == 503


def test_a_token_that_is_not_text_admits_nobody_and_the_log_says_why(replica):
    replica.tokens["shop", "hook"] = b"\xff\xfeodd"
    with capture_logs() as logs:
        assert replica.deliver(p.github(token=b"\xff\xfeodd")).status == 401
    assert logs[0]["cause"] == "the Secret's token is not text; store it as UTF-8"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_token_works_as_powershell_saves_it(replica, encoding):
    replica.tokens["shop", "hook"] = "the token\r\n".encode(encoding)
    assert replica.deliver(p.github(token=b"the token")).status == 200
