"""A handler starts in its source, and may also name its files as on Kyma."""

import pytest

ABOVE = {"python": "kubeless", "nodejs": "function"}
HANDLERS = {
    "handler.py": """
import glob, os, pathlib, subprocess

def main(event, context):
    if name := event.req.query.read:
        return [open(name).read(), subprocess.getoutput(f"cat {name}")]
    return [
        glob.glob("**/*.txt", recursive=True),
        [str(path) for each in ("*.txt", "*/*.txt") for path in pathlib.Path().glob(each)],
        [f"{at}/{name}"[2:] for at, _, names in os.walk(".", followlinks=True) for name in names],
        [f"{at}/{it}"[2:] for at, _, its, _ in os.fwalk(follow_symlinks=True) for it in its],
        [name for top in os.listdir() for name in glob.glob(f"{top}/*") or [top]],
    ]
""",
    "handler.js": """
const fs = require('fs');
const walk = (at, list) => list(at).flatMap((name) =>
  fs.statSync(`${at}/${name}`).isDirectory() ? walk(`${at}/${name}`, list) : `${at}/${name}`);

exports.main = async ({ extensions: { request: { query: { read } } } }) => read
  ? [fs.readFileSync(read, 'utf8'), `${require('child_process').execSync(`cat ${read}`)}`]
  : [
      fs.readdirSync(__dirname, { recursive: true }),
      await fs.promises.readdir('.', { recursive: true }),
      await new Promise((done) => fs.readdir('.', { recursive: true }, (_, all) => done(all))),
      walk('.', (await import('node:fs')).readdirSync).map((name) => name.slice(2)),
    ];
""",
}


@pytest.mark.parametrize("has_own_folder", [False, True])
def test_each_file_opens_and_a_walk_finds_it_once(start, language, has_own_folder):
    above = ABOVE[language]
    texts = {"word.txt": "tea", "data/price.txt": "3"}
    if has_own_folder:
        texts[f"{above}/word.txt"] = "coffee"
    server = start(language, HANDLERS | texts)

    assert server.call("/?read=word.txt").json == ["tea"] * 2
    assert (
        server.call(f"/?read=./{above}/word.txt").json
        == [texts.get(f"{above}/word.txt", "tea")] * 2
    )
    for walked in server.call("/").json:
        assert sorted(name for name in walked if name.endswith(".txt")) == sorted(texts)


def test_a_nodejs_handler_in_a_package_of_its_own_finds_the_source_too(start):
    files = {"api/handler.js": HANDLERS["handler.js"], "api/package.json": "{}", "api/a.txt": "a"}
    server = start("nodejs", files, HANDLER_PATH="./function/api/handler.js")

    for name in ("a.txt", "function/api/a.txt"):
        assert server.call(f"/?read={name}").json == ["a"] * 2
