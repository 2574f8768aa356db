"""Orders of events that a real watch shows only by chance."""

from reconciler.api.labels import FUNCTION_NAME
from reconciler.cluster.watching import trim
from reconciler.kube.cache import Cache


def obj(version, name="a"):
    return {"metadata": {"namespace": "shop", "name": name, "resourceVersion": str(version)}}


def new_cache():
    return Cache(trim.whole, lambda old, new: None, FUNCTION_NAME)


def test_a_late_event_does_not_undo_our_own_write():
    cache = new_cache()
    cache.wrote(obj(7))

    cache.saw(None, "DELETED", obj(5))
    assert cache.version("shop", "a") == 7
    cache.saw(None, "DELETED", obj(8))
    assert cache.get("shop", "a") is None


def test_the_answer_to_a_write_does_not_revive_what_was_deleted_since():
    cache = new_cache()
    cache.saw(None, "ADDED", obj(7))
    cache.saw(None, "DELETED", obj(8))

    cache.wrote(obj(7))

    assert cache.get("shop", "a") is None


def test_a_list_drops_what_it_lacks_unless_that_was_written_later():
    cache = new_cache()
    cache.saw(None, "ADDED", obj(1, "gone"))
    cache.wrote(obj(9, "new"))

    cache.list_ended(None, 5, {cache.listed(obj(2, "kept"))})

    assert sorted(name for _, name in cache.names()) == ["kept", "new"]


def test_a_secret_is_kept_without_data_or_annotations():
    cache = Cache(trim.secret, lambda old, new: None, FUNCTION_NAME)
    secret = obj(1) | {"data": {"password": "CANARY"}}
    secret["metadata"]["annotations"] = {
        "kubectl.kubernetes.io/last-applied-configuration": "CANARY"
    }

    cache.wrote(secret)

    assert "CANARY" not in str(cache.get("shop", "a"))


def test_a_large_object_comes_back_whole():
    cache, large = new_cache(), obj(1) | {"spec": {"script": "é\n" * 50_000}}

    cache.wrote(large)

    assert cache.get("shop", "a") == large
