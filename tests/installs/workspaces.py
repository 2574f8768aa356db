"""Makes up Node.js workspaces from a seed, with what real ones keep at their root."""

import json
import posixpath
import random
from dataclasses import dataclass, field

import yaml

from tests.installs.projects import MAKER
from tests.servers.package_tools import PNPM, YARN_1, YARN_4

LIBRARIES = {
    "leaf": {},
    "twig": {"dependencies": {"leaf": "^1"}},
    "branch": {"dependencies": {"twig": "^1", "leaf": "^2"}},
    "plugin": {"peerDependencies": {"leaf": "*"}},
    "loose": {},
    "kleur": {},
    "addon": {"dependencies": {"core": "^1"}},
    "core": {},
}
"""On the index. A member may be named `kleur` or `core` too."""
OWN_NAMES = ("@shop/money", "style", "db", "web", "unnamed")
"""Members' names, which a stranger has taken on the index."""
PATCH = """diff --git a/index.js b/index.js
--- a/index.js
+++ b/index.js
@@ -1 +1,2 @@
 exports.version = '1.1.0';
+exports.isPatched = true;
"""
PLUGIN = """module.exports = { name: 'ours', factory: (require) => ({ hooks: {
  registerPackageExtensions: (_, add) => add(
    require('@yarnpkg/core').structUtils.parseDescriptor('plugin@*'),
    { dependencies: { loose: '^2' } }),
} }) };
"""
HOOK = """exports.readPackage = (json) => {
  if (json.name === 'plugin') json.dependencies = { loose: '^2' };
  return json;
};
"""


def _publish(index, versions):
    for version in versions:
        for name, fields in LIBRARIES.items():
            index.add_package(name, version, **fields)
    return dict(index.files)


def fill(index):
    """Returns the index's files on the day when workspaces are locked."""
    for name in OWN_NAMES:
        index.add_package(name, "1.5.0")
    index.add_package("maker", "1.0.0", {"make.js": MAKER}, bin={"maker": "make.js"})
    earlier = _publish(index, ["1.0.0", "1.1.0", "2.0.0"])
    _publish(index, ["1.0.1", "1.2.0", "2.1.0"])
    return earlier


@dataclass
class Workspace:
    manager: str
    is_locked: bool
    folder: str = ""
    """The Function's."""
    files: dict = field(default_factory=dict)
    traits: list = field(default_factory=list)


def workspace_of(manager, seed):
    return _Maker(manager, seed).make()


class _Maker:
    def __init__(self, manager, seed):
        self.chance = random.Random(f"{manager.partition('@')[0]} {seed}")
        self.manager = manager
        self.is_pnpm = manager.startswith("pnpm")
        self.has_protocol = self.is_pnpm or manager == YARN_4
        self.made = Workspace(manager, is_locked=self.chance.random() < 0.8)
        self.root = {"name": "shop", "version": "1.0.0", "private": True}
        self.members = {}
        self.patterns = []
        self.settings = {}
        self.npmrc = []

    def has(self, trait, odds=0.25, when=True):
        if is_so := self.chance.random() < odds and bool(when):
            self.made.traits.append(trait)
        return is_so

    def make(self):
        self.lay_out()
        self.name_members()
        for folder in self.members:
            # Yarn 1 lets a member's libraries hide those of a member within it.
            if self.manager != YARN_1 or not folder.endswith("/inner"):
                self.add_libraries(self.members[folder])
            self.add_siblings(folder)
        self.fill_root()
        self.add_overrides()
        self.add_patches()
        if self.is_pnpm:
            self.configure_pnpm()
        elif self.manager == YARN_4:
            self.configure_yarn()
        else:
            self.configure_the_rest()
        return self.write()

    def lay_out(self):
        folders = ["apps/fn", "apps/web", "libs/money", "libs/unnamed", "libs/db"]
        self.patterns = ["apps/*", "libs/*"]
        if self.has("a member within a member"):
            folders.append(self.chance.choice(folders[:3]) + "/inner")
            self.patterns += self.chance.choice(
                [[folders[-1]], ["apps/*/inner", "libs/*/inner"], ["apps/**", "libs/**"]]
            )
        if self.has("an excluded folder", when=self.manager != YARN_1):
            self.made.files["libs/old/package.json"] = '{"name": "twig", "version": "1.0.0"}'
            self.patterns.append("!libs/old")
        if self.has("an exclusion that Yarn 1 ignores", when=self.manager == YARN_1):
            self.patterns.append("!libs/money")
        if self.has("./ and /"):
            shapes = ["./{}", "{}/", "./{}/"]
            self.patterns[:2] = (self.chance.choice(shapes).format(p) for p in self.patterns[:2])
        if self.has("the root as a member", 0.15, self.has_protocol):
            self.patterns.insert(0, ".")
        self.members = {folder: {"version": "1.0.0"} for folder in folders}
        self.made.folder = "" if self.has("the root as the Function", 0.08) else "apps/fn"
        if self.has("a workspace within a member", 0.2, self.manager == YARN_4):
            parent = self.chance.choice(["apps/web", "libs/money"])
            self.members[parent]["workspaces"] = ["parts/*"]
            self.members[f"{parent}/parts/one"] = {"version": "1.0.0"}
            if self.has("the Function in it", 0.5):
                self.made.folder = f"{parent}/parts/one"

    def name_members(self):
        names = ["fn", "web", "@shop/money", "style", "db", "inner", "part"]
        if self.has("a member named like a library", 0.4):
            names[self.chance.randrange(4)] = "kleur"
        if self.has("a member that a library needs", 0.2, self.made.is_locked):
            names[4] = "core"
        for package, name in zip(self.members.values(), names, strict=False):
            package["name"] = name
            if name == "kleur":
                package["version"] = "0.1.0"
        if self.has("a member with no name", when=self.manager != YARN_1):
            del self.members[self.chance.choice(["apps/fn", "libs/unnamed"])]["name"]
        if self.has("a member with no version", when=self.manager != YARN_1):
            del self.members[self.chance.choice(["apps/fn", "libs/money"])]["version"]
        if self.has("a sibling to build"):
            self.members["libs/money"] |= {
                "main": "dist/index.js",
                "scripts": {"build": "maker index.js dist/index.js"},
                "devDependencies": {"maker": "*"},
            }

    def span(self):
        # With no lock, a manager may prefer a version that only an absent member asks for.
        exact = ["1.0.0", "~1.0.0", ">=1", "*"] if self.made.is_locked else []
        return self.chance.choice(["^1", "^2", *exact])

    def section(self, package):
        names = ["dependencies"] * 4 + ["devDependencies", "optionalDependencies"]
        return package.setdefault(self.chance.choice(names), {})

    def add_libraries(self, package):
        has_namesake = any(each.get("name") == "kleur" for each in self.members.values())
        for name in self.chance.sample(["leaf", "twig", "branch", "loose"], 2):
            self.section(package)[name] = self.span()
        # In Yarn 1 a peer is whichever version the whole workspace has most often.
        if self.chance.random() < 0.3 and self.manager != YARN_1:
            for section in package.values():
                if isinstance(section, dict):
                    section.pop("leaf", None)
            package.setdefault("dependencies", {}).update(plugin="^1", leaf=self.span())
        # With no lock, nothing tells another member's `kleur` from the sibling.
        is_told = self.made.is_locked or package.get("name") == "kleur"
        if has_namesake and is_told and self.chance.random() < 0.6:
            self.section(package)["kleur"] = "^1"
        if self.members["libs/db"]["name"] == "core" and self.chance.random() < 0.5:
            self.section(package)["addon"] = "^1"
        if self.chance.random() < 0.2:
            self.section(package)["alias"] = self.chance.choice(["npm:leaf@^1", "npm:twig@^2"])
        if self.has("an alias under a member's name", 0.05, package.get("name") != "web"):
            self.section(package)["web"] = "npm:loose@^1"

    def add_siblings(self, folder):
        package = self.members.get(folder, self.root)
        others = [each for each in self.members if each != folder and (each > folder or not folder)]
        for other in self.chance.sample(others, min(len(others), self.chance.randint(1, 2))):
            name, span = self.edge_to(folder, other)
            if name and f'"{name}":' not in json.dumps(package):
                self.section(package)[name] = span

    def edge_to(self, folder, other):
        name, version = (self.members[other].get(each) for each in ("name", "version"))
        path = posixpath.relpath(f"/{other}", f"/{folder}")
        if name is None:  # npm names it after its folder
            return (
                ("unnamed", "*") if (self.manager, other) == ("npm", "libs/unnamed") else ("", "")
            )
        plain = ["*", f"^{version}", version] if version else ["*"]
        if self.manager == "npm" and self.has("a sibling by its path", 0.1):
            return name, f"file:{path}"
        if not self.has_protocol:
            return name, self.chance.choice(plain)
        if self.has("a sibling by its path", 0.1):
            return name, f"workspace:{'./' + path if self.is_pnpm else other}"
        if self.has("a sibling under an alias", 0.1):
            return "renamed", f"workspace:{name}@*" if self.is_pnpm else f"workspace:{other}"
        is_told = (
            self.made.is_locked or not self.is_pnpm
        )  # pnpm prefers a stranger's higher version
        if self.has("a sibling by a plain range", 0.2, version and is_told):
            if self.is_pnpm:
                self.npmrc.append("link-workspace-packages=true")
            return name, self.chance.choice(plain)
        return name, self.chance.choice(["workspace:*", "workspace:^"][: 2 if version else 1])

    def fill_root(self):
        if self.has("root libraries", 0.5):
            self.add_libraries(self.root)
        if self.has("the root needs members", 0.4):
            self.add_siblings("")
        if self.has("a member needs the root", 0.1, self.has_protocol):
            self.members["apps/fn"].setdefault("dependencies", {})["shop"] = "workspace:*"
        if self.has("root scripts", 0.3):
            names = ["preinstall", "postinstall", "prepare", "postprepare", "pnpm:devPreinstall"]
            self.root["scripts"] = dict.fromkeys(
                self.chance.sample(names, 2), "node scripts/check.js"
            )
            self.made.files["scripts/check.js"] = ""
        if self.has("a local tool", 0.15):
            owner = self.chance.choice(["", "apps/fn"])
            path = posixpath.relpath("/tools/lint", f"/{owner}")
            tools = self.members.get(owner, self.root).setdefault("devDependencies", {})
            tools["lint"] = f"file:{path}"
            self.add_folder("tools/lint", {"name": "lint", "version": "1.0.0"})

    def add_overrides(self):
        overrides = {}
        if self.has("an override", 0.3):
            # Yarn 1 gives a narrower one another result from one run to the next.
            nested = {"npm": "twig", YARN_1: "leaf", YARN_4: "twig/leaf"}
            selector = nested.get(self.manager, "twig>leaf")
            overrides[selector] = {"leaf": "2.0.0"} if self.manager == "npm" else "2.0.0"
        if self.has("an override by reference", 0.2, self.manager not in (YARN_1, YARN_4)):
            for section in ("dependencies", "optionalDependencies"):
                self.root.get(section, {}).pop("loose", None)
            self.root.setdefault("devDependencies", {})["loose"] = "2.0.0"
            overrides["loose"] = "$loose"
        elif self.has("an override by a path", 0.2, self.manager != "npm"):
            kind = "portal" if self.manager == YARN_4 else "file"
            overrides["loose"] = f"{kind}:./vendor/loose"
            self.add_folder("vendor/loose", {"name": "loose", "version": "1.0.0"})
        elif self.has("an override by a member", 0.2, self.has_protocol):
            name = self.members["libs/db"]["name"]
            overrides["loose"] = f"workspace:{name}@*" if self.is_pnpm else "workspace:libs/db"
        if overrides and self.is_pnpm:
            self.settings["overrides"] = overrides
        elif overrides:
            self.root["overrides" if self.manager == "npm" else "resolutions"] = overrides

    def add_patches(self):
        if not self.has("a patch", 0.35, self.has_protocol):
            return
        folder = self.chance.choice(["patches", ".yarn/patches", "tools/fixes"])
        owner = self.chance.choice(list(self.members.values()))
        self.made.files[f"{folder}/core.patch"] = PATCH
        span = "npm:core@1.1.0"
        if self.is_pnpm:
            self.settings["patchedDependencies"] = {"core@1.1.0": f"{folder}/core.patch"}
        elif self.chance.random() < 0.5:
            span = f"patch:core@npm%3A1.1.0#~/{folder}/core.patch"
        else:
            patched = f"patch:core@npm%3A1.1.0#./{folder}/core.patch"
            self.root.setdefault("resolutions", {})["patched"] = patched
        self.section(owner)["patched"] = span

    def add_catalog(self):
        self.settings["catalog"] = {"twig": "^1"}
        self.settings["catalogs"] = {"next": {"branch": "^2"}}
        for package in self.members.values():
            for name, span in (("twig", "catalog:"), ("branch", "catalog:next")):
                if name in package.get("dependencies", {}):
                    package["dependencies"][name] = span

    def add_extensions(self):
        if self.has("packageExtensions"):
            self.settings["packageExtensions"] = {"twig@*": {"dependencies": {"loose": "^1"}}}

    def configure_pnpm(self):
        self.add_extensions()
        if self.has("settings in package.json", 0.5) or self.manager != PNPM:
            self.root["pnpm"], self.settings = self.settings, {}
        if self.has("catalogs", 0.3, self.manager == PNPM):
            self.add_catalog()
        if self.has("a pnpmfile"):
            hooks = "require('./tools/hooks')"
            self.made.files[".pnpmfile.cjs"] = f"module.exports = {{ hooks: {hooks} }};"
            self.made.files["tools/hooks.js"] = HOOK
        # pnpm itself goes wrong with these pairs, in ways that depend on which members there are.
        clashes = {
            "node-linker=hoisted": "a member within a member",
            "inject-workspace-packages=true": "a member needs the root",
        }
        for line in (
            "node-linker=hoisted",
            "shamefully-hoist=true",
            "frozen-lockfile=true",
            "auto-install-peers=false",
            "inject-workspace-packages=true",
        ):
            if self.has(
                line, 0.12, self.made.is_locked and clashes.get(line) not in self.made.traits
            ):
                self.npmrc.append(line)
        self.settings["packages"] = self.patterns
        self.made.files["pnpm-workspace.yaml"] = yaml.safe_dump(self.settings)
        if self.has("packageManager", 0.5) or self.manager != PNPM:
            self.root["packageManager"] = self.manager
        elif self.has("no manifest at the root", 0.6, len(self.root) == 3 and self.made.folder):
            self.root = None

    def configure_yarn(self):
        self.add_extensions()
        if self.has("catalogs", 0.3):
            self.add_catalog()
        if self.has("a plugin"):
            path = self.chance.choice([".yarn/plugins/ours.cjs", "tools/yarn/ours.cjs"])
            self.settings["plugins"] = [self.chance.choice([path, {"path": path}])]
            self.made.files[path] = PLUGIN
        if self.has("yarnPath", 0.4):
            self.settings["yarnPath"] = ".yarn/releases/yarn-4.18.1.cjs"
            self.made.files[self.settings["yarnPath"]] = ""
        else:
            self.root["packageManager"] = "yarn@4.18.1"
        if self.has("nmHoistingLimits", 0.15):
            self.settings["nmHoistingLimits"] = "workspaces"
        self.root["workspaces"] = self.patterns
        self.made.files[".yarnrc.yml"] = yaml.safe_dump(
            self.settings | {"nodeLinker": "node-modules"}
        )

    def configure_the_rest(self):
        self.root["workspaces"] = self.patterns
        if self.manager == YARN_1:
            if self.has("nohoist"):
                self.root["workspaces"] = {"packages": self.patterns, "nohoist": ["**/twig"]}
            if self.has("a frozen lock", 0.15, self.made.is_locked):
                self.made.files[".yarnrc"] = "--install.frozen-lockfile true\n"
            if self.has("packageManager") or not self.made.is_locked:
                self.root["packageManager"] = YARN_1
            return
        for line in ("legacy-peer-deps=true", "install-strategy=nested", "install-links=true"):
            # npm itself never finishes with this pair.
            clashes = "links" in line and "a member named like a library" in self.made.traits
            if self.has(line, 0.15, not clashes):
                self.npmrc.append(line)

    def add_folder(self, folder, package):
        self.made.files[posixpath.join(folder, "package.json")] = json.dumps(package, indent=1)
        self.made.files[posixpath.join(folder, "index.js")] = f"exports.version = 'our {folder}';\n"

    def write(self):
        for folder, package in ({"": self.root} | self.members).items():
            if package:
                self.add_folder(folder, {key: value for key, value in package.items() if value})
        if self.npmrc:
            self.made.files[".npmrc"] = "\n".join(dict.fromkeys(self.npmrc))
        return self.made
