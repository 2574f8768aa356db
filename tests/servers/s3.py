"""A real S3 server, SeaweedFS, on loopback."""

import itertools
import json
import subprocess
from pathlib import Path

import pytest
import trustme
import urllib3

from reconciler.store import BucketSettings
from tests.servers.ports import free_ports
from tests.servers.programs import require
from tests.waiting import eventually

# What each user may do. Its key's ID is its name.
USERS = {"writer": ["Read", "Write", "List"], "reader": ["Read", "List"], "lister": ["List"]}

_numbers = itertools.count()


def key_of(user):
    """The data of a Secret."""
    return {"AWS_ACCESS_KEY_ID": user.encode(), "AWS_SECRET_ACCESS_KEY": f"{user}-pa55".encode()}


class S3Server:
    def __init__(self, folder):
        self._folder = folder
        parts = ("master", "volume", "filer", "s3")
        flags = [f"-{part}.port{kind}" for part in parts for kind in ("", ".grpc")]
        flags.append("-s3.port.https")
        self._ports = dict(zip(flags, free_ports(len(flags)), strict=True))
        self.port = self._ports["-s3.port"]
        self.url = f"http://127.0.0.1:{self.port}"
        self.tls_url = f"https://127.0.0.1:{self._ports['-s3.port.https']}"
        self.authority = trustme.CA()

    def __enter__(self):
        identities = [
            {
                "name": user,
                "credentials": [{"accessKey": user, "secretKey": f"{user}-pa55"}],
                "actions": actions,
            }
            for user, actions in USERS.items()
        ]
        (self._folder / "s3.json").write_text(json.dumps({"identities": identities}))
        certificate = self.authority.issue_cert("127.0.0.1")
        certificate.private_key_and_cert_chain_pem.write_to_path(self._folder / "tls.pem")
        flags = "-dir=. -ip=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=1024"
        flags += " -volume.max=20 -volume.minFreeSpace=0 -filer.localSocket=filer.sock"
        flags += " -s3 -s3.config=s3.json -s3.port.iceberg=0 -s3.localSocket=s3.sock"
        flags += " -s3.cert.file=tls.pem -s3.key.file=tls.pem"
        flags += " -master.peers=none"  # or it would wait for an election
        ports = [f"{flag}={port}" for flag, port in self._ports.items()]
        with (self._folder / "log").open("w") as log:
            self._process = subprocess.Popen(
                [require("weed"), "server", *flags.split(), *ports],
                cwd=self._folder,
                # Before a second volume, it would wait 15 s for servers that might yet join.
                env={"WEED_MASTER_VOLUME_GROWTH_COPY_1": "1"},
                stdout=log,
                stderr=log,
            )
        try:
            eventually(self._is_ready, timeout=120, every=0.2)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        for port in self._ports.values():
            for leftover in Path("/tmp").glob(f"seaweedfs-*-{port}.sock"):
                leftover.unlink()

    def new_prefix(self, **settings):
        prefix = f"team/{next(_numbers)}-cluster"  # none begins with another
        usual = {"endpoint": self.url, "bucket": "layers", "prefix": prefix, "secret_name": "key"}
        return BucketSettings(**usual | settings)

    def client(self, prefix=None):
        """To look into the bucket, and to meddle."""
        from obstore.store import S3Store

        return S3Store(
            "layers",
            prefix=prefix,
            endpoint=self.url,
            access_key_id="writer",
            secret_access_key="writer-pa55",
            client_options={"allow_http": True},
            retry_config={"max_retries": 0},
        )

    def names(self, prefix):
        return sorted(each["path"] for each in self.client(prefix).list().collect())

    def _is_ready(self):
        from obstore.exceptions import BaseError

        if self._process.poll() is not None:
            raise RuntimeError(f"weed exited:\n{(self._folder / 'log').read_text()[-3000:]}")
        try:
            filer = f"http://127.0.0.1:{self._ports['-filer.port']}"
            urllib3.request("POST", f"{filer}/buckets/layers/", retries=False)
            self.client().put("ready", b"yes" * 1000)
        except (urllib3.exceptions.HTTPError, BaseError, OSError):
            return False
        return True


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    with S3Server(tmp_path_factory.mktemp("s3")) as server:
        yield server
