"""What a bucket adds to the folder, on a real S3 server. test_disk.py has what both do."""

import os
import random
import threading
import time

import pytest
from pydantic import ValidationError
from structlog.testing import capture_logs

from reconciler.store import (
    Bucket,
    BucketSettings,
    Caller,
    Item,
    SharedStore,
    Slot,
    Store,
    bucket,
    shared,
)
from reconciler.store.bucket import PART_BYTES, BucketError, cause_of
from tests.servers.relay import Relay
from tests.servers.s3 import key_of
from tests.store.claims import MARK, claim_of
from tests.store.harness import OWNER, ControlPort, call_store, layer, put, sha256
from tests.waiting import eventually

LAYER_1 = f"v1/shop_orders_0a1b2c3d/layer.{1:016x}.x86_64.{sha256(b'layer')}"


class Replicas:
    """Leaders, one after the other, each with an empty folder and all with one prefix."""

    def __init__(self, s3, folder):
        self.settings = s3.new_prefix()
        self.objects = s3.client(self.settings.prefix)
        self.secret = key_of("writer")
        self.stores = []
        self._s3, self._folder = s3, folder

    def lead(
        self,
        exists=lambda *_: True,
        *,
        kind=Bucket,
        max_size=1 << 26,
        claim=None,
        later=0,
        **settings,
    ):
        theirs = kind(self.settings.model_copy(update=settings), lambda: self.secret)
        store = SharedStore(
            self._folder / str(len(self.stores)),
            max_size,
            theirs,
            claim or claim_of("ours"),
            lambda: time.time() + later,
        )
        self.stores.append(store)
        store.start(exists)
        eventually(lambda: store.pending_download(layer(0)) is None)
        return store

    def names(self):
        return self._s3.names(self.settings.prefix)


@pytest.fixture
def replicas(s3, tmp_path, monkeypatch):
    monkeypatch.setattr(shared, "FIRST_RETRY_SECONDS", 0.05)
    monkeypatch.setattr(shared, "HAND_OVER_SECONDS", 60)
    made = Replicas(s3, tmp_path)
    yield made
    for store in made.stores:
        store.close()


def test_the_next_leader_has_what_the_last_one_was_just_given(replicas):
    content = random.Random(0).randbytes(PART_BYTES + 1000)
    source = Slot(OWNER, Item.source(sha256(content)))
    first = replicas.lead()
    put(first, source, content)
    put(first, layer(1), b"layer")
    first.close()

    second = replicas.lead()

    assert second.has(source)
    assert sha256(second.find(source).read_bytes()) == sha256(content)
    assert not put(second, layer(1), b"another")
    assert second.find(layer(1)).read_bytes() == b"layer"


def test_copying_a_file_to_the_bucket_does_not_put_off_its_eviction(replicas, tmp_path):
    before = Store(tmp_path / "0", 100)
    for number in (1, 2):
        put(before, layer(number), b"layer")
    # The one that is copied last is the one that was read longest ago.
    files = list((tmp_path / "0").glob("v1/shop_*/*"))
    for age, path in enumerate(files, 1):
        os.utime(path, (0, 1000 - age))
    store = replicas.lead(max_size=100)
    eventually(store.is_copied)

    put(store, layer(3), bytes(100 - len(b"layer")))

    assert [path.exists() for path in files] == [True, False]


def test_a_bucket_in_format_1_is_read_and_a_damaged_object_is_replaced(replicas):
    replicas.objects.put(LAYER_1, b"laYer")
    store = replicas.lead()

    assert store.find(layer(1)) is None
    assert put(store, layer(1), b"layer")
    eventually(store.is_copied)
    assert replicas.objects.get(LAYER_1).bytes() == b"layer"

    store.find(layer(1)).unlink()
    assert store.find(layer(1)).read_bytes() == b"layer"


def test_an_object_that_something_else_deleted_is_missed_no_more_than_a_file(replicas):
    replicas.objects.put(LAYER_1, b"layer")
    store = replicas.lead()
    replicas.objects.delete(LAYER_1)

    assert (store.find(layer(1)), store.has(layer(1)), store.last_error) == (None, False, None)


def test_collection_touches_only_what_is_ours(replicas, s3):
    neighbour = s3.client(replicas.settings.prefix + "0")
    strangers = ["notes.txt", "v1/notes.txt", LAYER_1.replace("v1/", "v2/")]
    neighbour.put(LAYER_1, b"layer")
    for name in (*strangers, LAYER_1):
        replicas.objects.put(name, b"layer")

    replicas.lead(exists=lambda *_: False, later=3000).close()
    assert LAYER_1 in replicas.names()
    replicas.lead(exists=lambda *_: False, later=3700).close()

    assert replicas.names() == sorted([*strangers, MARK])
    assert neighbour.get(LAYER_1).bytes() == b"layer"


def test_another_installation_neither_uses_nor_collects_a_marked_prefix(replicas, monkeypatch):
    monkeypatch.setattr(shared, "ORPHAN_SECONDS", -60)
    ours = replicas.lead()
    put(ours, layer(1), b"layer")
    ours.close()

    theirs = replicas.lead(exists=lambda *_: False, claim=claim_of("theirs"))
    assert put(theirs, layer(2), b"kept in the folder")
    theirs.close()

    assert "belongs to the installation ours" in theirs.last_error
    assert "set installationId to ours" in theirs.last_error
    assert (theirs.has(layer(1)), theirs.has(layer(2))) == (False, True)
    assert replicas.names() == [MARK, LAYER_1]
    assert replicas.lead(claim=claim_of("ours", owners=[])).last_error is None


def test_an_unmarked_prefix_goes_to_the_installation_whose_files_it_holds(replicas):
    replicas.objects.put(LAYER_1, b"layer")

    newcomer = replicas.lead(claim=claim_of("theirs", owners=[OWNER._replace(uid="other")]))
    newcomer.close()
    assert "holds only files of Functions that this installation does not" in newcomer.last_error
    assert replicas.names() == [LAYER_1]

    assert replicas.lead().find(layer(1)).read_bytes() == b"layer"
    assert replicas.names() == [MARK, LAYER_1]


def test_of_two_that_mark_a_prefix_at_once_the_later_withdraws(replicas):
    both = Bucket(replicas.settings, lambda: replicas.secret)
    empty = both.listing("v1")
    claim_of("ours").mark(both, empty)

    with pytest.raises(BucketError, match="belongs to the installation ours"):
        claim_of("another").mark(both, empty)
    assert replicas.names() == [MARK]


def test_after_a_wrong_key_is_mended_the_bucket_catches_up(replicas):
    unused = LAYER_1.replace(f"{1:016x}", f"{2:016x}")
    for name in (LAYER_1, unused):
        replicas.objects.put(name, b"layer")
    replicas.secret = key_of("writer") | {"AWS_SECRET_ACCESS_KEY": b"stale-pa55"}

    with capture_logs() as logged:
        store = replicas.lead()
        assert store.find(layer(1)) is None
        assert put(store, layer(3), b"new")
        assert store.find(layer(3)).read_bytes() == b"new"
        store.collect(OWNER, in_use=[layer(3).item], kept=[layer(1).item])

        replicas.secret = {"accesskey": b"writer\r\n", "secretkey": "writer-pa55".encode("utf-16")}
        eventually(lambda: store.last_error is None)

    assert [name.split(".")[1][-1] for name in replicas.names() if name != MARK] == ["1", "3"]
    assert store.find(layer(1)).read_bytes() == b"layer"
    errors = [entry["error"] for entry in logged if "bucket" in entry and "error" in entry]
    assert errors == [
        "cannot list the bucket: the secret key is wrong; correct the Secret of store.s3.secretName"
    ]


@pytest.mark.parametrize(
    ("secret", "settings", "said"),
    [
        (key_of("nobody"), {}, "does not know the key"),
        (key_of("writer"), {"bucket": "absent"}, "no such bucket"),
        (None, {}, "no such Secret"),
        ({"AWS_ACCESS_KEY_ID": b"writer"}, {}, "lacks the key AWS_SECRET_ACCESS_KEY or secretkey"),
        ({"accesskey": b"wri\nter", "secretkey": b"x"}, {}, "accesskey must be one line"),
        (key_of("writer") | {"ca.crt": b"junk"}, {}, "ca.crt"),
    ],
)
def test_a_mistake_is_named(s3, secret, settings, said):
    with pytest.raises(BucketError, match=said):
        Bucket(s3.new_prefix(**settings), lambda: secret).listing("v1")


def test_a_private_authority_is_trusted_once_the_secret_names_it(s3):
    secret = key_of("writer")
    ours = Bucket(s3.new_prefix(endpoint=s3.tls_url), lambda: secret)
    with pytest.raises(BucketError, match="certificate is not trusted"):
        ours.listing("v1")

    secret["ca.crt"] = s3.authority.cert_pem.bytes().replace(b"\n", b"\r\n")
    assert ours.listing("v1") == {}


def test_a_refusal_is_not_quoted():
    refusal = "400 Bad Request: <Code>InvalidToken</Code><Token-0>FwoGZXIvYXdzE</Token-0>"

    assert cause_of(refusal) == "it answered InvalidToken"


@pytest.mark.parametrize(
    "mistake",
    [
        {"endpoint": "https://user:pa55@s3.example.com"},
        {"endpoint": "s3.example.com"},
        {"endpoint": "http://s3:99999"},
        {"bucket": "s3://layers"},
        {"prefix": "ours/../theirs"},
    ],
)
def test_a_bad_setting_is_refused_by_name(mistake):
    with pytest.raises(ValidationError, match=next(iter(mistake))) as refusal:
        BucketSettings(**{"bucket": "layers", "secret_name": "key", **mistake})
    assert "pa55" not in str(refusal.value)


def test_a_key_that_may_only_read_still_gives_what_is_there(replicas):
    replicas.objects.put(LAYER_1, b"layer")
    replicas.secret = key_of("reader")
    store = replicas.lead()

    assert put(store, layer(2), b"new")

    assert "cannot write to the bucket: access is denied" in eventually(lambda: store.last_error)
    assert [store.find(layer(n)).read_bytes() for n in (1, 2)] == [b"layer", b"new"]


def test_what_is_listed_but_cannot_be_read_counts_as_absent_and_is_not_deleted(replicas):
    replicas.objects.put(LAYER_1, b"layer")
    replicas.objects.put(MARK, b"")
    replicas.secret = key_of("lister")
    store = replicas.lead()

    assert store.find(layer(1)) is None
    eventually(store.is_copied)

    assert not store.has(layer(1))
    assert "cannot read from the bucket: access is denied" in store.last_error
    assert replicas.names() == [MARK, LAYER_1]


def test_an_outage_tells_pods_why_the_store_is_empty(replicas, s3, tmp_path, monkeypatch):
    replicas.objects.put(LAYER_1, b"layer")
    monkeypatch.setattr(bucket, "SILENCE_SECONDS", 1)
    with Relay(s3.port) as relay:
        store = replicas.lead(endpoint=f"http://127.0.0.1:{relay.server_address[1]}")
        eventually(lambda: store.has(layer(1)))
        relay.shutdown()  # its port stays open, and nothing answers there
        relay.freeze()

        with ControlPort(tmp_path, store=store) as port:
            eventually(lambda: ask(port).status == 404)
            assert "the bucket: it does not answer" in ask(port).data.decode()
            assert ask(port, b"made again").status == 201
            assert ask(port).data == b"made again"


def test_a_pod_is_kept_waiting_while_its_layer_is_on_its_way(replicas, tmp_path):
    released = threading.Event()

    class Distant(Bucket):
        def read(self, path):
            released.wait(60)
            return super().read(path)

    replicas.objects.put(LAYER_1, b"layer")
    with ControlPort(tmp_path, store=replicas.lead(kind=Distant)) as port:
        assert ask(port).status == 409
        released.set()
        eventually(lambda: ask(port).data == b"layer")


def ask(port, body=None):
    port.tenants.callers["token"] = Caller(OWNER, "pod", [layer(1).item])
    return call_store(port.url, "token", OWNER.uid, f"layers/{1:016x}/x86_64", body)
