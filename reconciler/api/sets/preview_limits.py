"""How a preview runs. Its code is not merged, so by default it gets no credential."""

from reconciler.api.function.spec import Function
from reconciler.api.sets.membership import PREVIEW_LABEL, membership_of

PACKAGE_REGISTRY, SERVICE_ACCOUNT_TOKEN = "packageRegistry", "serviceAccountToken"
"""What `Membership.trusted_with` may hold."""
PUBLISHER = "PUBLISHER_PROXY_ADDRESS"
"""The variable that leads to production's event bus."""


def preview_labels(function: Function) -> dict[str, str]:
    """For NetworkPolicies."""
    number = function.metadata.labels.get(PREVIEW_LABEL)
    return {} if number is None else {PREVIEW_LABEL: number}


def is_withheld(function: Function, credential: str) -> bool:
    if not preview_labels(function):
        return False
    membership = membership_of(function)
    return membership is None or credential not in membership.trusted_with
