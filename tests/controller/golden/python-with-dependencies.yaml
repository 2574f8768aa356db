metadata:
  labels:
    app.kubernetes.io/name: orders
    serverless.kyma-project.io/function-name: orders
    serverless.kyma-project.io/managed-by: function-controller
    serverless.kyma-project.io/uuid: 0a1b2c3d
    serverless.kyma-project.io/resource: deployment
  annotations:
    sidecar.istio.io/nativeSidecar: 'true'
    proxy.istio.io/config: '{ "holdApplicationUntilProxyStarts": true }'
    rt-cfg.kyma-project.io/alter-img-registry: 'true'
    rt-cfg.kyma-project.io/add-img-pull-secret: 'true'
    gitfn.dev/digest: 0c2f90c832bb660d709d6e01f4c00f271b5bd3aa45523ba6eb12093c77f669ee
    gitfn.dev/stored: layer:66da1b3a3ae92d81b38b1b4d34e47bb9
    gitfn.dev/call-report: owed
spec:
  initContainers:
  - name: install
    image: runtime
    command:
    - sh
    - -c
    - |-
      transfer() {
        token=$$GITFN_MOUNTS/store/token
        if has curl; then
          code=$$(printf 'Authorization: Bearer %s\n' "$$(cat "$$token")" |
            curl -q -s --noproxy '*' -H @- -H Expect: --connect-timeout "$$2" -y "$$2" -Y 1 \
              -w '%{http_code}' -o "$$answer" $${3:+-T "$$3"} "$$1") && echo "$$code"
        elif [ "$${GITFN_TRANSFER_PY-}" ] && has python3; then
          python3 -ISc "$$GITFN_TRANSFER_PY" "$$1" "$$2" "$$token" "$$answer" "$${3-}"
        elif [ "$${GITFN_TRANSFER_JS-}" ] && has node; then
          NODE_OPTIONS='' node -e "$$GITFN_TRANSFER_JS" "$$1" "$$2" "$$token" "$$answer" "$${3-}"
        else
          echo "to call it, the image needs curl, python3 or node" >"$$answer"
          echo nothing
        fi
      }
      ask() {
        rm -f "$$answer"
        status=$$({ transfer "$$GITFN_STORE/$$1$${3:+?sha256=$$(sha256 <"$$3")}" "$$2" "$${3-}" || :; } 2>/dev/null)
      }
      last_answer() {
        case $$status in
          '') echo "the store did not answer" ;;
          *) echo "the store answered $$status: $$(head -c 300 "$$answer")" ;;
        esac
      }
      log=$$TMPDIR/log
      fail() {
        printf '%s\n' "$$2" >"$$INSTALL_MESSAGE"
        printf '%s\n' "$$2" >&2
        exit "$$1"
      }
      logged() {
        { code=0; "$$@" 2>&1 || code=$$?; echo $$code >"$$log.code"; } |
          while IFS= read -r line || [ "$$line" ]; do
            case $$line in
              *://*) line=$$(printf %s "$$line" | sed -E 's|://[^/ ]*@|://|g; s|(://[^/? ]*)[/?][^ ]*|\1/...|g') ;;
            esac
            printf '%s\n' "$$line"
          done | tee "$$log"
        return "$$(cat "$$log.code")"
      }
      pack() {
        archive=$$1
        shift
        { tar -cf - "$$@" || touch "$$TMPDIR/incomplete"; } | gzip -1 >"$$archive" && [ ! -f "$$TMPDIR/incomplete" ]
      }
      prepare_git() {
        for name in .netrc .gitconfig; do
          if [ -f "$$INSTALL_REGISTRY/$$name" ]; then
            export HOME="$$TMPDIR"
            cp "$$INSTALL_REGISTRY/$$name" "$$HOME/$$name"
            chmod 600 "$$HOME/$$name"
          fi
        done
        export GIT_TERMINAL_PROMPT=0
      }
      last_step() {
        sed -n '/^==> /h; /^==> /!H; $${x;p;}' "$$log" >"$$log.step"
        title=$$(sed -n '1s/^==> //p' "$$log.step")
      }
      run_steps() {
        prepare_git
        logged "$$@" && return
        last_step
        if has_failed_in_script; then cause=script_errors; else cause=tool_errors; fi
        if is_refused; then code=65; else code=1; fi
        fail $$code "$${title:-the install} failed: $$($$cause | head -c 1500)$$(remedy)"
      }
      is_refused() {
        lags='ERR_PNPM_(OUTDATED_LOCKFILE|BROKEN_LOCKFILE|LOCKFILE_CONFIG_MISMATCH)'
        lags="$$lags|since poetry.lock was last generated|^it is out of date, and lacks"
        excludes='ERR_PNPM_UNSUPPORTED_ENGINE|The engine ".*" is incompatible|^pyproject.toml asks for Python'
        grep -qE "$$lags|$$excludes" "$$log.step"
      }
      has_failed_in_script() {
        grep -qE '^==> .* run [a-z]+$$|[Cc]ommand failed|ELIFECYCLE|YN0009|Failed (to build|building)|subprocess-exited' "$$log.step"
      }
      script_errors() {
        safe='error TS[0-9]+:|sh: [^=]*: (command )?not found$$|^[^ ]*: no such program is installed|Failed (to build|building wheel for) '
        safe="$$safe|fatal: (could not read|Authentication failed|repository|unable to access)"
        grep -E "$$safe" "$$log.step" | sed -E 's/^(npm error|ERROR:|error:)? +//; s/ @ file:.*/`/' | head -n 4
        case $$title in uv\ * | pip\ *) backend_errors ;; esac
        printf %s "a command failed, and its output is in the log"
      }
      backend_errors() {
        sed -nE '/^  cause: (The build backend returned|Call to `)/d; s/^  cause: //p' "$$log.step" | tail -n 2
        known='[A-Za-z]+ file does not exist|No module named|No file/folder found|Multiple top-level'
        known="$$known|Unable to determine which files|.*unable to detect version|Description file .* not"
        sed -nE 's/^ +([a-z_.]+\.)?([A-Za-z]*(Error|Exception)(: .*)?)$$/\2/p' "$$log.step" | tail -n 1 |
          sed -E "\#^[A-Za-z]+: ($$known)#!s/:.*//"
      }
      tool_errors() {
        prefix='^ *(ERROR:|npm error|npm ERR!) +'
        noise='^(A complete log|Log files were not|code |path /|location /)|for the full error'
        errors=$$(sed -nE "s/$$prefix//p" "$$log.step" | sed -E "\\#$$noise#d" | head -n 8)
        case $$errors in
          *Exception:) sed '/^ *$$/d' "$$log.step" | tail -n 1 ;;
          '') sed -E "/$$prefix|^(==> |Using CPython |Note that in CI |npm (error|warn|notice)| +at .*node_modules| *$$)/d" "$$log.step" | tail -n 12 ;;
          *) echo "$$errors" ;;
        esac
      }
      remedy() {
        case $$(cat "$$log.step") in
          *'gyp ERR!'* | *"command '"*"cc' failed: No such"* | *"command '"*"++' failed: No such"* | \
            *"No such file or directory: '"*"cc'"* | *'Rust compiler'* | *'Unknown compiler'*)
            echo "; it needs a compiler: choose a version with a wheel or a prebuilt module," \
              "or use an Environment whose image has one" ;;
          *'could not read Username'*)
            echo "; give the package-registry Secret a .netrc with a login for that git host" ;;
          *ERR_PNPM_OUTDATED_LOCKFILE* | *ERR_PNPM_LOCKFILE_CONFIG_MISMATCH*)
            echo '; run `pnpm install` and commit the lock, or name your pnpm in packageManager' ;;
          '==> collectstatic'*) echo "; to leave it out, set spec.build to []" ;;
          *'(from versions: none)'*) echo "; check the name, and that the index can be reached" ;;
        esac
      }
      export INSTALL_REGISTRY="$$GITFN_MOUNTS/registry" INSTALL_VERSIONS="$$TMPDIR/versions"
      versions=$$INSTALL_VERSIONS
      make_layer() {
        [ ! -f "$$GITFN_MOUNTS/versions/versions.gz" ] || cp "$$GITFN_MOUNTS/versions/versions.gz" "$$versions.gz"
        install_once "$$@"
        [ "$$GITFN_STORE" ] || return 0
        [ -f "$$versions.gz" ] || gzip -n <"$$versions" >"$$versions.gz"
        ask "versions/$$GITFN_LAYER" "$$patience" "$$versions.gz"
        case $$status in
          200) ;;
          409)
            echo "Another pod resolved other versions first: installing those"
            mv "$$answer" "$$versions.gz"
            empty "$$target"
            install_once "$$@"
            ;;
          *) echo "The versions and the layer are not kept: $$(last_answer)"; return 0 ;;
        esac
        upload_layer
      }
      install_once() {
        [ ! -f "$$versions.gz" ] || gzip -dc "$$versions.gz" >"$$versions"
        unpack_source "$$target"
        cd "$$target"
        run_steps "$$@"
      }
      target=$$GITFN_TARGET
      answer=$$TMPDIR/answer
      brief=2 patience=20
      source_attempts=60
      has() { command -v "$$1" >/dev/null; }
      sha256() { sha256sum | cut -d' ' -f1; }
      empty() {
        chmod -R u+w "$$1" 2>/dev/null || :
        rm -rf "$${1:?}"/* "$$1"/.[!.]* "$$1"/..?* 2>/dev/null || :
      }
      unpack_source() {
        if [ "$$GITFN_SOURCE" ]; then
          download_source
          tar -xzomf "$$answer" -C "$$1"
        else
          cat "$$GITFN_MOUNTS"/bundle/* | tar -xzomf - -C "$$1"
        fi
      }
      download_source() {
        attempts=0
        until ask "sources/$$GITFN_SOURCE" "$$patience" && [ "$$status" = 200 ]; do
          [ $$attempts -gt 0 ] || echo "Waiting for the source: $$(last_answer)"
          [ $$((attempts += 1)) -lt $$source_attempts ] ||
            fail 1 "the source is too large for Secrets and comes from the controller, but $$(last_answer)"
          sleep 1
        done
        [ "$$(sha256 <"$$answer")" = "$$GITFN_SOURCE" ] || fail 1 "the store sent a damaged source"
      }
      platform() {
        toolchain=$$({ cat /etc/os-release; "$$GITFN_TOOLCHAIN" --version; } 2>/dev/null | sha256)
        printf '%s-%.12s' "$$(uname -m)" "$$toolchain"
      }
      fetch_layer() {
        [ "$$GITFN_STORE" ] || return 1
        layer=layers/$$1/$$platform
        ask "$$layer" $$brief
        [ "$$status" != 409 ] || echo "Waiting for another pod to make the layer"
        while [ "$$status" = 409 ]; do
          sleep 1
          ask "$$layer" $$brief
        done
        [ "$$status" != 200 ] || return 0
        echo "Making the layer: $$(last_answer)"
        [ "$$status" ] || patience=$$brief
        return 1
      }
      download_layer() {
        fetch_layer "$$GITFN_LAYER" || return 1
        unpack_layer && return
        echo "Making the layer: the stored one does not unpack"
        empty "$$target"
        return 1
      }
      unpack_layer() {
        if [ -z "$$GITFN_LAYER_IS_WHOLE" ]; then
          tar -xzof "$$answer" -C "$$target"
        elif [ "$$GITFN_LIBRARIES" = .local ]; then
          tar -xzomf "$$answer" -C "$$target" --exclude ./.local && tar -xzof "$$answer" -C "$$target" ./.local
        else
          tar -xzomf "$$answer" -C "$$target"
        fi
      }
      upload_layer() {
        cd "$$target"
        set --
        if [ "$$GITFN_LAYER_IS_WHOLE" ]; then
          for name in ./* ./.[!.]* ./..?*; do
            if [ -e "$$name" ] || [ -L "$$name" ]; then set -- "$$@" "$$name"; fi
          done
        elif [ "$${GITFN_OUTPUT-}" ]; then
          libraries >"$$TMPDIR/names"
          set -- -T "$$TMPDIR/names"
        else
          set -- "./$$GITFN_LIBRARIES"
        fi
        pack "$$TMPDIR/layer" "$$@" || { echo "The layer is not kept: it cannot be packed"; return; }
        put_layer "$$GITFN_LAYER" "$$TMPDIR/layer"
      }
      put_layer() {
        ask "layers/$$1/$$platform" "$$patience" "$$2"
        case $$status in
          20?) echo "The layer is in the store" ;;
          *) echo "The layer is not kept: $$(last_answer)" ;;
        esac
      }
      fill() {
        if [ -z "$$GITFN_LAYER" ]; then
          unpack_source "$$target"
        elif download_layer; then
          echo "Took the layer from the store"
          [ "$$GITFN_LAYER_IS_WHOLE" ] || unpack_source "$$target"
        else
          make_layer "$$@"
        fi
      }
      prepare() {
        empty "$$target"
        empty "$$TMPDIR"
        platform=$$(platform)
        if [ "$${GITFN_OUTPUT-}" ]; then fill_built "$$@"; else fill "$$@"; fi
        empty "$$TMPDIR"
      }
      set -eu
      trap 'exit 143' TERM
      prepare "$$@" &
      wait $$!
    - install
    - python3
    - -I
    - -c
    - |-
      from __future__ import annotations
      import copy
      import json
      import os
      import re
      import shutil
      import sys
      from contextlib import ExitStack, suppress
      from importlib import metadata
      from pathlib import Path
      from typing import Any
      import os
      import re
      import shutil
      from collections.abc import Iterator
      from contextlib import ExitStack, contextmanager, suppress
      from pathlib import Path
      TOOL_VERSION = re.compile(rb"(?m)^[\w. \t]*(required-version|requires-poetry)[ \t]*=.*")
      PRETEND = "SETUPTOOLS_SCM_PRETEND_VERSION"
      def stand_in_for_checkout(projects: set[Path], stack: ExitStack) -> None:
          for folder in {each for project in projects for each in folders_from(project)}:
              for file in filter(Path.is_file, (folder / "pyproject.toml", folder / "uv.toml")):
                  if TOOL_VERSION.search(written := file.read_bytes()):
                      stack.enter_context(restoring(file))
                      file.write_bytes(TOOL_VERSION.sub(b"", written))
              for member in members_of(folder):
                  if member.is_dir() and not (manifest := member / "pyproject.toml").exists():
                      stack.enter_context(restoring(manifest))
                      manifest.write_text("[tool.uv]\nmanaged = false\n", encoding="utf-8")
      def stand_in_for_tags(version: str, projects: set[Path], scratch: Path, stack: ExitStack) -> None:
          for folder in () if PRETEND in os.environ else projects:
              if name := name_of(read_toml(file := folder / "pyproject.toml")):
                  variable = f"{PRETEND}_FOR_{name.upper()}"
                  os.environ.setdefault(variable, version)
                  stack.enter_context(restoring(file))
                  file.write_bytes(with_hatchs_version_from(variable, file.read_bytes()))
          if shutil.which("git") and not Path(".git").exists():
              with suppress(Failed):  # a backend may have a fallback of its own
                  stack.enter_context(tagged(version, scratch))
      def with_hatchs_version_from(variable: str, manifest: bytes) -> bytes:
          source, named = rb"""source *= *["']vcs["']""", f'variable = "{variable}"'.encode()
          on_a_line = re.sub(rb"(?m)^([\w. ]*)" + source, rb'\1source = "env"\n\1' + named, manifest)
          return re.sub(rb"([{,] *)" + source, rb'\1source = "env", ' + named, on_a_line)
      @contextmanager
      def tagged(version: str, scratch: Path) -> Iterator[None]:
          if Path().stat().st_uid != os.getuid():  # a pod's volume, which git would not trust
              os.environ["HOME"] = str(scratch)
              with (scratch / ".gitconfig").open("a", encoding="utf-8") as settings:
                  settings.write(f"\n[safe]\ndirectory = {Path.cwd()}\n")
          git = ["git", "-c", "user.name=gitfn", "-c", "user.email=gitfn@localhost"]
          git += ["-c", "init.defaultBranch=main", f"--git-dir={scratch}/git", "--work-tree=."]
          steps = [["init"], ["add", "-Af"], ["commit", "-m", version], ["tag", "-am.", f"v{version}"]]
          for step in steps:
              run(f"git {step[0]}", *git, *step, GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
          (scratch / "git/info").mkdir(exist_ok=True)
          (scratch / "git/info/exclude").write_text("/.local\n", encoding="utf-8")
          with restoring(Path(".git")):
              Path(".git").write_text(f"gitdir: {scratch / 'git'}\n", encoding="utf-8")
              yield
      @contextmanager
      def restoring(*files: Path) -> Iterator[None]:
          before = {file: file.read_bytes() if file.is_file() else None for file in files}
          try:
              yield
          finally:
              for file, content in before.items():
                  if content is None:
                      file.unlink(missing_ok=True)
                  elif file.read_bytes() != content:
                      file.write_bytes(content)
      import glob
      import json
      import os
      import re
      import sys
      from contextlib import suppress
      from pathlib import Path
      from typing import Any
      def read_toml(path: Path) -> dict[str, Any]:
          try:
              import tomllib
              return tomllib.loads(path.read_text(encoding="utf-8-sig"))
          except (ImportError, OSError):
              return {}
          except ValueError as error:  # going on would lose its indexes
              sys.exit(f"ERROR: {path.name} is not TOML 1.0, which the install reads: {error}")
      def at(value: Any, keys: str, kind: type = dict) -> Any:
          for key in keys.split("."):
              value = value.get(key) if isinstance(value, dict) else None
          return value if isinstance(value, kind) else kind()
      def as_toml(value: Any) -> str:
          if isinstance(value, dict):
              return "{" + ",".join(f"{as_toml(key)}={as_toml(value[key])}" for key in value) + "}"
          if isinstance(value, list):
              return f"[{','.join(map(as_toml, value))}]"
          return json.dumps(value, ensure_ascii=False)
      def name_of(manifest: dict[str, Any]) -> str:
          return normalised(at(manifest, "project.name", str) or at(manifest, "tool.poetry.name", str))
      def names_in(requirements: list[str]) -> set[str]:
          return {normalised(re.split(r"[^\w.-]", each.strip())[0]) for each in requirements}
      def normalised(name: str) -> str:
          return re.sub(r"[-_.]+", "_", name).lower()
      def folders_from(folder: Path) -> list[Path]:
          return [each for each in (folder, *folder.parents) if each not in Path.cwd().parents]
      def members_of(root: Path) -> set[Path]:
          def matching(key: str) -> set[Path]:
              patterns = (os.path.normpath(f"{glob.escape(str(root))}/{each}") for each in workspace[key])
              return {Path(path) for each in patterns for path in glob.glob(each, recursive=True)}  # noqa: PTH207
          workspace: dict[str, list[str]] = {"members": [], "exclude": []}
          with suppress(SystemExit):  # it may belong to nothing that is installed
              workspace.update(at(read_toml(root / "pyproject.toml"), "tool.uv.workspace"))
          inside = {each for each in matching("members") if Path.cwd() in each.parents}
          return inside - matching("exclude")
      def indexes_of(manifests: list[dict[str, Any]], tool: str, key: str) -> list[str]:
          tables = (manifest.get("tool", {}).get(tool, {}) for manifest in manifests)
          return list(
              {each["url"]: 0 for table in tables for each in table.get(key, []) if "url" in each}
          )
      def uv_settings_of(folder: Path) -> dict[str, Any]:
          return {**at(read_toml(folder / "pyproject.toml"), "tool.uv"), **read_toml(folder / "uv.toml")}
      def uv_indexes_of(folder: Path) -> list[dict[str, Any]]:
          settings = uv_settings_of(folder)
          indexes = [*at(settings, "index", list)]
          indexes += at(read_toml(folder / "pyproject.toml"), "tool.uv.index", list)
          indexes += [{"url": url} for url in at(settings, "extra-index-url", list)]
          indexes += [{"url": url, "format": "flat"} for url in at(settings, "find-links", list)]
          indexes.append({"url": at(settings, "index-url", str), "default": True})
          return [
              each | {"url": url if "://" in url else (folder / url).resolve().as_uri()}
              for each in indexes
              if (url := at(each, "url", str)) and ("://" in url or (folder / url).exists())
          ]
      import json
      import os
      import re
      import shlex
      import shutil
      import sys
      from collections.abc import Iterator
      from importlib import metadata
      from pathlib import Path
      from typing import Any
      FIND_OWN_MODULES = """import importlib.util, os, sys
      source = os.environ.get("FUNCTION_PATH", "")
      sys.path += [os.path.abspath(os.path.join(source, root)) for root in ROOTS]
      class Generated:
          def find_spec(name, path=None, target=None):
              file = os.path.join(os.path.dirname(__file__), ".generated", name.removeprefix("src."))
              if os.path.isfile(file + ".py"):
                  return importlib.util.spec_from_file_location(name, file + ".py")
      sys.meta_path.append(Generated)
      """
      SCRIPT = """import sys
      from importlib.metadata import EntryPoint
      if __name__ == "__main__":
          sys.exit(EntryPoint("", {!r}, "").load()())
      """
      class OwnPackage:
          def __init__(self, folder: Path, target: Path, version: str) -> None:
              self._folder, self._target, self._version = folder, target, version
              self._manifest = read_toml(folder / "pyproject.toml")
              self._roots = import_roots(self._manifest)
          def install(self, builder: Tools | None) -> None:
              name = name_of(self._manifest)
              if not name or list(metadata.distributions(name=name, path=[str(self._target)])):
                  return  # a dependency has that name
              built = self._build(builder) if builder else None
              if built:
                  self._version = built.version
                  points = [(each.group, each.name, each.value) for each in built.entry_points]
              else:
                  points = list(entry_points_in(self._manifest))
              info = f"{name}-{self._version}.dist-info"
              described = built and built.read_text("METADATA")
              origin = {"url": self._folder.as_uri(), "dir_info": {"editable": True}}
              files = {
                  f"{info}/METADATA": described or metadata_in(self._manifest, self._version),
                  f"{info}/direct_url.json": json.dumps(origin),
                  f"{info}/entry_points.txt": "".join(
                      f"[{group}]\n" + "".join(f"{p[1]} = {p[2]}\n" for p in points if p[0] == group)
                      for group in sorted({point[0] for point in points})
                  ),
              }
              head = f"#!/bin/sh\n'''exec' {shlex.quote(sys.executable)} \"$$0\" \"$$@\"\n' '''\n"
              for group, script, value in points:
                  if group in ("console_scripts", "gui_scripts") and re.fullmatch(r"\w[\w.+-]*", script):
                      files[f"bin/{script}"] = head + SCRIPT.format(value)
              if self._roots or (self._target / ".generated").exists():
                  files["_own_modules.py"] = FIND_OWN_MODULES.replace("ROOTS", repr(self._roots))
                  files["_own_modules.pth"] = "import _own_modules\n"
              files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in files)
              for path, text in files.items():
                  (file := self._target / path).parent.mkdir(parents=True, exist_ok=True)
                  file.write_text(text, encoding="utf-8")
                  file.chmod(0o755 if path.startswith("bin/") else 0o644)
          def _build(self, tools: Tools) -> metadata.Distribution | None:
              built, before = tools.scratch / "own", set(self._modules())
              install = ["pip", "install", "--no-deps", "--target", str(built), *tools.uv_options]
              try:
                  tools.uv("building the project's metadata", *install, "-e", ".", cwd=self._folder)
              except Failed:
                  sys.stdout.write(f"so it comes from pyproject.toml, with the version {self._version}\n")
                  return None
              for file in set(self._modules()) - before:
                  roots = (self._folder / each for each in (*self._roots, "src", ""))
                  module = file.relative_to(next(filter(file.is_relative_to, roots)))
                  (self._target / ".generated").mkdir(parents=True, exist_ok=True)
                  shutil.copyfile(file, self._target / ".generated" / ".".join(module.parts))
              return next(iter(metadata.distributions(path=[str(built)])), None)
          def _modules(self) -> Iterator[Path]:
              return (each for each in self._folder.rglob("*.py") if self._target not in each.parents)
      def metadata_in(manifest: dict[str, Any], version: str) -> str:
          project = at(manifest, "tool.poetry") | at(manifest, "project")
          fields = [("Metadata-Version", "2.4"), ("Name", project["name"]), ("Version", version)]
          texts = {"Summary": "description", "Requires-Python": "requires-python"}
          texts |= {"License-Expression": "license", "License": "license.text", "Home-page": "homepage"}
          fields += [(field, at(project, key, str)) for field, key in texts.items()]
          for role in ("Author", "Maintainer"):
              people = at(project, f"{role.lower()}s", list)
              named = [(at(each, "name", str), at(each, "email", str)) for each in people]
              addresses = [f"{name} <{email}>" if name else email for name, email in named if email]
              addresses += [each for each in people if isinstance(each, str)]
              fields.append((role, ", ".join(name for name, email in named if name and not email)))
              fields.append((f"{role}-email", ", ".join(addresses)))
          fields.append(("Keywords", ",".join(map(str, at(project, "keywords", list)))))
          fields += [("Classifier", each) for each in at(project, "classifiers", list)]
          fields += [("Project-URL", f"{name}, {url}") for name, url in at(project, "urls").items()]
          fields += [("Requires-Dist", each) for each in at(project, "dependencies", list)]
          extras = at(project, "optional-dependencies")
          for extra in extras:
              fields.append(("Provides-Extra", extra))
              for line in extras[extra] if isinstance(extras[extra], list) else ():
                  wanted, _, marker = map(str.strip, str(line).partition(";"))
                  marker = f"({marker}) and " if marker else ""
                  fields.append(("Requires-Dist", f"{wanted} ; {marker}extra == '{extra}'"))
          return "".join(f"{field}: {' '.join(str(text).split())}\n" for field, text in fields if text)
      def entry_points_in(manifest: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
          groups = at(manifest, "tool.poetry.plugins") | at(manifest, "project.entry-points")
          scripts = at(manifest, "tool.poetry.scripts") | at(manifest, "project.scripts")
          groups |= {"console_scripts": scripts, "gui_scripts": at(manifest, "project.gui-scripts")}
          for group, points in groups.items():
              for name, point in points.items() if isinstance(points, dict) else ():
                  value = at(point, "callable", str) or at(point, "reference", str) or point
                  if isinstance(value, str) and at(point, "type", str) != "file":
                      yield group, name, value
      def import_roots(manifest: dict[str, Any]) -> list[str]:
          tool = at(manifest, "tool")
          roots = [at(each, "from", str) for each in at(tool, "poetry.packages", list)]
          roots += [at(tool, "setuptools.package-dir").get(""), at(tool, "pdm.build.package-dir", str)]
          roots += at(tool, "setuptools.packages.find.where", list)
          roots.append(at(tool, "uv.build-backend.module-root", str))
          for table in (at(tool, "hatch.build"), at(tool, "hatch.build.targets.wheel")):
              roots += [Path(str(each)).parent for each in at(table, "packages", list)]
              roots += at(table, "sources", list)
          return sorted({os.path.normpath(str(each)) for each in roots if each} - {".", "src"})
      import ast
      import os
      import re
      import shutil
      import subprocess
      import sys
      from pathlib import Path
      from typing import Any
      UV = ["uv==0.13.15"]
      MOST_COMPILERS = 4
      UV_VARIABLES = {
          "index-url": "UV_DEFAULT_INDEX",
          "extra-index-url": "UV_INDEX",
          "find-links": "UV_FIND_LINKS",
          "trusted-host": "UV_INSECURE_HOST",
          "constraint": "UV_CONSTRAINT",
          "cert": "SSL_CERT_FILE",
          "client-cert": "SSL_CLIENT_CERT",
          "proxy": "ALL_PROXY",
          "retries": "UV_HTTP_RETRIES",
          "timeout": "UV_HTTP_TIMEOUT",
          "default-timeout": "UV_HTTP_TIMEOUT",
      }
      HARMLESS = re.compile(
          r"config-file|(no-)?cache-dir|disable-pip-version-check|root-user-action|progress-bar|quiet"
          r"|verbose|no-(input|color|warn-.*)|break-system-packages"
      )
      class Failed(Exception):
          pass
      def run(title: str, *command: str | Path, cwd: Path | None = None, **env: str) -> str:
          sys.stdout.write(f"==> {title}\n")
          sys.stdout.flush()
          output = None if "install" in command else subprocess.PIPE
          try:
              done = subprocess.run(
                  command, cwd=cwd, env={**os.environ, **env}, stdout=output, text=True, check=False
              )
          except OSError as error:
              sys.exit(f"cannot run {command[0]}: {error.strerror}")
          if done.returncode:
              sys.stdout.write(done.stdout or "")
              raise Failed
          return done.stdout or ""
      class Tools:
          def __init__(self, job: dict[str, Any], scratch: Path) -> None:
              self.scratch = scratch
              self._pip = job.get("pip", ["pip"])
              self._for_this_python = ["--python", sys.executable] if "pip" in job else []
              self.uv_path = job.get("uv") or shutil.which("uv")
              self.uv_options: list[str] = []
              self._env = {
                  "UV_CACHE_DIR": str(scratch / "uv-cache"),
                  "UV_PYTHON_DOWNLOADS": "never",
                  "UV_SYSTEM_CERTS": "1",
                  "UV_LINK_MODE": "copy",
                  "UV_NO_PROGRESS": "1",
                  "UV_CONCURRENT_DOWNLOADS": "8",
              }
          def adopt_pip_settings(self) -> list[str]:
              listed = run("reading pip's settings", *self._pip, "config", "list")
              settings = {
                  name: ast.literal_eval(value).split()
                  for section in ("global", "install", ":env:")
                  for name, value in re.findall(rf"(?m)^{section}\.([\w-]+)=(.*)$$", listed)
              }
              if settings.pop("no-index", ["0"]) not in (["0"], ["false"], ["no"], ["off"], []):
                  self.uv_options.append("--no-index")
              for name, words in settings.items():
                  if words and name in UV_VARIABLES:
                      self._env[UV_VARIABLES[name]] = ("," if name == "find-links" else " ").join(words)
              return [name for name in settings if not (name in UV_VARIABLES or HARMLESS.fullmatch(name))]
          def prefer_indexes(self, urls: list[str]) -> None:
              self._env["UV_INDEX"] = " ".join([*urls, self._env.get("UV_INDEX", "")]).strip()
          def adopt_indexes(self, indexes: list[dict[str, Any]]) -> None:
              links = [each["url"] for each in indexes if each.get("format") == "flat"]
              self._env["UV_FIND_LINKS"] = ",".join([*links, self._env.get("UV_FIND_LINKS", "")]).strip(
                  ","
              )
              names: dict[str, str] = {}  # by URL; uv finds an index's login by its name
              for each in (each for each in indexes if each["url"] not in links):
                  name = f"{each['name']}=" if "name" in each else ""
                  names.setdefault(each["url"], "" if name in names.values() else name)
              self.prefer_indexes([name + url for url, name in names.items()])
          @property
          def pips_indexes(self) -> str:
              named = f"{self._env.get('UV_INDEX', '')} {self._env.get('UV_DEFAULT_INDEX', 'PyPI')}"
              return "" if "--no-index" in self.uv_options else named
          def pip_install(self, target: Path, *arguments: str | Path, cwd: Path | None = None) -> None:
              quiet = ["--no-input", "--no-user", "--no-cache-dir", "--no-warn-conflicts"]
              quiet += ["--disable-pip-version-check", "--progress-bar=off"]
              command = [*self._pip, *self._for_this_python, "install", *quiet, "--target", target]
              run("pip install", *command, *arguments, cwd=cwd, PIP_ROOT_USER_ACTION="ignore")
          def uv(self, title: str, *arguments: str | Path, cwd: Path | None = None, **env: str) -> str:
              if not self.uv_path:
                  self.pip_install(self.scratch / "uv", *UV)
                  self.uv_path = self.scratch / "uv/bin/uv"
              own = {name: value for name, value in os.environ.items() if name.startswith("UV_")}
              env = {name: value for name, value in {**self._env, **own, **env}.items() if value}
              return run(title, self.uv_path, *arguments, "--python", sys.executable, cwd=cwd, **env)
          def uv_install(self, target: Path, *arguments: str | Path, cwd: Path | None = None) -> None:
              options = ["--target", str(target), "--no-editable", *self.uv_options]
              self.uv("uv pip install", "pip", "install", *options, *arguments, cwd=cwd)
              workers = min(os.cpu_count() or 1, MOST_COMPILERS)
              precompile = ["-ISm", "compileall", "-qq", f"-j{workers}", "-x", "/tests?/", "."]
              subprocess.run([sys.executable, *precompile], cwd=target, check=False)
          def run_fetched(
              self, title: str, packages: list[str], *arguments: str, cwd: Path, **env: str
          ) -> str:
              target = self.scratch / "tool"
              install = ["pip", "install", "--no-config", "--target", str(target), *self.uv_options]
              install += ["--index-strategy=unsafe-best-match", *packages]
              self.uv(f"fetching {packages[0]}", *install, UV_CONSTRAINT="")
              alone = f"import site, sys; site.addsitedir({str(target)!r})\n"
              command = [sys.executable, "-ISc", alone + arguments[0], *arguments[1:]]
              return run(title, *command, cwd=cwd, POETRY_VIRTUALENVS_CREATE="false", **env)
      POETRY = ["poetry==2.5.3", "poetry-plugin-export==1.10.1"]
      POETRY_CORE = ["poetry-core>=2,<3"]
      POETRY_MAIN = "from poetry.console.application import main; sys.exit(main())"
      LIST_POETRY_DEPENDENCIES = """from poetry.core.factory import Factory
      for each in getattr(Factory().create_poetry(with_groups=False).package, sys.argv[1]):
          each.in_extras or each.is_optional() or print(each.to_pep_508())"""
      REQUIRE_POETRYS_PYTHON = """from poetry.core.constraints.version import Version
      from poetry.core.factory import Factory
      wanted = Factory().create_poetry(with_groups=False).package.python_constraint
      running = Version.from_parts(*sys.version_info[:3])
      wanted.allows(running) or sys.exit(f"pyproject.toml asks for Python {wanted}, not {running}")
      """
      ADD_POETRY_SOURCES = """import os, pathlib, tomlkit
      file = pathlib.Path("pyproject.toml")
      project = tomlkit.parse(file.read_text(encoding="utf-8-sig"))
      poetry = project["tool"]["poetry"]
      sources = poetry.unwrap().get("source", [])
      indexes = os.environ["INSTALL_INDEXES"].split()
      if not indexes or (indexes[-1] != "PyPI" and any("url" not in each for each in sources)):
          sys.exit("Poetry would ask an index that pip's settings rule out")
      if not any(each.get("priority", "primary") == "primary" for each in sources):
          for number, url in enumerate(indexes):
              sources.append({"name": f"pip-{number}", "url": url} if "/" in url else {"name": url})
          poetry["source"] = sources
      file.write_text(tomlkit.dumps(project), encoding="utf-8")
      """
      BUILD_SETTINGS = re.compile(r"config-settings(-package)?|extra-build-.*|allow-insecure-host")
      GIT_PIN = "# git: "
      class Project:
          def __init__(self, job: dict[str, Any], pins: str) -> None:
              self._job = job
              self._scratch = Path(os.environ["TMPDIR"])
              self._tools = Tools(job, self._scratch)
              self._folder = Path(job["folder"]).absolute()
              self._file = Path(job["file"]).absolute()
              self._pins = pins
              self._is_lenient = bool(job.get("isLenient"))  # stored by 0.2, and installed as it was
              self._members = [Path(each).absolute() for each in job.get("members", [])]
              self.target = Path(".local").absolute()
          def install(self) -> None:
              own = self._job.get("ownPackages", {})
              projects = {*self._members, *[self._folder] * ("version" in own)}
              with ExitStack() as stack:
                  if not self._is_lenient:
                      stand_in_for_checkout(projects, stack)
                  if "gitVersion" in own:
                      stand_in_for_tags(own["gitVersion"], projects, self._scratch, stack)
                  if self._file.name == "requirements.txt":
                      self._from_requirements()
                      return
                  has_dependencies = self._members or "version" not in own
                  if has_dependencies or "builtFrom" in own:
                      for name in self._tools.adopt_pip_settings():
                          sys.stdout.write(f"pip's setting {name} has no effect on {self._file.name}\n")
                  if has_dependencies:
                      self._from_project()
                  if "version" in own:
                      package = OwnPackage(self._folder, self.target, own["version"])
                      package.install(self._tools if "builtFrom" in own else None)
          def _from_project(self) -> None:
              manifests = [
                  read_toml(each / "pyproject.toml") for each in (self._folder, self._file.parent)
              ]
              if self._file.suffix == ".lock" and not self._job.get("isStale"):
                  self._from_lock(manifests)
              else:
                  self._from_manifest(manifests)
          def _from_requirements(self) -> None:
              needs_uv = self._job["installer"] == "uv" and self._job["folder"] and "members" in self._job
              has_uv = self._job["installer"] == "uv" and self._tools.uv_path
              if (needs_uv or has_uv) and (not self._tools.adopt_pip_settings() or needs_uv):
                  as_pip = ["--no-config", "--index-strategy=unsafe-best-match", "-r", self._file.name]
                  try:
                      self._tools.uv_install(self.target, *as_pip, *self._uv_pins(), cwd=self._folder)
                  except Failed:
                      if needs_uv:
                          raise
                      shutil.rmtree(self.target, ignore_errors=True)
                  else:
                      return
              with restoring(self._file):
                  written = self._file.read_bytes()
                  self._file.write_bytes(re.sub(rb"(?m)^\s*(-e|--editable)[ =]+", b"", written))
                  arguments = ["-r", self._file.name, "-c", str(self._write("pins", self._pins))]
                  self._tools.pip_install(self.target, *arguments, cwd=self._folder)
          def _from_lock(self, manifests: list[dict[str, Any]]) -> None:
              if self._file.name == "uv.lock":
                  locked = self._uv_export(manifests[0], self._file.parent)
              else:
                  locked = self._poetry_export("" if self._is_lenient else REQUIRE_POETRYS_PYTHON)
              options: list[str | Path] = ["--no-deps", "--index-strategy=unsafe-first-match"]
              if self._is_lenient or self._job["installer"] == "poetry":
                  self._tools.prefer_indexes(indexes_of(manifests, "uv", "index"))
                  options.append("--no-config")
              else:
                  options += self._adopt_uv_settings(self._file.parent)
              self._tools.prefer_indexes(indexes_of(manifests, "poetry", "source"))
              listed = self._write("locked", locked)
              self._tools.uv_install(self.target, *options, "-r", listed, cwd=self._file.parent)
          def _uv_export(self, manifest: dict[str, Any], root: Path, *options: str) -> str:
              name = at(manifest, "project.name", str)
              export = ["export", "--frozen", "--no-config", "--no-default-groups", "--no-header"]
              export += ["--no-emit-project", *([f"--package={name}"] if name else []), *options]
              return self._tools.uv("uv export", *export, cwd=root)
          def _poetry_export(self, first: str, *options: str) -> str:
              export = [first + POETRY_MAIN, "export", "--without-urls", "--only=main", *options]
              return self._tools.run_fetched("poetry export", POETRY, *export, cwd=self._folder)
          def _adopt_uv_settings(self, root: Path) -> list[str | Path]:
              settings = uv_settings_of(root)
              folders = dict.fromkeys([*self._members, root])
              self._tools.adopt_indexes([each for folder in folders for each in uv_indexes_of(folder)])
              kept = filter(BUILD_SETTINGS.fullmatch, settings)
              lines = "".join(f"{key} = {as_toml(settings[key])}\n" for key in kept)
              options: list[str | Path] = ["--config-file", self._write("settings", lines)]
              if limits := at(settings, "build-constraint-dependencies", list):
                  options += ["--build-constraints", self._write("limits", "\n".join(limits))]
              return options
          def _from_manifest(self, manifests: list[dict[str, Any]]) -> None:
              if not (self._is_lenient or self._job["installer"] == "poetry"):
                  self._prefer_uv_indexes()
              if not (self._is_lenient or self._pins) and (pins := self._as_resolved(manifests[0])):
                  tools, self._pins = copy.deepcopy(self._tools), pins
                  with suppress(Failed):
                      self._resolve_and_install(manifests)
                      return
                  self._tools, self._pins = tools, ""
                  shutil.rmtree(self.target, ignore_errors=True)
              self._resolve_and_install(manifests)
          def _resolve_and_install(self, manifests: list[dict[str, Any]]) -> None:
              wanted, is_poetrys = self._folder / "pyproject.toml", self._job["installer"] == "poetry"
              has_pins = bool(self._pins)
              if is_poetrys:
                  wanted = self._poetrys_requirements()
                  self._tools.prefer_indexes(indexes_of(manifests, "poetry", "source"))
              has_own = indexes_of(manifests, "uv", "index") or indexes_of(manifests, "poetry", "source")
              is_settled = has_pins and (not has_own or (is_poetrys and not self._is_lenient))
              if self._is_lenient and not has_own:
                  self._tools.uv_options.append("--index-strategy=unsafe-best-match")
              elif self._job.get("isStale") or is_settled:
                  self._tools.uv_options.append("--index-strategy=unsafe-first-match")
              if self._job.get("isStale") and not self._pins:
                  self._pins = self._still_fitting(wanted)
              listed: list[str | Path] = [wanted, *self._uv_pins()]
              if not (self._is_lenient or is_poetrys) and (forks := self._forks()):
                  listed += ["--overrides", self._write("forks", forks)]
              if not (self._is_lenient or is_poetrys) and (left_out := self._never_built()):
                  exact = self._scratch / "pylock.toml"
                  resolve = ["pip", "compile", "--quiet", f"-o{exact}", *self._tools.uv_options]
                  resolve += (f"--no-emit-package={name}" for name in left_out)
                  self._tools.uv("uv pip compile", *resolve, *listed, cwd=self._folder)
                  listed = [exact, "--preview-features=pylock"]
              self._tools.uv_install(self.target, "-r", *listed, cwd=self._folder)
          def _poetrys_requirements(self) -> Path:
              script = [LIST_POETRY_DEPENDENCIES, "requires" if self._is_lenient else "all_requires"]
              listed = self._tools.run_fetched(
                  "reading pyproject.toml", POETRY_CORE, *script, cwd=self._folder
              )
              if not self._is_lenient:
                  self._pins = "\n".join([self._pins, *self._siblings().values()]).strip()
              return self._write("wanted", listed)
          def _prefer_uv_indexes(self) -> None:
              indexes = sorted(uv_indexes_of(self._root()), key=lambda each: bool(each.get("default")))
              self._tools.adopt_indexes([each for each in indexes if not each.get("explicit")])
          def _root(self) -> Path:
              roots = (each for each in folders_from(self._folder) if self._folder in members_of(each))
              return next(roots, self._folder)
          def _forks(self) -> str:
              overridden = names_in(at(uv_settings_of(self._root()), "override-dependencies", list))
              return "\n".join(line for name, line in self._siblings().items() if name in overridden)
          def _siblings(self) -> dict[str, str]:
              named = ((name_of(read_toml(each / "pyproject.toml")), each) for each in self._members[1:])
              return {name: f"{name} @ {folder.as_uri()}" for name, folder in named if name}
          def _never_built(self) -> list[str]:
              names, own = [], name_of(read_toml(self._folder / "pyproject.toml"))
              for folder in {self._root(), *self._members}:
                  manifest = read_toml(folder / "pyproject.toml")
                  if folder != self._folder and folder in self._members:
                      names += [name_of(manifest)] * (at(manifest, "tool.uv").get("package") is False)
                      names += [own] * (own in names_in(at(manifest, "project.dependencies", list)))
                  for name, source in at(manifest, "tool.uv.sources").items():
                      choices = source if isinstance(source, list) else [source]
                      names += (name for each in choices if each.get("package") is False)
              return names
          def _as_resolved(self, manifest: dict[str, Any]) -> str:
              files = (self._root() / "uv.lock", self._folder / "poetry.lock", self._file)
              with restoring(*files), suppress(Failed):
                  if self._job["installer"] == "poetry":
                      lock = [ADD_POETRY_SOURCES + POETRY_MAIN, "lock", "--no-cache", "--no-interaction"]
                      self._tools.run_fetched(
                          "poetry lock",
                          POETRY,
                          *lock,
                          cwd=self._folder,
                          INSTALL_INDEXES=self._tools.pips_indexes,
                          POETRY_CACHE_DIR=str(self._scratch / "poetry-cache"),
                          POETRY_KEYRING_ENABLED="false",
                      )
                      exported = self._poetry_export("", "--without-hashes")
                  else:
                      self._tools.uv("uv lock", "lock", *self._tools.uv_options, cwd=self._root())
                      exported = self._uv_export(manifest, self._root(), "--no-hashes")
                  return "\n".join(re.findall(r"(?m)^[\w.-]+==.*", re.sub(r"\[.*\]==", "==", exported)))
              sys.stdout.write("so only what the Function itself needs is resolved\n")
              return ""
          def _still_fitting(self, wanted: Path) -> str:
              packages = read_toml(self._file).get("package", [])
              locked = "".join(f"{p['name']}=={p['version']}\n" for p in packages if "version" in p)
              kept = self._write("kept", locked)
              resolve = ["pip", "compile", "--quiet", "-o", str(kept), *self._tools.uv_options]
              self._tools.uv("uv pip compile", *resolve, wanted, cwd=self._folder)
              return "\n".join(re.findall(r"(?m)^[\w.-]+==\S+", kept.read_text(encoding="utf-8")))
          def _uv_pins(self) -> list[str | Path]:
              commits = "\n".join(re.findall(f"(?m)^{GIT_PIN}(.*)", self._pins))
              pins: list[str | Path] = ["-c", self._write("pins", self._pins)] if self._pins else []
              return pins + (["--overrides", self._write("commits", commits)] if commits else [])
          def _write(self, name: str, text: str) -> Path:
              path = self._scratch / f"{name}.txt"
              path.write_text(text, encoding="utf-8")
              return path
      def versions_in(target: Path) -> str:
          lines = []
          for package in metadata.distributions(path=[str(target)]):
              name, origin = (
                  package.metadata["Name"],
                  json.loads(package.read_text("direct_url.json") or "{}"),
              )
              if not origin:
                  lines.append(f"{name}=={package.version}\n")
              elif origin.get("vcs_info", {}).get("vcs") == "git":
                  within = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
                  commit = origin["vcs_info"]["commit_id"]
                  lines.append(f"{GIT_PIN}{name} @ git+{origin['url']}@{commit}{within}\n")
          return "".join(sorted(lines))
      def main() -> None:
          versions = Path(os.environ["INSTALL_VERSIONS"])
          settings = Path(os.environ["INSTALL_REGISTRY"], "pip.conf")
          if settings.is_file():
              os.environ["PIP_CONFIG_FILE"] = str(settings)
          pins = versions.read_text(encoding="utf-8") if versions.exists() else ""
          project = Project(json.loads(os.environ["INSTALL_JOB"]), pins)
          try:
              project.install()
          except Failed:
              sys.exit(1)
          project.target.mkdir(exist_ok=True)
          if not versions.exists():
              versions.write_text(versions_in(project.target), encoding="utf-8")
      if __name__ == "__main__":
          main()
    workingDir: /tmp
    env:
    - name: FUNC_NAME
      value: orders
    - name: SERVICE_NAMESPACE
      value: shop
    - name: TRACE_COLLECTOR_ENDPOINT
      value: ''
    - name: PUBLISHER_PROXY_ADDRESS
      value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
    - name: FUNC_RUNTIME
      value: python312
    - name: MOD_NAME
      value: handler
    - name: FUNC_HANDLER
      value: main
    - name: PYTHONUNBUFFERED
      value: 'TRUE'
    - name: FUNCTION_PATH
      value: /kubeless
    - name: HOME
      value: /tmp
    - name: TMPDIR
      value: /tmp
    - name: GITFN_TARGET
      value: /kubeless
    - name: GITFN_MOUNTS
      value: /gitfn
    - name: GITFN_STORE
      value: http://gitfn/store/v1/0a1b2c3d
    - name: GITFN_LAYER
      value: 66da1b3a3ae92d81b38b1b4d34e47bb9
    - name: GITFN_LAYER_IS_WHOLE
      value: ''
    - name: GITFN_SOURCE
      value: ''
    - name: GITFN_LIBRARIES
      value: .local
    - name: INSTALL_MESSAGE
      value: /dev/termination-log
    - name: GITFN_TOOLCHAIN
      value: python3
    - name: GITFN_TRANSFER_PY
      value: |-
        import http.client
        import signal
        import sys
        from contextlib import suppress
        from pathlib import Path
        from urllib.parse import urlsplit
        if __name__ == "__main__":
            address, seconds, token, answer, upload = sys.argv[1:]
            url = urlsplit(address)
            signal.alarm(int(seconds))
            connection = http.client.HTTPConnection(url.netloc)
            with suppress(OSError, http.client.HTTPException):
                connection.putrequest("PUT" if upload else "GET", f"{url.path}?{url.query}")
                connection.putheader("Authorization", f"Bearer {Path(token).read_text()}")
                connection.putheader("Content-Length", str(Path(upload).stat().st_size if upload else 0))
                connection.endheaders()
                with Path(upload or "/dev/null").open("rb") as file:
                    while chunk := file.read(1 << 16):
                        connection.send(chunk)
                        signal.alarm(int(seconds))
                response = connection.getresponse()
                with Path(answer).open("wb") as output:
                    while chunk := response.read1(1 << 20):
                        output.write(chunk)
                        signal.alarm(int(seconds))
                if not response.length:
                    sys.stdout.write(str(response.status))
    - name: INSTALL_JOB
      value: '{"file": "requirements.txt", "installer": "uv", "folder": ""}'
    volumeMounts:
    - name: scratch
      mountPath: /tmp
      readOnly: false
    - name: sources
      mountPath: /kubeless
      readOnly: false
    - name: bundle
      mountPath: /gitfn/bundle
      readOnly: true
    - name: store-token
      mountPath: /gitfn/store
      readOnly: true
    - name: registry
      mountPath: /gitfn/registry
      readOnly: true
    - name: versions
      mountPath: /gitfn/versions
      readOnly: true
    resources:
      requests:
        cpu: 10m
        memory: 64Mi
      limits:
        memory: 512Mi
    securityContext:
      privileged: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
      allowPrivilegeEscalation: false
      runAsNonRoot: true
    terminationMessagePolicy: FallbackToLogsOnError
  containers:
  - name: function
    image: runtime
    ports:
    - containerPort: 8080
    env:
    - name: FUNC_NAME
      value: orders
    - name: SERVICE_NAMESPACE
      value: shop
    - name: TRACE_COLLECTOR_ENDPOINT
      value: ''
    - name: PUBLISHER_PROXY_ADDRESS
      value: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish
    - name: FUNC_RUNTIME
      value: python312
    - name: MOD_NAME
      value: handler
    - name: FUNC_HANDLER
      value: main
    - name: PYTHONUNBUFFERED
      value: 'TRUE'
    - name: FUNCTION_PATH
      value: /kubeless
    volumeMounts:
    - name: tmp
      mountPath: /tmp
      readOnly: false
    - name: sources
      mountPath: /kubeless
      readOnly: false
    - name: local
      mountPath: /.local
      readOnly: false
    resources:
      requests:
        cpu: 10m
        memory: 64Mi
      limits:
        memory: 512Mi
    securityContext:
      privileged: false
      capabilities:
        drop:
        - ALL
      readOnlyRootFilesystem: true
      allowPrivilegeEscalation: false
      runAsNonRoot: true
    startupProbe:
      httpGet:
        path: /healthz
        port: 8080
      periodSeconds: 1
      failureThreshold: 300
    readinessProbe:
      httpGet:
        path: /healthz
        port: 8080
      periodSeconds: 5
      failureThreshold: 3
      timeoutSeconds: 2
    livenessProbe:
      httpGet:
        path: /healthz
        port: 8080
      periodSeconds: 5
      failureThreshold: 39
      timeoutSeconds: 4
      terminationGracePeriodSeconds: 10
    lifecycle:
      preStop:
        sleep:
          seconds: 5
    command:
    - sh
    - -c
    - |-
      set -eu
      language=$$1 source=$$2
      shift 2
      if [ -d /gitfn/bundle ]; then
        cat /gitfn/bundle/* | tar -xzomf - -C "$$source"
      fi
      case $$language in
        python)
          export PYTHONPATH="$$source/.local$${PYTHONPATH:+:$$PYTHONPATH}"
          cd /
          [ $$# -gt 0 ] || [ ! -f kubeless.py ] || set -- python kubeless.py
          [ $$# -gt 0 ] || set -- python server.py
          ;;
        nodejs)
          [ -s "$$source/package.json" ] || echo '{}' >"$$source/package.json"
          cd "$$source/.."
          [ $$# -gt 0 ] || set -- node server.mjs
          ;;
        *)
          cd "$${FUNCTION_PATH:-$$source}"
          if [ $$# = 0 ]; then
            set -- "$$PWD/$$MOD_NAME"
            if [ ! -f "$$1" ] || [ ! -x "$$1" ]; then
              echo "$$MOD_NAME: no executable file of that name was committed or built;" \
                "check its mode and spec.handler, or give the Environment a command" |
                tee /dev/termination-log >&2
              exit 65
            fi
          fi
          ;;
      esac
      "$$@" &
      server=$$!
      for signal in TERM INT HUP QUIT USR1 USR2; do
        trap "signalled=true; kill -s $$signal $$server 2>/dev/null || :" $$signal
      done
      while :; do
        signalled='' code=0
        wait $$server || code=$$?
        [ "$$signalled" ] && [ $$code -gt 128 ] || exit $$code
      done
    - launcher
    - python
    - /kubeless
    workingDir: /kubeless
  volumes:
  - name: tmp
    emptyDir: {}
  - name: sources
    emptyDir: {}
  - name: local
    emptyDir: {}
  - name: scratch
    emptyDir: {}
  - name: bundle
    projected:
      sources:
      - secret:
          name: part
          items:
          - key: part
            path: '0000'
  - name: store-token
    projected:
      sources:
      - serviceAccountToken:
          audience: gitfn.dev/store
          expirationSeconds: 600
          path: token
  - name: registry
    secret:
      secretName: serverless-package-registry-config
      optional: true
  - name: versions
    secret:
      secretName: orders-versions-7695f47f7719117e
      optional: true
  securityContext:
    runAsUser: 1000
    runAsGroup: 1000
    fsGroup: 1000
    supplementalGroups:
    - 1000
    seccompProfile:
      type: RuntimeDefault
  terminationGracePeriodSeconds: 190
  enableServiceLinks: false
  topologySpreadConstraints:
  - labelSelector:
      matchLabels:
        serverless.kyma-project.io/function-name: orders
        serverless.kyma-project.io/managed-by: function-controller
        serverless.kyma-project.io/uuid: 0a1b2c3d
        serverless.kyma-project.io/resource: deployment
    maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
    matchLabelKeys:
    - pod-template-hash
