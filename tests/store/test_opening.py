"""The store that the controller's settings describe."""

import pytest

from reconciler.cluster.storage.store import check_tls
from reconciler.store import BucketError


@pytest.mark.parametrize(
    ("endpoint", "listed", "proxy", "is_refused"),
    [
        ("", [], "", False),
        ("https://s3.example.test", [], "", False),
        ("http://minio.tools.svc:9000", [], "", False),
        ("http://s3.example.test:9000", ["s3.example.test"], "", False),
        ("http://s3.example.test:9000", [], "", True),
        ("http://minio.tools.svc:9000", [], "http://proxy.example.test", True),
    ],
)
def test_the_bucket_is_signed_in_to_only_over_tls(monkeypatch, endpoint, listed, proxy, is_refused):
    monkeypatch.setattr("os.environ", {"HTTP_PROXY": proxy})
    if is_refused:
        with pytest.raises(BucketError, match=r"git\.plainHttpHosts") as refusal:
            check_tls(endpoint, listed)
        assert "example" not in str(refusal.value)
    else:
        check_tls(endpoint, listed)
