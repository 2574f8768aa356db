"""What `npm start`, a Procfile's web line or `main` runs is what is served."""

import json
import random
import subprocess

import psutil
import pytest

from tests.local.harness import is_running
from tests.waiting import eventually

FACTS = """{ file: process.argv[1].split('/function/')[1], words: process.argv.slice(2),
  folder: require('path').basename(process.cwd()), flags: process.execArgv,
  title: process.title, ...process.env }"""
SERVER = f"""if (require.main === module) require('http')
  .createServer((_, res) => res.end(JSON.stringify({FACTS}))).listen(3000);"""
AS_MODULE = f"""import {{ createRequire }} from 'module'; import {{ fileURLToPath }} from 'url';
const require = createRequire(import.meta.url);
if (import.meta.main ?? process.argv[1] === fileURLToPath(import.meta.url)) require('http')
  .createServer((_, res) => res.end(JSON.stringify({FACTS}))).listen(3000);"""
PROGRAM = f"#!/usr/bin/env node\n{SERVER}"
TYPED = f"enum Kind {{ Typed }}\n{SERVER}"
SECRET = "hunter2"


def project(line, files=None, scripts=None, **fields):
    manifest = {"scripts": {"start": line, **(scripts or {})}, **fields}
    return {"package.json": json.dumps(manifest), "app.js": SERVER, **(files or {})}


def setting(name, value):
    return f"process.env.{name} = (process.env.{name} ?? '') + '{value}';"


# The project, and what the program must see.
STARTS = {
    "no ending, and npm's variables": (
        project(
            "node ./bin/www --name=$npm_package_name 'a b'",
            {"bin/www": PROGRAM},
            name="shop",
            version="1.2.3",
            config={"zone": "eu"},
        ),
        {
            "file": "bin/www",
            "words": ["--name=shop", "a b"],
            "npm_package_version": "1.2.3",
            "npm_package_config_zone": "eu",
            "npm_lifecycle_event": "start",
        },
    ),
    "npm's default": ({"package.json": "\ufeff{}\r\n", "server.js": SERVER}, {"file": "server.js"}),
    "an ES module": (project("node app.js", {"app.js": AS_MODULE}, type="module"), {"words": []}),
    "variables": (
        project(
            "export A=1; B=$TWO cross-env C=3 node . $TWO $NONE ${NONE:-${TWO}} ${PORT:-3000} # x",
            main="app.js",
        ),
        {"A": "1", "B": "x y", "C": "3", "words": ["x", "y", "x", "y", "0"]},
    ),
    "variables, one command at a time": (
        project(
            "export A=b && export URL=http://$A/$TWO; OWN=c; LATER=d; export LATER; TWO=z; "
            "C=1 D=$C node app.js $OWN $C"
        ),
        {"URL": "http://b/x y", "OWN": None, "LATER": "d", "TWO": "z", "D": "1", "words": ["c"]},
    ),
    "a script that cleans, but not for a build": (
        project(
            "npm run clean && tsc && npm run clean-sessions && node made.js",
            scripts={"clean": "false", "clean-sessions": "cp app.js made.js"},
        ),
        {"file": "made.js"},
    ),
    "options that need no new process": (
        project(
            "node --watch --env-file=a.env --env-file b.env --env-file-if-exists=none "
            "--import agent -r ./first --enable-source-maps app",
            {
                "a.env": "\ufeffA=1\r\nB=1\r\nTWO=no\r\n",
                "b.env": "B=2",
                "first.js": setting("ORDER", "r"),
                "node_modules/agent/package.json": '{"exports": {"import": "./a.mjs"}}',
                "node_modules/agent/a.mjs": setting("ORDER", "i"),
            },
        ),
        {"A": "1", "B": "2", "TWO": "x y", "ORDER": "ri", "flags": []},
    ),
    "options that do": (
        project(
            "NODE_OPTIONS='-r ./first' node --max-old-space-size=200 app.js",
            {"first.js": setting("ORDER", "r")},
        ),
        {"flags": ["--max-old-space-size=200"], "ORDER": "r"},
    ),
    "scripts": (
        project(
            "npm run --silent a -- one",
            scripts={"a": "yarn b two", "b": "pnpm run c", "c": "cd api && node ../app.js"},
            files={"api/keep": ""},
        ),
        {"words": ["two", "one"], "npm_lifecycle_event": "c", "folder": "api"},
    ),
    "steps before it": (
        project(
            "npm install && cp *.txt app.js && node app.js",
            {
                "app.js": "",
                "write.js": f"require('fs').writeFileSync('a.txt', {json.dumps(SERVER)})",
            },
            {"prestart": "node write.js"},
        ),
        {"file": "app.js"},
    ),
    "a build that has been run": (
        project(
            "rm -rf dist && tsc && node dist/main",
            {"dist/main.js": SERVER},
            {"prestart": "npm run build", "build": "false"},
        ),
        {"file": "dist/main"},
    ),
    "a program as pnpm installs it": (
        project(
            "npx tool start -p $PORT",
            {
                "node_modules/.bin/tool": '#!/bin/sh\nexec node  "$basedir/../tool/cli" "$@"\n',
                "node_modules/tool/cli": PROGRAM,
            },
        ),
        {"words": ["start", "-p", "0"]},
    ),
    "nodemon": (
        project("nodemon -L --watch lib app.js -e js --mine"),
        {"file": "app.js", "words": ["--mine"]},
    ),
    "nodemon's file, and ts-node": (
        project(
            "nodemon",
            {
                "nodemon.json": '{"exec": "ts-node --files src/index", "env": {"A": "1"}}',
                "src/index.ts": TYPED,
            },
        ),
        {"file": "src/index", "A": "1"},
    ),
    "tsx": (
        project(
            "tsx watch --env-file=.env a.ts", {"a.ts": AS_MODULE, ".env": "A=1"}, type="module"
        ),
        {"file": "a.ts", "A": "1"},
    ),
    "dotenv": (
        project("dotenv -e a -e b -- node app.js", {"a": "A=1", "b": "A=2\nB=2"}),
        {"A": "1", "B": "2"},
    ),
    "nest": (
        project(
            "nest start --watch -- mine",
            {
                "nest-cli.json": '{"entryFile": "entry"}',
                "tsconfig.build.json": '{"extends": "./tsconfig.json"}',
                "tsconfig.json": '{"compilerOptions": {"outDir": "out"}} // a comment',
                "out/src/entry.js": SERVER,
            },
        ),
        {"file": "out/src/entry", "words": ["mine"]},
    ),
}


@pytest.mark.parametrize(("files", "expected"), STARTS.values(), ids=STARTS)
def test_the_program_sees_what_npm_start_shows_it(start, files, expected):
    seen = start("nodejs", files, FUNC_APPLICATION="start", TWO="x y").call("/").json

    assert {name: seen.get(name) for name in expected} == expected


def test_words_are_split_as_the_shell_splits_them(start):
    pieces = [
        "a",
        "--b=",
        "'c d'",
        '"e $TWO"',
        "$TWO",
        "${NONE}",
        "${NONE:-f}",
        "''",
        "\\ ",
        "'&&'",
    ]
    chance = random.Random(1)
    words = " ".join("".join(chance.choices(pieces, k=chance.randint(1, 3))) for _ in range(200))
    shell = ["sh", "-c", f"printf '%s\\n' {words}"]
    expected = subprocess.check_output(shell, env={"TWO": "x y"}, text=True).splitlines()

    server = start("nodejs", project(f"node app.js {words}"), FUNC_APPLICATION="start", TWO="x y")

    assert server.call("/").json["words"] == expected


def test_a_procfile_as_windows_saves_it(start):
    procfile = "\ufeffweb:  npm start -- $PORT\r\n# web: false\r\nworker: false\r\n"
    files = project("node app.js", {"Procfile": procfile})

    seen = start("nodejs", files, FUNC_APPLICATION="Procfile", PORT="4000").call("/").json

    assert seen["words"] == ["4000"]


def test_the_usual_handler_wins(start):
    files = project("node app.js", {"handler.js": "exports.main = () => 'handler'"})

    assert start("nodejs", files, FUNC_APPLICATION="start").call("/").text == "handler"


def test_an_error_is_named_by_its_line_before_the_build(start):
    source_map = {"version": 3, "sources": ["../src/main.ts"], "mappings": "AAMA", "names": []}
    files = {
        "dist/main.js": "null.field;\n//# sourceMappingURL=main.js.map",
        "dist/main.js.map": json.dumps(source_map),
    }

    server = start("nodejs", project("node dist/main", files), FUNC_APPLICATION="start")

    assert server.last_words() == (65, "src/main.ts:7: TypeError; its text is in the log")


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_a_server_that_was_started_again_ends_with_the_first_process(start, ending):
    files = project("NODE_OPTIONS=--title=shop node app.js")
    server = start("nodejs", files, FUNC_APPLICATION="start", FUNC_DRAIN_DELAY="0")
    assert server.call("/").json["title"] == "shop"
    children = psutil.Process(server.process.pid).children()

    getattr(server.process, ending)()

    assert server.exit_code() == (0 if ending == "terminate" else -9)
    assert ("Draining" in server.output) == (ending == "terminate")
    eventually(lambda: not any(is_running(child.pid) for child in children))


REFUSED = {
    f"node app.js | tee {SECRET}": "joined by && or ; can be served; set spec.command",
    f"node app.js `{SECRET}`": "only commands joined by",
    f"node app.js ${{{SECRET}": "only commands joined by",
    f". ./{SECRET} && node app.js": "set the variables in spec.env",
    f"source {SECRET}; node app.js": "set the variables in spec.env",
    f"sh {SECRET}.sh": "not written for Node.js; set spec.command",
    SECRET: "a program that is not installed",
    "prisma migrate && node app.js": "so move prisma to dependencies",
    f"false {SECRET} && node app.js": "command 1 of those before the server failed (1)",
    f"tsc && node dist/{SECRET}": "name the step in the build script or in spec.build",
    f"node --env-file={SECRET} app.js": "use --env-file-if-exists",
    f"node --{SECRET} app.js": "refuses one of its options",
    f"node -e {SECRET}": "gives node no file",
    f"npm run {SECRET}": "a script that package.json does not have",
    f"npm start -w {SECRET}": "set baseDir",
    "npm start": "without end",
    "pm2-runtime app.js": "start the server with node",
    "react-scripts start": "set spec.signature: static",
}


@pytest.mark.parametrize("line", REFUSED)
def test_a_refusal_names_the_remedy_and_not_the_line(start, line):
    files = project(line, devDependencies={"prisma": "*"})
    server = start("nodejs", files, FUNC_APPLICATION="start")

    code, words = server.last_words()

    assert code == 65
    assert words.startswith("package.json: Error: the start script: ")
    assert REFUSED[line] in words
    assert SECRET not in server.output


METADATA = """
import { Price } from './price';
const seen: string[] = [];
Object.assign(Reflect, { metadata: (_: string, types: Function[]) => () => {
  seen.push(...types.map((type) => type.name));
} });
const injectable = (_: unknown) => {};
interface Unused {}
@injectable class Till { constructor(private price: Price, count: number) {} }
export const main = (event: { data?: string }) => (event.data ? (null as any).field : seen);
"""


@pytest.mark.parametrize("kind", ["commonjs", "module"])
def test_decorators_get_the_types_that_tsconfig_asks_for(start, kind):
    options = {"experimentalDecorators": True, "emitDecoratorMetadata": True}
    files = {
        "handler.ts": METADATA,
        "price.ts": "export class Price {}",
        "package.json": json.dumps({"type": kind}),
        "tsconfig.json": '{"extends": "./base.json"}',
        "base.json": json.dumps({"compilerOptions": options}),
    }
    server = start("nodejs", files)

    assert server.call("/").json == ["Price", "Number"]
    assert server.post("/", "fail", "text/plain").status == 500
    last = server.call("/metrics?report=calls").json["lastError"]
    assert last == {"type": "TypeError", "file": "handler.ts", "line": 10}
    stored = start("nodejs", files, FUNC_FIRST_DEFAULTS="1")
    assert "Price" not in stored.call("/").text


ENTITY = """import { relation } from './relation'; import { %(other)s } from './%(other)s';
export class %(name)s { @relation other: %(other)s }"""
DECORATED = """import path from 'node:path'; import { User } from './User';
import { relation } from './relation';
class Page { @relation owner: User }
export const main = async () =>
  [path.basename(import.meta.url), (await import('./late.mjs')).value, Page.name];"""


@pytest.mark.parametrize("kind", ["commonjs", "module"])
def test_decorators_change_nothing_else_of_how_a_file_is_compiled(start, kind):
    options = {"emitDecoratorMetadata": True, "esModuleInterop": False}
    files = {
        "handler.ts": DECORATED,
        "User.ts": ENTITY % {"name": "User", "other": "Photo"},
        "Photo.ts": ENTITY % {"name": "Photo", "other": "User"},
        "relation.ts": "/** @returns nothing */ export const relation = () => {};",
        "late.mjs": "export const value = await 5;",
        "package.json": json.dumps({"type": kind}),
        "tsconfig.json": json.dumps({"compilerOptions": options}),
    }

    assert start("nodejs", files).call("/").json == ["handler.ts", 5, "Page"]
