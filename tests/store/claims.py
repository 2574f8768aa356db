"""Installations that share a bucket."""

from reconciler.store import Claim
from tests.store.harness import OWNER

MARK = "v1/installation.ours"


def claim_of(installation="ours", owners=(OWNER,)):
    return Claim(lambda: installation, lambda owner: owner in owners)
