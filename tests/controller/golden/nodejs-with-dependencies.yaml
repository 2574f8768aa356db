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
    gitfn.dev/digest: 98fb1cb89bd8fe054737bb1161c9e20a1907ba8cbdac394d1b4a0b9b9078af03
    gitfn.dev/stored: layer:b4f64eb0bbb7ed64969fb41b79edef22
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
    - node
    - -e
    - |-
      const parts = {};
      parts['nodejs-job.cjs'] = ((module) => {
      const { spawnSync } = require('node:child_process');
      const fs = require('node:fs');
      const path = require('node:path');
      const { env } = process;
      const job = JSON.parse(env.INSTALL_JOB);
      const root = path.dirname(job.file ?? '');
      const isPinned = fs.existsSync(env.INSTALL_VERSIONS);
      const EXTENSIONS = ['.js', '.mjs', '.cjs', '.ts', '.mts', '.cts', '.tsx'];
      const exists = (...parts) => fs.existsSync(path.resolve(...parts));
      const read = (file) => fs.readFileSync(file, 'utf8').replace(/^\uFEFF/, '');
      const scratch = (...parts) => path.join(env.TMPDIR, ...parts);
      const STORED_KIT = path.resolve(root, 'node_modules/.gitfn');
      const kit = (...parts) =>
        path.join(job.stage === 'build' ? STORED_KIT : scratch('manager'), ...parts);
      function run(title, command, cwd) {
        fs.writeSync(1, `==> $${title}\n`);
        const { status, error } = spawnSync(command[0], command.slice(1), { cwd, stdio: 'inherit' });
        if (error) fs.writeSync(1, `cannot run $${command[0]}: $${error.code}\n`);
        return status === 0;
      }
      const must = (succeeded) => succeeded || process.exit(1);
      function remember(file) {
        const content = exists(file) && fs.readFileSync(file);
        return () => (content ? fs.writeFileSync(file, content) : fs.rmSync(file, { force: true }));
      }
      module.exports = {
        EXTENSIONS,
        STORED_KIT,
        env,
        exists,
        isPinned,
        job,
        kit,
        must,
        read,
        remember,
        root,
        run,
        scratch,
      };
      return module.exports;
      })({});
      parts['nodejs-managers.cjs'] = ((module) => {
      const fs = require('node:fs');
      const path = require('node:path');
      const { env, exists, isPinned, job, kit, must, read, run, scratch } = parts['nodejs-job.cjs'];
      const NPM = [
        '--no-audit',
        '--no-fund',
        '--no-update-notifier',
        '--fetch-retry-mintimeout=1000',
        '--fetch-retry-maxtimeout=4000',
      ];
      const MANAGERS = {
        npm: {
          name: 'npm',
          locks: ['npm-shrinkwrap.json', 'package-lock.json'],
          options: (dev, isLocked) => [
            dev ? '--include=dev' : '--omit=dev',
            '--package-lock',
            ...(job.stage === 'served' && isPinned ? ['--prefer-offline'] : []),
            `--omit-lockfile-registry-resolved=$${!isLocked}`,
            ...NPM,
          ],
        },
        pnpm: {
          name: 'pnpm',
          locks: ['pnpm-lock.yaml'],
          options: (dev) => [
            ...(dev ? [] : ['--prod']),
            '--no-frozen-lockfile',
            ...(job.stage ? ['--package-import-method=clone-or-copy'] : []),
            `--store-dir=$${scratch('pnpm')}`,
            '--reporter=append-only',
          ],
        },
        yarn: {
          name: 'yarn',
          locks: ['yarn.lock'],
          options: (dev) => [
            `--production=$${!dev}`,
            '--non-interactive',
            ...(job.isLenient ? ['--ignore-engines'] : []),
            `--cache-folder=$${scratch('yarn')}`,
          ],
        },
        berry: { name: 'yarn', package: '@yarnpkg/cli-dist', locks: ['yarn.lock'], options: () => [] },
      };
      function fetchManager() {
        const settings = path.join(env.INSTALL_REGISTRY, '.npmrc');
        if (exists(settings)) env.NPM_CONFIG_USERCONFIG = settings;
        const [name, version] = (job.installer ?? 'npm').split('@');
        const manager = MANAGERS[name === 'yarn' && !version.startsWith('1.') ? 'berry' : name];
        if (!version) return manager;
        const wanted = `$${manager.package ?? name}@$${version}`;
        if (job.stage !== 'build' && !exists(kit('node_modules/.bin', name))) {
          const install = ['npm', 'install', '--prefix', kit(), wanted, ...NPM];
          must(run(`fetching $${wanted}`, install, env.TMPDIR) || (job.isLenient && name === 'npm'));
        }
        env.PATH = kit('node_modules/.bin') + path.delimiter + env.PATH;
        if (name !== 'npm') configureOthers(manager);
        return manager;
      }
      function configureOthers(manager) {
        const npmrc =
          env.NPM_CONFIG_USERCONFIG && exists(env.NPM_CONFIG_USERCONFIG)
            ? read(env.NPM_CONFIG_USERCONFIG)
            : '';
        Object.assign(env, { CI: 'true', YARN_IGNORE_PATH: '1' });
        if (npmrc) {
          env.HOME = env.TMPDIR;
          env.NPM_CONFIG_USERCONFIG = scratch('.npmrc');
          fs.writeFileSync(
            scratch('.npmrc'),
            manager === MANAGERS.yarn ? `always-auth=true\n$${npmrc}` : npmrc,
          );
        }
        const registry = env.NPM_CONFIG_REGISTRY ?? env.npm_config_registry;
        if (manager === MANAGERS.pnpm && registry) env.pnpm_config_registry = registry;
        if (manager === MANAGERS.pnpm) {
          env.npm_config_verify_deps_before_run = env.pnpm_config_verify_deps_before_run = 'false';
        }
        if (manager !== MANAGERS.berry) return;
        if (job.stage)
          env.YARN_INSTALL_STATE_PATH = job.stage === 'served' ? scratch('state') : kit('state');
        if (npmrc || registry) {
          env.HOME = env.TMPDIR;
          const settings = yarnSettings(registry ? `$${npmrc}\nregistry=$${registry}` : npmrc);
          fs.writeFileSync(scratch('.yarnrc.yml'), JSON.stringify(settings));
        }
        Object.assign(env, {
          YARN_NODE_LINKER: 'node-modules',
          YARN_GLOBAL_FOLDER: scratch('yarn'),
          YARN_ENABLE_GLOBAL_CACHE: '1',
          YARN_ENABLE_IMMUTABLE_INSTALLS: '0',
          YARN_ENABLE_INLINE_BUILDS: '1',
          YARN_ENABLE_TELEMETRY: '0',
          YARN_ENABLE_COLORS: '0',
        });
      }
      function yarnSettings(npmrc) {
        const settings = { npmScopes: {}, npmRegistries: {}, unsafeHttpWhitelist: [] };
        for (const [, key, quoted] of npmrc.matchAll(/^\s*([^#;\s=]+)\s*=\s*(.*?)\s*$$/gm)) {
          const value = quoted.replace(/^(["'])(.*)\1$$/, '$$2');
          const [, place, name] = key.match(/^(?:(.*):)?(.*)$$/);
          const login = { _authToken: 'npmAuthToken', _auth: 'npmAuthIdent' }[name];
          if (name === 'registry') {
            const scope = place ? (settings.npmScopes[place.slice(1)] = {}) : settings;
            scope.npmRegistryServer = value.replace(/\/$$/, '');
            if (value.startsWith('http:')) settings.unsafeHttpWhitelist.push(new URL(value).hostname);
          } else if (login && place) {
            settings.npmRegistries[place.replace(/\/$$/, '')] = { [login]: value, npmAlwaysAuth: true };
          }
        }
        return settings;
      }
      module.exports = { MANAGERS, fetchManager };
      return module.exports;
      })({});
      parts['nodejs-package.cjs'] = ((module) => {
      const fs = require('node:fs');
      const path = require('node:path');
      const { EXTENSIONS, exists, read, remember } = parts['nodejs-job.cjs'];
      const SECTIONS = ['dependencies', 'optionalDependencies', 'peerDependencies', 'devDependencies'];
      const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepublish', 'prepare'];
      const HOOKS = [
        ...INSTALL_SCRIPTS,
        'preprepare',
        'postprepare',
        'dependencies',
        'pnpm:devPreinstall',
      ];
      class Package {
        constructor(folder) {
          this.folder = path.resolve(folder);
          this.file = path.join(this.folder, 'package.json');
          this.putBack = remember(this.file);
          try {
            this.json = JSON.parse(read(this.file)) ?? {};
          } catch {
            this.json = {}; // The manager says what is wrong with it. pnpm's root needs none.
          }
        }
        get runsScripts() {
          return INSTALL_SCRIPTS.some((name) => this.json.scripts?.[name]);
        }
        get lacksEntry() {
          const leaves = (value) =>
            typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(leaves);
          const entries = leaves([this.json.main, this.json.exports]).filter(
            (name) => !/\*|\.d\.\w+$$/.test(name),
          );
          return entries.some((name) =>
            ['', ...EXTENSIONS].every((ending) => !exists(this.folder, name + ending)),
          );
        }
        get programs() {
          const { bin } = this.json;
          const files = Object.values(typeof bin === 'string' ? [bin] : (bin ?? {}));
          return files.map((file) => path.join(this.folder, path.join('/', String(file))));
        }
        find(name) {
          for (let folder = this.folder; folder !== path.dirname(folder); folder = path.dirname(folder)) {
            const place = path.join(folder, 'node_modules', name);
            if (exists(place)) return fs.realpathSync(place);
          }
          return undefined;
        }
        edit(change) {
          const json = structuredClone(this.json);
          change(json);
          this.restore();
          this.isEdited = JSON.stringify(json) !== JSON.stringify(this.json);
          if (this.isEdited) fs.writeFileSync(this.file, JSON.stringify(json, null, 2));
        }
        restore() {
          if (this.isEdited) this.putBack();
          this.isEdited = false;
        }
        hide() {
          this.isEdited = true;
          fs.rmSync(this.file, { force: true });
        }
      }
      module.exports = { HOOKS, Package, SECTIONS };
      return module.exports;
      })({});
      parts['nodejs-patches.cjs'] = ((module) => {
      const fs = require('node:fs');
      const path = require('node:path');
      const { env, exists, remember } = parts['nodejs-job.cjs'];
      const { HOOKS } = parts['nodejs-package.cjs'];
      const PATCH_PACKAGE = /patch-package(?: +--patch-dir[ =]+["']?([^\s"']+))?/;
      function dropIdlePatches(files) {
        const { existsSync, rmSync } = require('node:fs');
        for (const file of files) {
          const names = file.split('/').at(-1).split('++');
          const folders = names.map((name) => `node_modules/$${name.match(/^(@[^+]*\+)?[^+:]*/)[0]}`);
          if (!existsSync(folders.join('/').replaceAll('+', '/'))) rmSync(file, { force: true });
        }
      }
      class Patcher {
        static of(root) {
          const found = HOOKS.map((name) => root.json.scripts?.[name])
            .join('\n')
            .match(PATCH_PACKAGE);
          return found ? new Patcher(root, ...found) : undefined;
        }
        constructor(root, command, folder = 'patches') {
          this.command = command;
          this.span = root.json.devDependencies?.['patch-package'];
          const names = exists(root.folder, folder)
            ? fs.readdirSync(path.resolve(root.folder, folder))
            : [];
          this.files = names
            .filter((name) => name.endsWith('.patch'))
            .map((name) => path.resolve(root.folder, folder, name));
          this.kept = this.files.map(remember);
        }
        fit(script) {
          env.INSTALL_DROP_PATCHES = `($${dropIdlePatches})($${JSON.stringify(this.files)})`;
          return PATCH_PACKAGE.test(script) ? `node -e "$$INSTALL_DROP_PATCHES" && $${script}` : undefined;
        }
        runAgain(json) {
          json.scripts.postinstall = this.fit(this.command);
          if (this.span) json.devDependencies = { ...json.devDependencies, 'patch-package': this.span };
        }
        putBack() {
          for (const [number, putBack] of this.kept.entries()) if (!exists(this.files[number])) putBack();
        }
      }
      module.exports = { Patcher };
      return module.exports;
      })({});
      parts['nodejs-workspace.cjs'] = ((module) => {
      const fs = require('node:fs');
      const path = require('node:path');
      const { env, exists, job, read } = parts['nodejs-job.cjs'];
      const { MANAGERS } = parts['nodejs-managers.cjs'];
      const { HOOKS, Package, SECTIONS } = parts['nodejs-package.cjs'];
      const { Patcher } = parts['nodejs-patches.cjs'];
      const HIDDEN = ['packageManager', ...(job.isLenient ? ['engines', 'devEngines'] : [])];
      const LOCAL = /^(?:file:|link:|portal:|(?=\.\.?\/))(.*)/;
      const ELSEWHERE = /^(?!workspace:|catalog:).*[:/]/;
      class Workspace {
        constructor(manager, root, { folder = root, members = [], unused = [], published = [] } = {}) {
          const places = (folders) => [...new Set(folders.map((each) => path.resolve(each)))];
          this.manager = manager;
          this.packages = places([root, folder, ...members]).map((each) => new Package(each));
          [this.root] = this.packages;
          this.own = this.packages.find((each) => each.folder === path.resolve(folder));
          this.hasRootsFiles = places([folder, ...members]).includes(this.root.folder);
          this.unused = unused.map((each) => new Package(each));
          this.published = published;
          this.patcher = Patcher.of(this.root);
        }
        get present() {
          const packages = this.packages.slice(this.hasRootsFiles ? 0 : 1);
          const ordered = new Set();
          const seen = new Set();
          const visit = (each) => {
            if (seen.has(each)) return;
            seen.add(each);
            packages.filter((other) => this.needs(each, other)).forEach(visit);
            ordered.add(each);
          };
          [...this.packages.slice(1), ...packages].forEach(visit);
          return [...ordered];
        }
        needs(one, other) {
          const sections = one === this.root && one !== this.own ? SECTIONS.slice(0, -1) : SECTIONS;
          const wanted = sections.flatMap((section) => Object.entries(one.json[section] ?? {}));
          const isNamed = ([name, span]) =>
            name === other.json.name &&
            (/^(workspace|file):/.test(span) || this.isBound(one, other, span));
          return (
            one !== other && wanted.some((each) => isNamed(each) || one.find(each[0]) === other.folder)
          );
        }
        isBound(one, other, span) {
          if (other === this.root) return false;
          if (job.isLenient) return true;
          return one !== other && !ELSEWHERE.test(span) && !this.published.includes(other.json.name);
        }
        edit(change) {
          this.unused.forEach((each) => each.hide());
          this.patcher?.putBack();
          for (const each of this.packages) {
            each.edit((json) => {
              this.dropAbsent(each, json);
              this.bindSiblings(each, json);
              if (each === this.root) this.fitRoot(json);
              if (this.manager !== MANAGERS.npm) for (const name of HIDDEN) delete json[name];
              change?.(json, each);
            });
          }
        }
        restore() {
          [...this.packages, ...this.unused].forEach((each) => each.restore());
          this.patcher?.putBack();
        }
        dropAbsent(each, json) {
          for (const section of SECTIONS) {
            for (const other of this.unused) delete json[section]?.[other.json.name];
          }
          for (const [name, span] of Object.entries(json.devDependencies ?? {})) {
            const [, local] = String(span).match(LOCAL) ?? [];
            const place = local && path.resolve(each.folder, local);
            const isAbsent = place && (!exists(place) || this.unused.some((one) => one.folder === place));
            if (isAbsent) delete json.devDependencies[name];
          }
        }
        bindSiblings(each, json) {
          const hasProtocol = [MANAGERS.pnpm, MANAGERS.berry].includes(this.manager);
          if (this.manager === MANAGERS.yarn && each !== this.root) json.version ??= '0.0.0';
          for (const section of SECTIONS.filter((name) => hasProtocol || name !== 'peerDependencies')) {
            const wanted = json[section] ?? {};
            for (const other of this.packages) {
              const { name, version } = other.json;
              if (wanted[name] === undefined || !this.isBound(each, other, wanted[name])) continue;
              if (!hasProtocol) wanted[name] = version ?? '*';
              else if (!String(wanted[name]).startsWith('workspace:')) wanted[name] = 'workspace:*';
            }
          }
        }
        fitRoot(json) {
          if (this.hasRootsFiles) return;
          if (this.manager === MANAGERS.pnpm && /patchedDependencies/.test(this.settings)) {
            json.pnpm = { ...json.pnpm, allowNonAppliedPatches: true, allowUnusedPatches: true };
            env.pnpm_config_allow_unused_patches = 'true';
          }
          for (const name of HOOKS) {
            if (json.scripts?.[name]) json.scripts[name] = this.patcher?.fit(json.scripts[name]);
          }
        }
        get settings() {
          const file = path.join(this.root.folder, 'pnpm-workspace.yaml');
          return (
            JSON.stringify([this.root.json.overrides, this.root.json.pnpm]) +
            (exists(file) ? read(file) : '')
          );
        }
        dropTools(json, each) {
          const settings = each === this.root ? this.settings : '';
          const isCited = (name) => settings.match(/\$$[\w@/.-]+/g)?.includes(`$$$${name}`);
          const cited = Object.entries(json.devDependencies ?? {}).filter(([name]) => isCited(name));
          json.devDependencies = cited.length ? Object.fromEntries(cited) : undefined;
        }
        refreshCopies(sibling) {
          const { name } = sibling.json;
          if (typeof name !== 'string' || job.isLenient) return;
          const store = path.join(this.root.folder, 'node_modules/.pnpm');
          const injected = exists(store)
            ? fs.readdirSync(store).filter((each) => each.includes('file+'))
            : [];
          const copies = new Set([
            ...injected.map((each) => path.join(store, each, 'node_modules', name)),
            ...this.packages.filter((each) => this.needs(each, sibling)).map((each) => each.find(name)),
          ]);
          const inode = (file) => fs.lstatSync(file, { throwIfNoEntry: false })?.ino;
          const filter = (from, to) =>
            path.basename(from) !== 'node_modules' && inode(from) !== inode(to);
          for (const copy of copies) {
            if (!copy?.endsWith(`/node_modules/$${name}`) || !exists(copy)) continue;
            if (fs.lstatSync(copy).isDirectory())
              fs.cpSync(sibling.folder, copy, { recursive: true, verbatimSymlinks: true, filter });
          }
        }
      }
      module.exports = { Workspace };
      return module.exports;
      })({});
      parts['nodejs-project.cjs'] = ((module) => {
      const fs = require('node:fs');
      const path = require('node:path');
      const { env, exists, job, must, read, remember, run, scratch } = parts['nodejs-job.cjs'];
      const { MANAGERS } = parts['nodejs-managers.cjs'];
      const { HOOKS } = parts['nodejs-package.cjs'];
      const { Workspace } = parts['nodejs-workspace.cjs'];
      env.NODE_ENV ??= 'production';
      function resolutionsIn(lock) {
        const all = [...read(lock).matchAll(/^ +resolution: "(.*?)(?:::.*)?"/gm)].map((each) => each[1]);
        return all.filter((each) => !/@(workspace|patch|file|link|portal):/.test(each));
      }
      class Project {
        constructor(manager, root, parts) {
          this.manager = manager;
          this.workspace = new Workspace(manager, root, parts);
          const locks = manager.locks.map((name) => path.resolve(root, name));
          this.lock = locks.find((file) => exists(file)) ?? locks.at(-1);
          this.isLocked = exists(this.lock);
          this.isFrozen = this.isLocked && !job.isLenient;
        }
        get versions() {
          return exists(this.lock) ? read(this.lock) : '';
        }
        repeat(versions) {
          fs.writeFileSync(this.lock, versions);
          this.isFrozen = false;
        }
        unbuilt(isBuilt) {
          const { workspace } = this;
          const isNeeded = (each) => workspace.packages.some((other) => workspace.needs(other, each));
          return [
            ...workspace.present.filter(
              (each) => each !== workspace.own && each.lacksEntry && isNeeded(each),
            ),
            ...(isBuilt() ? [] : [workspace.own]),
          ].filter((each) => each.json.scripts?.build);
        }
        install(unbuilt, change) {
          const { packages } = this.workspace;
          const putLockBack = exists(this.lock) ? remember(this.lock) : () => {};
          const runsScripts = packages.some((each) => each.runsScripts);
          const hasTools = packages.some((each) => each.json.devDependencies);
          this.checkPnpmLock();
          let isDone = false;
          if (runsScripts || !unbuilt().length) {
            const succeeded = this.installServed(change, hasTools && !runsScripts);
            must(succeeded || (runsScripts && hasTools));
            isDone = succeeded && !unbuilt().length;
            if (!isDone) putLockBack();
          }
          if (!isDone) must(this.runManager({ dev: true, change }));
          const fullest = this.versions;
          if (!isDone) {
            for (const each of unbuilt()) this.runScript(each, 'build');
            if (hasTools) this.prune();
          }
          this.workspace.restore();
          return fullest;
        }
        installServed(change, dispensable) {
          const putLockBack = remember(this.lock);
          if (this.manager !== MANAGERS.berry) {
            if (this.runManager({ dev: false, change })) return true;
            if (!dispensable) return false;
            putLockBack();
          }
          return this.runManager({ dev: false, isBare: true, change });
        }
        prune() {
          const { workspace } = this;
          const change = (json, each) => {
            for (const name of HOOKS) delete json.scripts?.[name];
            if (this.manager === MANAGERS.yarn && each === workspace.root && !job.isLenient) {
              workspace.patcher?.runAgain(json);
            }
          };
          must(this.runManager({ dev: true, isBare: true, change }));
        }
        runManager({ dev, isBare = false, change, further = [] }) {
          const { manager, workspace } = this;
          workspace.edit((json, each) => {
            if (isBare) workspace.dropTools(json, each);
            change?.(json, each);
          });
          const { NODE_ENV } = env;
          if (dev && !isBare) env.NODE_ENV = 'development';
          const command = [manager.name, 'install', ...manager.options(dev, this.isLocked), ...further];
          const locked = this.isFrozen && manager === MANAGERS.berry && resolutionsIn(this.lock);
          const succeeded = run(`$${manager.name} install`, command, workspace.root.folder);
          env.NODE_ENV = NODE_ENV;
          if (succeeded && locked) this.checkYarnLock(locked);
          return succeeded;
        }
        runScript(each, script) {
          const { name } = this.manager;
          this.allowPrograms();
          must(run(`$${name} run $${script}`, [name, 'run', script], each.folder));
          this.workspace.refreshCopies(each);
        }
        allowPrograms() {
          for (const file of this.workspace.packages.slice(1).flatMap((each) => each.programs)) {
            if (exists(file)) fs.chmodSync(file, 0o755);
          }
        }
        checkPnpmLock() {
          if (!this.isFrozen || this.manager !== MANAGERS.pnpm) return;
          const { packages, root, unused } = this.workspace;
          unused.forEach((each) => each.hide());
          for (const each of packages) each.edit((json) => delete json.packageManager);
          const dry = /^pnpm@[0-8]\./.test(job.installer)
            ? ['--prod', '--config.enable-modules-dir=false']
            : ['--lockfile-only'];
          const command = ['pnpm', 'install', '--frozen-lockfile', '--ignore-scripts', ...dry];
          command.push(`--store-dir=$${scratch('pnpm')}`, '--reporter=append-only');
          must(run(`checking $${path.relative('', this.lock)}`, command, root.folder));
        }
        checkYarnLock(locked) {
          const added = resolutionsIn(this.lock).find((each) => !locked.includes(each));
          if (!added) return;
          fs.writeSync(1, `==> checking $${path.relative('', this.lock)}\n`);
          fs.writeSync(1, `it is out of date, and lacks $${added}; run \`yarn install\` and commit it\n`);
          process.exit(1);
        }
      }
      module.exports = { Project };
      return module.exports;
      })({});
      parts['nodejs-stages.cjs'] = ((module) => {
      const fs = require('node:fs');
      const path = require('node:path');
      const {
        STORED_KIT,
        env,
        exists,
        isPinned,
        job,
        kit,
        must,
        read,
        remember,
        run,
      } = parts['nodejs-job.cjs'];
      const { MANAGERS } = parts['nodejs-managers.cjs'];
      const HELD_BACK = ['postinstall', 'prepublish', 'prepare'];
      function tools(project) {
        const { workspace } = project;
        fs.mkdirSync(kit(), { recursive: true });
        env.INSTALL_HELD_BACK = kit('held-back');
        fs.writeFileSync(env.INSTALL_HELD_BACK, '');
        const change = (json, each) =>
          holdBack(
            json,
            (name) => `echo $${workspace.packages.indexOf(each)} $${name} >>"$$INSTALL_HELD_BACK"`,
          );
        project.checkPnpmLock();
        withPrograms(workspace, () => must(project.runManager({ dev: true, change })));
        workspace.restore();
        if (project.manager === MANAGERS.berry) fs.copyFileSync(project.lock, kit('lock'));
        fs.cpSync(kit(), STORED_KIT, { recursive: true, verbatimSymlinks: true });
        return project.versions;
      }
      function served(project) {
        let fullest;
        if (project.manager === MANAGERS.berry && !isPinned) {
          must(project.runManager({ dev: true, further: ['--mode=update-lockfile'] }));
          fullest = project.versions;
        }
        const change = (json) => holdBack(json, () => undefined);
        const lock = withPrograms(project.workspace, () => project.install(() => [], change));
        return fullest ?? lock;
      }
      function build(project, isBuilt) {
        const { workspace } = project;
        const putLockBack = remember(project.lock);
        if (exists(kit('lock'))) fs.copyFileSync(kit('lock'), project.lock);
        workspace.edit();
        const held = new Set(exists(kit('held-back')) ? read(kit('held-back')).split('\n') : []);
        for (const each of new Set([...workspace.present, workspace.root])) {
          for (const [number, name] of [...held].map((line) => line.split(' '))) {
            if (workspace.packages[number] === each) project.runScript(each, name);
          }
        }
        for (const each of project.unbuilt(() => job.command || isBuilt())) {
          project.runScript(each, 'build');
          if (env.BUILD_OUTCOME) fs.appendFileSync(env.BUILD_OUTCOME, 'ran\n');
        }
        project.allowPrograms();
        if (job.command) runCommand();
        else if (job.startLine && !isBuilt()) buildForStartLine();
        workspace.restore();
        if (exists(kit('lock'))) putLockBack();
      }
      function holdBack({ scripts }, standIn) {
        if (scripts?.prepare) for (const name of ['preprepare', 'postprepare']) delete scripts[name];
        for (const name of HELD_BACK) if (scripts?.[name]) scripts[name] = standIn(name);
      }
      function withPrograms(workspace, install) {
        const programs = workspace.present.flatMap((each) => each.programs);
        const made = [...new Set(programs)]
          .filter((file) => !exists(file))
          .map((file) => {
            const folder = fs.mkdirSync(path.dirname(file), { recursive: true });
            fs.writeFileSync(file, '#!/usr/bin/env node\n');
            return folder ?? file;
          });
        const result = install();
        for (const each of made) fs.rmSync(each, { recursive: true, force: true });
        return result;
      }
      function runCommand() {
        const programs = [];
        for (let folder = job.folder || '.'; ; folder = path.dirname(folder)) {
          programs.push(path.resolve(folder, 'node_modules/.bin'));
          if (folder === '.') break;
        }
        env.PATH = [...programs, env.PATH].join(path.delimiter);
        must(run('spec.build', job.command, path.resolve(job.folder || '.')));
      }
      function buildForStartLine() {
        const command = ['node', path.resolve('../lib/programs/build.mjs'), job.startLine, process.cwd()];
        must(run('the start line', command, path.resolve(job.folder || '.')));
      }
      module.exports = { build, buildForStartLine, runCommand, served, tools };
      return module.exports;
      })({});
      const fs = require('node:fs');
      const path = require('node:path');
      const { EXTENSIONS, env, exists, isPinned, job, read, root } = parts['nodejs-job.cjs'];
      const { MANAGERS, fetchManager } = parts['nodejs-managers.cjs'];
      const { Project } = parts['nodejs-project.cjs'];
      const stages = parts['nodejs-stages.cjs'];
      const isBuilt = () =>
        !job.build ||
        (job.build !== true && EXTENSIONS.some((ending) => exists(job.folder, job.build + ending)));
      function install(project) {
        for (const folder of (job.linked ?? []).reverse()) {
          const isLikewise = project.manager.locks.some((name) => exists(folder, name));
          const linked = new Project(isLikewise ? project.manager : MANAGERS.npm, folder);
          linked.install(() => linked.unbuilt(() => !linked.workspace.own.lacksEntry));
        }
        if (isPinned && read(env.INSTALL_VERSIONS)) project.repeat(read(env.INSTALL_VERSIONS));
        const lock = job.stage
          ? stages[job.stage](project)
          : project.install(() => project.unbuilt(isBuilt));
        fs.mkdirSync(path.join(root, 'node_modules'), { recursive: true });
        if (!isPinned) fs.writeFileSync(env.INSTALL_VERSIONS, lock);
      }
      if (job.stage === 'build') env.npm_config_update_notifier = 'false';
      if (job.file) {
        const project = new Project(fetchManager(), root, job);
        if (job.stage === 'build') stages.build(project, isBuilt);
        else install(project);
      } else if (job.command) {
        stages.runCommand();
      } else if (job.startLine) {
        stages.buildForStartLine();
      }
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
      value: nodejs22
    - name: MOD_NAME
      value: handler
    - name: FUNC_HANDLER
      value: main
    - name: FUNCTION_PATH
      value: /usr/src/app/function
    - name: HANDLER_PATH
      value: ./function/handler.js
    - name: HOME
      value: /tmp
    - name: TMPDIR
      value: /tmp
    - name: GITFN_TARGET
      value: /usr/src/app/function
    - name: GITFN_MOUNTS
      value: /gitfn
    - name: GITFN_STORE
      value: http://gitfn/store/v1/0a1b2c3d
    - name: GITFN_LAYER
      value: b4f64eb0bbb7ed64969fb41b79edef22
    - name: GITFN_LAYER_IS_WHOLE
      value: ''
    - name: GITFN_SOURCE
      value: ''
    - name: GITFN_LIBRARIES
      value: node_modules
    - name: INSTALL_MESSAGE
      value: /dev/termination-log
    - name: GITFN_TOOLCHAIN
      value: node
    - name: GITFN_TRANSFER_JS
      value: |-
        const fs = require("fs");
        const http = require("http");
        const { pipeline } = require("stream");
        const [url, seconds, token, answer, upload] = process.argv.slice(1);
        const silence = setTimeout(() => process.kill(process.pid, "SIGALRM"), seconds * 1000);
        const alive = () => silence.refresh();
        const headers = {
          Authorization: `Bearer $${fs.readFileSync(token)}`,
          "Content-Length": upload ? fs.statSync(upload).size : 0,
        };
        const request = http.request(url, { method: upload ? "PUT" : "GET", headers, agent: false });
        request.on("error", () => process.exit(1));
        request.on("response", (response) => {
          pipeline(response.on("data", alive), fs.createWriteStream(answer), (error) => {
            if (!error) fs.writeSync(1, String(response.statusCode));
            process.exit();
          });
        });
        if (upload) fs.createReadStream(upload).on("data", alive).pipe(request);
        else request.end();
    - name: INSTALL_JOB
      value: '{"file": "package.json", "installer": "npm", "folder": ""}'
    volumeMounts:
    - name: scratch
      mountPath: /tmp
      readOnly: false
    - name: sources
      mountPath: /usr/src/app/function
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
      value: nodejs22
    - name: MOD_NAME
      value: handler
    - name: FUNC_HANDLER
      value: main
    - name: FUNCTION_PATH
      value: /usr/src/app/function
    - name: HANDLER_PATH
      value: ./function/handler.js
    volumeMounts:
    - name: tmp
      mountPath: /tmp
      readOnly: false
    - name: sources
      mountPath: /usr/src/app/function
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
      tcpSocket:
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
    - nodejs
    - /usr/src/app/function
    workingDir: /usr/src/app/function
  volumes:
  - name: tmp
    emptyDir: {}
  - name: sources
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
      secretName: orders-versions-30baf6bde7808188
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
