"""Which files a folder of a commit stands for, and the bundle that carries them."""

import io
import os
import posixpath
import subprocess
import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitsync import File, GitError, GitSettings, Snapshot, Source, fetch
from gitsync.content.discovery import FolderPatterns
from gitsync.content.scanner import FolderScanner
from gitsync.paths import is_safe_name, parse_base_dir
from tests.git.reading import HANDLER, HostKeys, ask_once, contents, files, read, refused
from tests.servers.git_http import GIT_ENVIRONMENT, Executable, Link

LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 12345\n"


def test_base_dir_may_be_spelled_in_many_ways(repo, caller):
    repo.commit({"fn/handler.py": "two"})
    root, folder = {**HANDLER, "fn/handler.py": "two"}, {"handler.py": "two"}
    expected = dict.fromkeys(["", "/", "."], root)
    expected |= dict.fromkeys(["fn", "/fn/", "./fn", "x/../fn", " fn "], folder)
    for spelling, wanted in expected.items():
        caller.follow(spelling, repo.url, spelling)
        caller.answer(spelling)
        assert caller.files(spelling) == wanted


def test_a_base_dir_that_is_no_folder_of_the_commit_is_named(repo):
    assert "leaves the repository" in refused("InvalidBaseDir", repo.url, "../fn")
    assert '"a/fn" does not exist' in refused("BaseDirNotFound", repo.url, "a/fn")
    assert "is a file" in refused("BaseDirNotFound", repo.url, "handler.py")


@given(st.lists(st.sampled_from(["a", "b c", ".", "..", "", "...", "é"]), max_size=6))
def test_base_dir_is_normalised_as_a_path_is(names):
    text = "/".join(names)
    normal = posixpath.normpath(f"./{text}").split("/")
    if normal[0] == "..":
        with pytest.raises(GitError):
            parse_base_dir(text)
    else:
        assert parse_base_dir(text) == tuple(name for name in normal if name != ".")


def test_a_bundle_keeps_dotfiles_modes_and_any_name(repo, tmp_path):
    names = [".env", ".github/ci", "-rf", "a b\n$(c)'\"\\", "日本語", os.fsdecode(b"\xff")]
    names += ["/".join(["n" * 200] * 3), "node_modules/x/index.js"]
    committed = {name: f"file {number}" for number, name in enumerate(names)}
    committed |= {"run.sh": Executable("true"), "empty": ""}
    repo.commit({f"fn/{name}": text for name, text in committed.items()})

    subprocess.run(["tar", "-xz", "-C", tmp_path], input=read(repo.url, "fn").archive(), check=True)
    unpacked = {str(p.relative_to(tmp_path)): p for p in tmp_path.rglob("*") if p.is_file()}
    assert {name: path.read_text() for name, path in unpacked.items()} == committed
    assert [name for name, path in unpacked.items() if os.access(path, os.X_OK)] == ["run.sh"]


safe_names = st.text(min_size=1, max_size=60).filter(is_safe_name)
safe_paths = st.lists(safe_names, min_size=1, max_size=3).map("/".join)


@given(st.dictionaries(safe_paths, st.tuples(st.binary(max_size=600), st.booleans()), max_size=4))
def test_a_bundle_holds_its_files_whatever_their_order(described):
    given_files = [File(path, *rest) for path, rest in described.items()]
    archive = Snapshot.of(given_files).archive()
    assert archive == Snapshot.of(reversed(given_files), "another commit").archive()
    with tarfile.open(fileobj=io.BytesIO(archive), encoding="utf-8") as tar:
        assert {m.name: (tar.extractfile(m).read(), m.mode == 0o755) for m in tar} == described


@given(st.lists(st.sampled_from(["a", "..", ".", "", ".GIT", "\0"]), min_size=1, max_size=4))
def test_no_path_leaves_a_bundle(names):
    file = File("/".join(names), b"")
    if set(names) == {"a"}:
        assert Snapshot.of([file]).files == (file,)
    else:
        with pytest.raises(GitError, match="safe to unpack"):
            Snapshot.of([file])


def commit_with_tree(repo, content):
    """git's porcelain refuses to make these, but a server passes them on."""
    tree = repo.git("hash-object", "-w", "-t", "tree", "--literally", "--stdin", stdin=content)
    repo.git("update-ref", "refs/heads/main", repo.git("commit-tree", "-m", "Odd", tree))


@pytest.mark.parametrize("name", ["..", ".", ".git", "a/../../b", "/absolute", "n" * 256])
def test_a_tree_entry_that_cannot_be_unpacked_safely_is_refused(repo, name):
    blob = bytes.fromhex(repo.git("rev-parse", "main:handler.py"))
    commit_with_tree(repo, b"100644 %s\0%s" % (name.encode(), blob))
    assert ask_once(repo.url).reason in {"UnsafePath", "CommitCorrupt"}


def test_the_digest_changes_only_with_the_folders_own_files(repo, caller):
    repo.commit({"a/handler.py": "a", "a/lib": Link("../shared"), "b/handler.py": "b"})
    repo.commit({"shared/lib.py": "1", "a/.sourceignore": "*.md"})
    for name in "ab":
        caller.follow(name, repo.url, name)
        caller.answer(name)

    def changed_by(change):
        before = {name: snapshot.digest for name, snapshot in caller.snapshots.items()}
        pushed = repo.commit(change)
        caller.sync("a")
        return [
            n for n in "ab" if caller.sees(n, pushed) and caller.snapshots[n].digest != before[n]
        ]

    assert changed_by({"README.md": "new", "a/notes.md": "ignored"}) == []
    assert changed_by({"a/handler.py": "A"}) == ["a"]
    assert changed_by({"shared/lib.py": "2"}) == ["a"]
    assert changed_by({"b/handler.py": Executable("b")}) == ["b"]
    assert changed_by({"b/handler.py": None, "b/renamed.py": Executable("b")}) == ["b"]


def test_links_are_resolved_within_the_commit(repo):
    repo.commit(
        {
            "shared/lib.py": "lib",
            "shared/deep/up.py": Link("../lib.py"),
            "fn/lib": Link("../shared"),
            "fn/main.py": Link("./lib/deep/../../handler.py"),
            "current": Link("fn/"),
        }
    )
    expected = {"lib/lib.py": "lib", "lib/deep/up.py": "lib", "main.py": "one"}
    assert files(repo.url, "fn") == files(repo.url, "current") == expected
    repo.commit({"fn/lib": None, "fn/main.py": "own"})
    assert files(repo.url, "fn") == {"main.py": "own"}
    assert files(repo.url, "shared")["lib.py"] == "lib"


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        ("link", "SymlinkLoop"),
        (".", "SymlinkLoop"),
        ("../../functions.git/config", "SymlinkEscapes"),
        (__file__, "SymlinkEscapes"),
        ("missing", "SymlinkBroken"),
        ("handler.py/below", "SymlinkBroken"),
    ],
    ids=lambda text: text[-14:],
)
def test_a_link_that_leads_nowhere_is_refused_by_name(repo, target, reason):
    repo.commit({"fn/handler.py": "one", "fn/link": Link(target), "ok/handler.py": "one"})
    assert '"fn/link"' in refused(reason, repo.url, "fn")
    assert files(repo.url, "ok") == HANDLER


def test_an_lfs_pointer_is_refused_by_name_unless_it_is_left_out(repo):
    attributes = "*.bin filter=lfs diff=lfs merge=lfs -text\n"
    repo.commit({"model.bin": LFS_POINTER, ".gitattributes": attributes})
    assert '"model.bin"' in refused("LFSNotSupported", repo.url)
    repo.commit({".sourceignore": ".*\n*.bin\n"})
    assert files(repo.url) == HANDLER


def test_ignored_files_are_not_even_downloaded(git_server, repo):
    repo.commit(
        {
            ".sourceignore": "# for all\r\n*.md\r\n/fn/docs/\r\n",
            "fn/.sourceignore": "!KEEP.md\ntests/\n.*ignore\n",
            "fn/.gitignore": "handler.py",
            "fn/handler.py": "one",
            "fn/KEEP.md": "kept",
            "fn/README.md": os.urandom(50_000),
            "fn/docs/page": os.urandom(50_000),
            "fn/lib/tests/broken": Link("/"),
        }
    )
    assert files(repo.url, "fn") == {**HANDLER, "KEEP.md": "kept"}
    assert sum(request.sent for request in git_server.requests) < 5000


@pytest.mark.parametrize(
    ("patterns", "reason"),
    [
        ("*", "SourceEmpty"),
        ("#" * 70_000, "InvalidIgnoreFile"),
    ],
    ids=["everything", "long"],
)
def test_an_ignore_file_that_cannot_be_used_is_named(repo, patterns, reason):
    repo.commit({".sourceignore": patterns})
    assert ".sourceignore" in refused(reason, repo.url)


def test_a_checkout_on_disk_gives_the_same_snapshot_as_its_commit(repo, tmp_path):
    repo.commit({"fn/run": Executable("x"), "fn/h.py": Link("../handler.py"), "fn/a.md": "left"})
    repo.commit({".sourceignore": "*.md", ".gitignore": "*.pyc"})
    subprocess.run(["git", "clone", "-q", repo.path, tmp_path], env=GIT_ENVIRONMENT, check=True)
    (tmp_path / "fn/h.pyc").write_text("never committed")

    on_disk = Snapshot.of_folder(tmp_path, GitSettings(), "fn")
    assert contents(on_disk) == {"run": "x", "h.py": "one"}
    assert on_disk.digest == read(repo.url, "fn").digest == read(str(tmp_path), "fn").digest


def test_a_source_can_be_fetched_once_with_no_poller(repo):
    assert fetch(Source(repo.url), GitSettings(), HostKeys()) == read(repo.url)
    with pytest.raises(GitError, match="does not exist"):
        fetch(Source(repo.url, base_dir="missing"), GitSettings(), HostKeys())


def test_a_subject_is_one_short_line(repo):
    repo.commit({"handler.py": "two"}, "Fix \x1b[31mit " + "x" * 500)
    subject = read(repo.url).subject
    assert (subject[:11], len(subject)) == ("Fix  [31mit", 200)


def authored(repo, name):
    """A new commit of the files at HEAD, whose author is not its committer."""
    text = b"tree %s\nauthor %s <a@example.com> 1 +0000\n" % (
        repo.git("rev-parse", "HEAD^{tree}").encode(),
        name,
    )
    text += b"committer Bot <b@example.com> 1 +0000\n\nauthor Other <c@example.com>\n"
    return repo.git("hash-object", "-w", "-t", "commit", "--stdin", stdin=text)


@pytest.mark.parametrize(
    ("name", "author"),
    [
        ("Zoë O'Neil".encode(), "Zoë O'Neil"),
        (b"Zo\xeb", "Zo\ufffd"),
        (b"", ""),
        (b"A\x1b[31m" + b"x" * 500, "A [31m" + "x" * 194),
    ],
    ids=["utf-8", "latin-1", "nameless", "long"],
)
def test_an_author_is_a_short_printable_name_with_no_address(repo, name, author):
    repo.git("update-ref", "refs/heads/main", authored(repo, name))
    assert read(repo.url).author == author


def test_a_list_of_folders_and_the_files_that_come_with_it_name_the_author(repo):
    source = Source(
        repo.url, scanner=FolderScanner(FolderPatterns(["."], ["handler.py"], ()), lambda _: (), 1)
    )
    fetch(source, GitSettings(), HostKeys())
    repo.commit({"more.py": ""})
    repo.git("update-ref", "refs/heads/main", authored(repo, b"Ada"))

    listed = fetch(source, GitSettings(), HostKeys())

    assert (listed.author, listed.snapshots[""].author) == ("Ada", "Ada")
