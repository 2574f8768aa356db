"""The store's files: whole or absent, under a cap, and collected. With a bucket and without."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reconciler.store import (
    Bucket,
    Item,
    Owner,
    SharedStore,
    Slot,
    Store,
    StoreFull,
)
from reconciler.store.disk import DigestMismatch
from reconciler.store.items import parse_path, path_of
from tests.servers.s3 import key_of
from tests.store.claims import MARK, claim_of
from tests.store.harness import OWNER, layer, put, sha256
from tests.waiting import eventually


def source(content):
    return Slot(OWNER, Item.source(sha256(content)))


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


@pytest.fixture(params=["folder", "bucket"])
def store(request, tmp_path):
    if request.param == "folder":
        yield Store(tmp_path, max_size=100)
        return
    s3 = request.getfixturevalue("s3")
    settings = s3.new_prefix()
    store = SharedStore(tmp_path, 100, Bucket(settings, lambda: key_of("writer")), claim_of("ours"))
    store.start(lambda *_: True)
    yield store
    # Whatever the test did, the bucket comes to hold what the folder does.
    eventually(store.is_copied)
    store.close()
    in_folder = [path.relative_to(tmp_path).as_posix() for path in files_in(tmp_path)]
    assert s3.names(settings.prefix) == sorted([*in_folder, MARK])


def test_the_first_upload_wins(store):
    assert [put(store, layer(1), content) for content in (b"first", b"second")] == [True, False]
    assert store.find(layer(1)).read_bytes() == b"first"


@pytest.mark.parametrize("sent", [b"other", b"firs", b"first and more"])
def test_other_bytes_than_announced_leave_nothing(store, tmp_path, sent):
    with pytest.raises(DigestMismatch):
        store.put(layer(1), [sent], size=5, sha256=sha256(b"first"))

    assert files_in(tmp_path) == []
    assert put(store, layer(1), bytes(100))


def test_an_upload_under_way_is_not_found(store):
    def chunks():
        yield b"fir"
        assert store.find(layer(1)) is None
        yield b"st"

    assert store.put(layer(1), chunks(), size=5, sha256=sha256(b"first"))


def test_room_is_made_from_what_no_pod_uses_and_then_from_the_least_read(store):
    for number in range(4):
        put(store, layer(number), bytes(25))
    store.collect(OWNER, in_use=[layer(n).item for n in range(3)], kept=[layer(3).item])
    store.find(layer(0))

    put(store, layer(4), bytes(50))

    assert [number for number in range(5) if store.find(layer(number))] == [0, 2, 4]


def test_a_namespace_crowds_out_only_those_that_hold_more(store):
    small, large = (OWNER._replace(namespace=name) for name in ("small", "large"))
    hoard = Slot(large, Item.source(sha256(bytes(80))))
    put(store, layer(1, small), bytes(20))
    put(store, hoard, bytes(80))

    with pytest.raises(StoreFull):
        put(store, layer(1, large), bytes(20))
    put(store, layer(2, small), bytes(20))

    assert [bool(store.find(slot)) for slot in (layer(1, small), hoard)] == [True, False]


def test_a_source_in_use_is_not_evicted_for_a_layer_of_its_namespace(store):
    put(store, source(bytes(80)), bytes(80))

    with pytest.raises(StoreFull):
        put(store, layer(1), bytes(30))

    assert store.find(source(bytes(80)))


def test_what_no_revision_uses_is_collected(store, tmp_path):
    predecessor, neighbour = OWNER._replace(uid="ff"), OWNER._replace(name="mail")
    slots = [layer(1), layer(2), layer(1, predecessor), layer(1, neighbour)]
    for slot in slots:
        put(store, slot, b"layer")

    store.collect(OWNER, in_use=[], kept=[layer(1).item])
    assert [bool(store.find(slot)) for slot in slots] == [True, False, False, True]

    store.sweep(lambda *_: False)
    assert files_in(tmp_path) == []


def test_a_volume_in_format_1_is_read_and_damage_is_noticed(tmp_path):
    folder = tmp_path / "v1" / "shop_orders_0a1b2c3d"
    folder.mkdir(parents=True)
    for number, content in ((1, b"layer"), (2, b"damaged")):
        (folder / f"layer.{number:016x}.x86_64.{sha256(b'layer')}").write_bytes(content)

    store = Store(tmp_path, max_size=100)

    assert store.find(layer(1)).read_bytes() == b"layer"
    assert store.find(layer(2)) is None
    assert len(files_in(tmp_path)) == 1


@given(st.tuples(*[st.text("a0./_-\n", max_size=4)] * 4))
def test_a_file_name_stays_in_its_folder_and_names_one_slot(parts):
    *owner, platform = parts
    slot = Slot(Owner(*owner), Item.layer("0" * 16), platform)
    try:
        path = path_of(slot, "0" * 64)
    except ValueError:
        return
    assert len(path.parts) == 2
    assert ".." not in path.parts
    assert parse_path(str(path)) == (slot, "0" * 64)
