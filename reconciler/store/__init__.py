"""Keeps what is too large for Secrets, and hands it to the pods of the Function that owns it.

A layer is a pod's installed dependencies or build output. A source is a large revision's files.
Either can be made again, so the store may lose its disk at any time. It never looks inside them.
"""

from reconciler.store.bucket import Bucket, BucketError, BucketSettings
from reconciler.store.claim import Claim
from reconciler.store.disk import Store, StoreFull
from reconciler.store.items import Item, Owner, Slot
from reconciler.store.routes import add_store_routes, store_path
from reconciler.store.shared import SharedStore
from reconciler.store.tenants import Caller, Unavailable

__all__ = [
    "Bucket",
    "BucketError",
    "BucketSettings",
    "Caller",
    "Claim",
    "Item",
    "Owner",
    "SharedStore",
    "Slot",
    "Store",
    "StoreFull",
    "Unavailable",
    "add_store_routes",
    "store_path",
]
