"""Seeded repositories of uv and Poetry projects, with what real ones have and irregular layouts."""

import posixpath
import random
from collections import defaultdict

from tests.installs.python_installs import PUBLIC, wheel

UV_BUILD = {"requires": ["uv_build>=0.13,<0.14"], "build-backend": "uv_build"}
FLIT = {"requires": ["flit-core"], "build-backend": "flit_core.buildapi"}
HATCH = {"requires": ["hatchling"], "build-backend": "hatchling.build"}
POETRY_CORE = {"requires": ["poetry-core"], "build-backend": "poetry.core.masonry.api"}
NAMES = ["money", "Tax_Rules", "acme.log", "eel"]
"""The last is also a package of the index."""
MARKERS = ["sys_platform == 'win32'", "sys_platform != 'win32'", "python_version >= '3.9'"]


def tree():
    return defaultdict(tree)


def module_of(name):
    return name.lower().replace(".", "_").replace("-", "_")


class Repository:
    """`files` has the manifests as tables. `later` is applied once its manager has run."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.files, self.later = {"README.md": "Ours\n", "LICENSE": "Ours\n"}, {}
        self.is_locked = self.sometimes(0.5)

    def sometimes(self, share=0.25):
        return self.random.random() < share

    def some(self, choices, most):
        return self.random.sample(choices, self.random.randint(0, min(most, len(choices))))

    def manifest(self, folder):
        return self.files.setdefault(posixpath.join(folder, "pyproject.toml"), tree())

    def add_code(self, folder, name):
        self.files[posixpath.join(folder, "src", module_of(name), "__init__.py")] = ""

    def from_index(self, most):
        """Each is a name and a range."""
        names = self.some([name for name in PUBLIC if name != "eel"], most)
        spans = {name: self.random.choice(["", "", ">=1", "<3", "<2", "!=2.0"]) for name in names}
        # With no lock, an unused member counts only if it has a limit, and cat holds ant back.
        if spans.get("cat") in ("", ">=1") and not self.is_locked:
            spans["cat"] = "<4"
        return spans.items()


def relative(path, start):
    return posixpath.relpath(f"/{path}", f"/{start}")


class UvRepository(Repository):
    manager = "uv"

    def __init__(self, seed):
        super().__init__(seed)
        self.root = self.random.choice(["", "", "python"])
        self.folder = self._below(self.random.choice(["apps/fn", "apps/fn", "fn", ""]))
        self.is_workspace = self.sometimes(0.85)
        self.settings = self.manifest(self.root if self.is_workspace else self.folder)["tool"]["uv"]
        self.members, self.outsiders = {}, {}
        if self.is_workspace:
            self._add_workspace()
        for name in self.some(NAMES, 4):
            self._add_library(name)
        self._add_function()
        self._add_settings()

    def _below(self, path):
        return posixpath.join(self.root, path).rstrip("/")

    def _add_workspace(self):
        members = [self.random.choice(["libs/*", "./libs/*", "libs/*/"]), "libs/*/plugins/*"]
        members += [self.random.choice(["apps/*", "apps/fn"]), "fn", "gone/*"]
        self.settings["workspace"] = {"members": members, "exclude": ["libs/old*", "libs/docs"]}
        self.files[self._below("libs/docs/index.md")] = ""
        self.files[self._below("libs/notes.txt")] = ""
        self.files[self._below("libs/.cache/kept")] = ""
        if self.folder != self.root and self.sometimes(0.5):
            is_package = self.sometimes(0.5)
            self._add_project(self.root, "the-root", is_package=is_package)
            self.members |= {"the-root": self.root} if is_package else {}
        elif self.folder != self.root and self.sometimes(0.5):
            self.manifest(self.root)["dependency-groups"]["dev"] = self._lines(2)

    def _add_library(self, name):
        module, places = module_of(name), [each for each in self.members.values() if "libs" in each]
        folder = self.random.choice(
            [f"libs/{module}"] * 4
            + [f"libs/old-{module}", f"vendor/{module}"]
            + [f"{each}/plugins/{module}" for each in places if "plugins" not in each]
        )
        folder = folder if "plugins" in folder else self._below(folder)
        if self.root and self.sometimes(0.1):
            folder = f"shared/{module}"
        is_member = self.is_workspace and "libs/" in folder and "old-" not in folder
        # uv finds no workspace above a member that is inside another project.
        has_siblings = is_member and "plugins" not in folder
        project = self._add_project(folder, name, is_package=True, has_siblings=has_siblings)
        if is_member and self.sometimes(0.15):
            project["tool"]["uv"]["package"] = False
        elif self.sometimes(0.05):
            del project["build-system"]
        elif self.sometimes(0.3):
            project["build-system"] = FLIT
            project["tool"]["flit"]["module"]["name"] = module
            texts = ["README.md", *(f"{each}/README.md" for each in places)]
            self.files[text := self.random.choice(texts)] = "Ours\n"
            project["project"]["readme"] = relative(text, folder)
            if self.sometimes():
                project["build-system"] = FLIT | {"requires": []}
                self.settings["extra-build-dependencies"][name] = ["flit-core"]
            elif self.sometimes():
                project["build-system"] = HATCH
                project["project"]["license"] = {"file": relative("LICENSE", folder)}
                del project["project"]["readme"]
        (self.members if is_member else self.outsiders)[name] = folder

    def _add_function(self):
        project = self._add_project(self.folder, "My_Fn", is_package=self.sometimes(0.5), most=3)
        self.files[posixpath.join(self.folder, "handler.py")] = ""
        needs = project["project"]["dependencies"]
        if self.sometimes():
            project["project"]["optional-dependencies"] |= {"old": ["eel<2"], "new": ["eel>=2"]}
            conflict = [{"extra": "old"}, {"extra": "new"}]
            if "eel" not in self.members | self.outsiders:
                project["tool"]["uv"]["conflicts"] = [conflict]
            else:
                del project["project"]["optional-dependencies"]
        users = [each for each in self.members.values() if "plugins" not in each]
        if users and "build-system" in project and self.sometimes(0.3):
            user = self.manifest(self.random.choice(users))
            user["project"]["dependencies"].append("my-fn")
            user["tool"]["uv"]["sources"]["my-fn"] = {"workspace": True}
        if self.sometimes(0.15) and "more" in project["project"].get("optional-dependencies", ()):
            needs.append("my-fn[more]")
        self._add_indexes(project)
        # It needs eel, and only a lock or an override tells that ours is meant.
        if (eel := (self.members | self.outsiders).get("eel")) and self.sometimes(0.4):
            needs.append("hen")
            if not (self.is_locked and "eel" in self.members):
                path = {
                    "path": relative(eel, self.root if self.is_workspace else self.folder),
                    "editable": True,
                }
                self.settings["sources"]["eel"] = (
                    {"workspace": True} if "eel" in self.members else path
                )
                self.settings["override-dependencies"] = ["eel"]

    def _add_indexes(self, project):
        needs, sources = project["project"]["dependencies"], project["tool"]["uv"]["sources"]
        if self.sometimes(0.15):
            name, self.files[f"wheels/{wheel('gnu', '0.3')[0]}"] = wheel("gnu", "0.3", ["ant"])
            needs.append("gnu")
            way = self.random.choice(["path", "find-links", "flat"])
            wheels = relative("wheels", self.root if self.is_workspace else self.folder)
            if way == "path":
                sources["gnu"] = {"path": relative(f"wheels/{name}", self.folder)}
            elif way == "flat":
                self.settings["index"] = [
                    {"name": "wheels", "url": f"./{wheels}", "format": "flat"}
                ]
            else:
                self.settings["find-links"] = [wheels]
        if self.sometimes(0.35):
            needs.append("inhouse")
            index = {"name": "ours", "url": "PRIVATE", "explicit": self.sometimes(0.5)}
            owner = self.random.choice([self.settings, project["tool"]["uv"]])
            owner["index"] = [*owner.get("index", []), index]
            if index["explicit"] or owner is not self.settings:
                owner["sources"]["inhouse"] = {"index": "ours"}
            elif self.sometimes(0.5):
                owner["extra-index-url"] = [owner["index"].pop()["url"]]

    def _add_project(self, folder, name, *, is_package, has_siblings=True, most=2):
        project = self.manifest(folder)
        project["project"] |= {"name": name, "version": f"0.{len(self.files)}.0", "description": ""}
        project["project"]["requires-python"] = ">=3.11"

        def needs(most):
            return self._lines(most) + self._local(folder, most, has_siblings and self.is_workspace)

        project["project"]["dependencies"] = needs(most)
        project["project"]["optional-dependencies"]["more"] = needs(1)
        if self.sometimes(0.4):
            project["dependency-groups"] |= {"lint": needs(1), "dev": [{"include-group": "lint"}]}
        elif self.sometimes(0.1):
            project["tool"]["uv"]["dev-dependencies"] = needs(1)
        if is_package:
            project["build-system"] = UV_BUILD
            self.add_code(folder, name)
        return project

    def _lines(self, most):
        return [self._marked(name + span) for name, span in self.from_index(most)]

    def _marked(self, line):
        return f"{line}; {self.random.choice(MARKERS)}" if self.sometimes(0.15) else line

    def _local(self, folder, most, is_member):
        """Requirements for other projects, whose sources it adds."""
        lines, others = [], (self.members if is_member else {}) | self.outsiders
        for name in self.some(list(others), most + 1):
            owner = self.root if is_member and self.sometimes(0.5) else folder
            source = {"path": relative(others[name], owner), "editable": name != "money"}
            spelled = self.random.choice([name, module_of(name).replace("_", "-")])
            sources = self.manifest(owner)["tool"]["uv"]["sources"]
            if module_of(name) not in map(module_of, sources):
                sources[name] = [{"workspace": True} if name in self.members else source]
            lines.append(self._marked(spelled + self.random.choice(["", "", "[more]", ">=0.1"])))
        return lines

    def _add_settings(self):
        choices = {
            "override-dependencies": [["ant==2.0"], ["ant>=2"], ["bee<2"]],
            "constraint-dependencies": [["bee<2"], ["dog<3", "fox<2"]],
            "exclude-dependencies": [["ant"]],
            "build-constraint-dependencies": [["flit-core<4"]],
            "environments": [["sys_platform != 'win32'"]],
            "default-groups": ["all"],
        }
        for key in self.some(list(choices), 2):
            self.settings.setdefault(key, self.random.choice(choices[key]))
        home = self.root if self.is_workspace else self.folder
        path, settings = posixpath.join(home, "pyproject.toml"), self.settings
        if self.sometimes(0.2) and not any(key in settings for key in choices):
            path = posixpath.join(home, "uv.toml")
            is_named = "inhouse" in settings["sources"]
            moved = [
                key
                for key in ("find-links", "index", "extra-index-url")
                if key in settings and not is_named
            ]
            self.files[path] = settings = {key: self.settings.pop(key) for key in moved}
        if self.sometimes(0.1):
            settings["resolution"] = "lowest"
        if self.sometimes():
            # The team's own uv would be of that version.
            settings["required-version"] = ">=0.4"
            self.later[path] = ('">=0.4"', '"==0.9.1"')


class RequirementsRepository(UvRepository):
    """A uv workspace whose Function has a requirements.txt that names other projects."""

    manager = "uv pip"

    def __init__(self, seed):
        super().__init__(seed)
        self.is_locked = False
        self.folder = "functions/fn"
        folders = [
            folder
            for folder in (self.members | self.outsiders).values()
            if self.manifest(folder)["tool"]["uv"].get("package") is not False
        ]
        lines = [f"-e {relative(each, self.folder)}/" for each in self.some(folders, 2)]
        lines = [line + self.random.choice(["", "[more]"]) for line in lines]
        self.files["functions/pins.txt"] = "\n".join(self._lines(1))
        lines += ["-c ../pins.txt", *self._lines(2)]
        self.files[f"{self.folder}/requirements.txt"] = "\n".join(lines)


class PoetryRepository(Repository):
    manager = "poetry"

    def __init__(self, seed):
        super().__init__(seed)
        self.folder, self.libraries = self.random.choice(["fn", "apps/fn"]), {}
        for name in self.some(NAMES, 3):
            folder = self.random.choice(["libs", f"{self.folder}/vendor"]) + f"/{module_of(name)}"
            self._add_project(folder, name)
            self.libraries[name] = folder
        poetry = self._add_project(self.folder, "My_Fn")
        poetry["source"] = [{"name": "public", "url": "PUBLIC"}]
        poetry["package-mode"] = self.sometimes(0.6)
        if self.sometimes(0.5):
            poetry["group"]["dev"]["dependencies"] = self._needs(self.folder, 2)
        if self.sometimes(0.4):
            priority = self.random.choice(["explicit", "supplemental", "primary"])
            ours = {"name": "ours", "url": "PRIVATE", "priority": priority}
            poetry["source"].insert(self.random.randint(0, 1), ours)
            self._require(self.folder, {"inhouse": {"version": "*", "source": "ours"}})
        if self.sometimes():
            self.files[f"{self.folder}/poetry.toml"] = "[virtualenvs]\nin-project = true\n"
        if self.sometimes():
            poetry["requires-poetry"] = ">=2.0"
            self.later[f"{self.folder}/pyproject.toml"] = ('">=2.0"', '"~2.1"')

    def _add_project(self, folder, name):
        project = self.manifest(folder)
        poetry = project["tool"]["poetry"]
        about = {"name": name, "version": f"0.{len(self.files)}.0"}
        if folder != self.folder and self.sometimes():
            about["readme"] = relative("README.md", folder)
        if self.sometimes(0.5):
            project["project"] |= about | {"requires-python": ">=3.11,<4"}
            if self.sometimes():
                project["project"]["dynamic"] = ["dependencies"]
            else:
                project["project"]["dependencies"] = []
                project["project"]["optional-dependencies"]["more"] = ["fox<3"]
        else:
            poetry |= about
            poetry["dependencies"]["python"] = "^3.11"
            poetry["dependencies"]["fox"] = {"version": "<3", "optional": True}
            poetry["extras"]["more"] = ["fox"]
        project["build-system"] = POETRY_CORE
        self._require(folder, self._needs(folder, 2))
        self.add_code(folder, name)
        return poetry

    def _needs(self, folder, most):
        needs = {name: {"version": span or "*"} for name, span in self.from_index(most)}
        needs.pop("fox", None)
        for name in self.some(list(self.libraries), most):
            needs[name] = {"path": relative(self.libraries[name], folder), "develop": True}
            if self.sometimes():
                needs[name]["extras"] = ["more"]
        for each in needs.values():
            if self.sometimes(0.15):
                each["markers"] = self.random.choice(MARKERS)
        return needs

    def _require(self, folder, needs):
        project = self.manifest(folder)
        for name, need in needs.items():
            if "dependencies" in project.get("project", ()):
                line = name + str(need.pop("extras", "")).replace("'", "")
                line += need.pop("version", "").strip("*")
                line += f"; {need.pop('markers')}" if "markers" in need else ""
                project["project"]["dependencies"].append(line)
            if need:
                project["tool"]["poetry"]["dependencies"][name] = need
