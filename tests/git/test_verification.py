"""Our verdict on signatures, beside that of `git verify-commit` and `git verify-tag`."""

import base64
import hashlib
import random
import time

import pytest
from cryptography.hazmat.primitives.asymmetric import ed25519
from dulwich.protocol import pkt_line

from auth import CredentialError
from auth.signers import read_keyring
from gitsync import GitError, GitSettings, Source, fetch
from gitsync.content.verification import Verification
from tests.git.reading import HANDLER, HostKeys
from tests.git.signing import LONG_AGO, Signing


@pytest.fixture(scope="module")
def signing():
    with Signing() as signing:
        signing.ann, signing.bob = signing.ssh_key("ann"), signing.ssh_key("bob")
        yield signing


def trusting(keys, mode="commit"):
    data = {name: text if isinstance(text, bytes) else text.encode() for name, text in keys.items()}
    return Verification(read_keyring("signers", data), mode)


def verdict(repo, keys, mode="commit", reference="main"):
    """The signer, or the reason and the message."""
    source = Source(str(repo.path), reference, verification=trusting(keys, mode))
    try:
        return fetch(source, GitSettings(allow_local=True), HostKeys()).signer
    except GitError as error:
        return f"{error.reason}: {error}"


def keys_of(signing, key):
    if isinstance(key, str):
        return {"team.asc": signing.public(key)}
    signing.allowed.write_text(f"{key.name}@example.com {signing.public(key)}")
    return {"allowed_signers": signing.allowed.read_text()}


def rewritten(repo, ref, old, new):
    """Points the ref to a copy of its object, with a change."""
    kind = repo.git("cat-file", "-t", ref)
    text = (repo.git("cat-file", kind, ref) + "\n").replace(old, new)
    copy = repo.git("hash-object", "-w", "-t", kind, "--stdin", stdin=text.encode())
    repo.git("update-ref", ref, copy)
    return copy


KINDS = {
    "pgp-ed25519": lambda signing, name: signing.pgp_key(name),
    "pgp-rsa": lambda signing, name: signing.pgp_key(name, "rsa2048"),
    "pgp-subkey": lambda signing, name: signing.pgp_key(name, subkey_expiry="1y"),
    "ssh-ed25519": lambda signing, name: signing.ssh_key(name),
    "ssh-ecdsa": lambda signing, name: signing.ssh_key(name, "ecdsa"),
    "ssh-rsa": lambda signing, name: signing.ssh_key(name, "rsa"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_good_and_altered_commits_and_tags(signing, git_server, kind):
    key = KINDS[kind](signing, kind)
    keys = keys_of(signing, key)
    for object_format in ("sha1", "sha256"):
        repo = git_server.create(object_format, object_format=object_format)
        commit, tag = signing.commit(repo, key, HANDLER), signing.tag(repo, key, "a/v1")
        assert all(signing.git_accepts(repo, each) for each in (commit, tag))
        signer = verdict(repo, keys, "both", "a/v1")
        assert signer.startswith(kind)
        assert f"{kind}@example.com" in signer

        stranger = verdict(repo, {"ann.sshpub": signing.public(signing.ann)})
        assert stranger.startswith(f"SignatureUntrusted: commit {commit[:7]} is signed by ")
        assert 'Secret "signers"' in stranger

        for mode, ref in (("commit", "refs/heads/main"), ("tag", "refs/tags/a/v1")):
            assert not signing.git_accepts(repo, rewritten(repo, ref, "Test <", "Mallory <"))
            assert verdict(repo, keys, mode, ref).startswith("SignatureInvalid")


@pytest.mark.parametrize("subkey", [False, True])
def test_a_key_that_has_expired_since(signing, repo, subkey):
    signing.pretend(LONG_AGO)
    key = signing.pgp_key(f"old{subkey}", **{"subkey_expiry" if subkey else "expiry": "30d"})
    commit = signing.commit(repo, key, HANDLER)
    signing.pretend(None)
    assert not signing.git_accepts(repo, commit)
    assert f"{key}, which expired on 2020-01-31" in verdict(repo, keys_of(signing, key))


@pytest.mark.parametrize("subkey", [False, True])
def test_a_key_that_was_revoked_since_even_beside_its_stale_copy(signing, repo, subkey):
    signing.pretend(LONG_AGO)
    key = signing.pgp_key(f"gone{subkey}", subkey_expiry="never" if subkey else None)
    commit, stale = signing.commit(repo, key, HANDLER), signing.public(key)
    signing.pretend(None)
    signing.revoke(key, subkey=subkey)
    assert not signing.git_accepts(repo, commit)
    assert verdict(repo, {"a.asc": stale}).startswith("gone")
    for text in (stale + signing.public(key), signing.public(key) + stale):
        assert f"{key}, which is revoked" in verdict(repo, {"a.asc": text})


@pytest.mark.parametrize(
    ("options", "is_good"),
    [
        ('namespaces="file,g?t",Valid-After="20200101Z"', True),
        ('namespaces="*,!git"', False),
        ('valid-before="202001011200"', False),
        ('valid-after="29990101"', False),
        ("cert-authority", False),
    ],
)
def test_the_options_of_allowed_signers(signing, repo, options, is_good):
    commit = signing.commit(repo, signing.ann, HANDLER)
    text = f"# The team\n\nann@example.com {options} {signing.public(signing.ann)}"
    signing.allowed.write_text(text)
    assert signing.git_accepts(repo, commit) == is_good
    ours = verdict(repo, {"allowed_signers": text.replace("\n", "\r\n").encode("utf-16")})
    assert ours.startswith("ann@example.com (" if is_good else "SignatureUntrusted")


@pytest.mark.parametrize(
    ("principal", "validity", "is_good"),
    [
        ("cy@example.com", "-1h:+1h", True),
        ("cy@other.test", "-1h:+1h", False),
        ("cy@example.com", "-2h:-1h", False),
    ],
)
def test_a_certificate_of_a_trusted_authority(signing, repo, principal, validity, is_good):
    certify = ("-q", "-s", signing.ann, "-I", "id", "-n", principal, "-V", validity)
    signing.run("ssh-keygen", *certify, f"{signing.bob}.pub")
    commit = signing.commit(repo, signing.home / "bob-cert.pub", HANDLER)
    signing.allowed.write_text(f"*@example.com cert-authority {signing.public(signing.ann)}")
    assert signing.git_accepts(repo, commit) == is_good
    ours = verdict(repo, {"allowed_signers": signing.allowed.read_text()})
    assert ours.startswith(principal if is_good else "SignatureUntrusted")


@pytest.mark.parametrize("namespace", [b"git", b"file"])
def test_a_hardware_key(signing, repo, namespace):
    """No such device is here, so the signature is made by hand, and ssh-keygen confirms it."""

    def strings(*values):
        return b"".join(len(value).to_bytes(4) + value for value in values)

    key, kind = ed25519.Ed25519PrivateKey.generate(), b"sk-ssh-ed25519@openssh.com"
    public = strings(kind, key.public_key().public_bytes_raw(), b"ssh:")
    payload = repo.git("cat-file", "commit", "main").encode() + b"\n"
    terms, touch = strings(namespace, b"", b"sha512"), b"\1\0\0\0\7"
    signed = hashlib.sha256(b"SSHSIG" + terms + strings(hashlib.sha512(payload).digest())).digest()
    proof = strings(kind, key.sign(hashlib.sha256(b"ssh:").digest() + touch + signed)) + touch
    blob = base64.b64encode(b"SSHSIG\0\0\0\1" + strings(public) + terms + strings(proof)).decode()
    header = f"\ngpgsig -----BEGIN SSH SIGNATURE-----\n {blob}\n -----END SSH SIGNATURE-----\n\n"
    commit = rewritten(repo, "refs/heads/main", "\n\n", header)
    signing.allowed.write_text(f"di {kind.decode()} {base64.b64encode(public).decode()}\n")
    ours = verdict(repo, {"allowed_signers": signing.allowed.read_text()})
    assert ours.startswith("di (sk-") == signing.git_accepts(repo, commit) == (namespace == b"git")


def test_each_mode_wants_its_own_signature(signing, repo):
    keys = {"team.sshpub": signing.public(signing.ann) + signing.public(signing.bob)}
    signing.tag(repo, signing.bob, "tag-only")
    signing.commit(repo, signing.ann, {"handler.py": "two"})
    signing.tag(repo, signing.bob, "both")
    repo.git("tag", "light")
    repo.git("tag", "-a", "-m", "Release", "unsigned")
    repo.git("update-ref", "refs/tags/renamed", "refs/tags/both")
    expected = {
        "main": ["ann", "SignatureMissing:", "SignatureMissing:"],
        "tag-only": ["SignatureMissing:", "bob", "SignatureMissing:"],
        "both": ["ann", "bob", "bob"],
        "light": ["ann", "SignatureMissing:", "SignatureMissing:"],
        "unsigned": ["ann", "SignatureMissing:", "SignatureMissing:"],
        "renamed": ["ann", "SignatureInvalid:", "SignatureInvalid:"],
    }
    assert expected == {
        name: [verdict(repo, keys, mode, name).split()[0] for mode in ("commit", "tag", "both")]
        for name in expected
    }
    assert " and ann (" in verdict(repo, keys, "both", "both")


def test_a_signed_tag_vouches_for_no_other_commit_than_its_own(signing, git_server, repo, caller):
    tag, other = signing.tag(repo, signing.ann, "v1"), repo.commit({"handler.py": "unsigned"})

    def lie(http):
        kind = {"Content-Type": "application/x-git-upload-pack-result"}
        if b"command=ls-refs" in http.record.body:
            listing = pkt_line(f"{tag} refs/tags/v1 peeled:{other}\n".encode())
            return http.reply(200, kind, listing + b"0000")
        want = pkt_line(f"want {tag}\n".encode())
        http.record.body = http.record.body.replace(
            want, want + pkt_line(f"want {other}\n".encode())
        )
        return False

    git_server.intercept = lie
    caller.follow(
        "f", repo.url, "", "v1", verification=trusting(keys_of(signing, signing.ann), "tag")
    )
    caller.fails("f", "SignatureMissing")


def test_each_follower_is_judged_by_its_own_keys_as_they_are_now(signing, git_server, repo, caller):
    ann, bob = (trusting(keys_of(signing, key)) for key in (signing.ann, signing.bob))
    commit = signing.commit(repo, signing.ann, {"handler.py": "two"})
    caller.follow("anyone", repo.url)
    caller.sees("anyone", commit)
    caller.follow("f", repo.url, have=commit, verification=bob)
    caller.fails("f", "SignatureUntrusted")
    git_server.requests.clear()
    assert caller.sync("f").error
    assert not git_server.fetches

    caller.edit("f", verification=ann)
    assert caller.sees("f", commit).signer.startswith("ann@")
    assert caller.sync("f").signer.startswith("ann@")
    assert len(git_server.fetches) == 1  # the commit, and none of its files
    caller.edit("f", verification=bob)
    caller.fails("f", "SignatureUntrusted")

    unsigned = repo.commit({"handler.py": "three"})
    assert caller.sync("f").error.reason == "SignatureMissing"
    caller.sees("anyone", unsigned)
    assert "f" not in caller.snapshots


def test_a_tag_that_is_signed_anew_is_judged_anew(signing, repo, caller):
    verification = trusting(keys_of(signing, signing.ann), "tag")
    caller.follow("f", repo.url, reference="semver:^1", verification=verification)
    for key, is_good in ((signing.bob, False), (signing.ann, True), (signing.bob, False)):
        signing.tag(repo, key, "v1.0.0")
        assert (caller.sync("f").error is None) == is_good
    assert caller.files("f") == HANDLER


@pytest.mark.parametrize(
    ("data", "remedy"),
    [
        ({}, "holds no key"),
        ({"a.asc": "\n", "allowed_signers": "# nobody\n"}, "holds no key"),
        ({"a.asc": "CANARY"}, "a.asc in .* gpg --export"),
        ({"a.pub": "ssh-ed25519 AAAA"}, r"ends in \.sshpub"),
        ({"a.sshpub": "\nCANARY"}, "line 2"),
        ({"allowed_signers": "KEY"}, "PRINCIPALS"),
        ({"allowed_signers": "ann verify-required KEY"}, "The options are"),
        ({"allowed_signers": "ann valid-before=soon KEY"}, "line 1"),
    ],
)
def test_an_unusable_secret_fails_closed(signing, data, remedy):
    with pytest.raises(CredentialError, match=remedy) as refusal:
        trusting(
            {name: text.replace("KEY", signing.public(signing.ann)) for name, text in data.items()}
        )
    assert "CANARY" not in str(refusal.value)


@pytest.mark.parametrize("kind", ["pgp-ed25519", "ssh-ed25519", "ssh-ecdsa"])
def test_a_damaged_signature_gets_a_verdict_and_vouches_for_nothing_else(signing, repo, kind):
    key = KINDS[kind](signing, f"damaged-{kind}")
    verification, commit = trusting(keys_of(signing, key)), signing.commit(repo, key, HANDLER)
    text = repo.git("cat-file", "commit", commit).encode() + b" and more\n"
    for seed in range(200):
        chance = random.Random(seed)
        at = chance.randrange(text.index(b"gpgsig"), text.index(b"-----END"))
        damaged = (
            text[:at] + bytes([chance.choice(b"A/z9\xff")]) + text[at + chance.choice([1, 1, 5]) :]
        )
        with pytest.raises(GitError, match=commit[:7]):
            verification.signer(commit, damaged, "", None, time.time())


def test_a_binary_openpgp_key_is_known_by_its_name(signing, repo, tmp_path):
    key = signing.pgp_key("binary")
    signing.commit(repo, key, HANDLER)
    signing.gpg("--output", tmp_path / "key", "--export", key)
    binary = (tmp_path / "key").read_bytes()
    for keys in ({"a.gpg": binary}, {"a.pub": signing.public(key).encode("utf-16")}):
        assert verdict(repo, keys).startswith("binary")
    with pytest.raises(CredentialError, match=r"a\.asc in .* --armor, or name it NAME\.gpg"):
        trusting({"a.asc": binary})
