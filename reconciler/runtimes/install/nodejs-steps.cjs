// Installs a Node.js project's dependencies, and builds it if it must be. run.sh describes the
// variables. The versions are the lock file, as the package manager left it.
//
// A job with no `stage` does it all in one go. Otherwise each stage has a fresh copy of the source:
//   tools   installs with devDependencies, and holds back the scripts that work on the code
//   served  installs without devDependencies
//   build   runs those scripts and the builds, over the node_modules of `tools`
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const { env } = process;
const job = JSON.parse(env.INSTALL_JOB);
const SECTIONS = ['dependencies', 'optionalDependencies', 'peerDependencies', 'devDependencies'];
const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepublish', 'prepare'];
const HELD_BACK = ['postinstall', 'prepublish', 'prepare'];
// `isLenient` marks a revision that 0.2 stored, which installs as it did then.
const HIDDEN = ['packageManager', ...(job.isLenient ? ['engines', 'devEngines'] : [])];
const EXTENSIONS = ['.js', '.mjs', '.cjs', '.ts', '.mts', '.cts', '.tsx'];

const exists = (...parts) => fs.existsSync(path.resolve(...parts));
const read = (file) => fs.readFileSync(file, 'utf8').replace(/^\uFEFF/, '');
const scratch = (...parts) => path.join(env.TMPDIR, ...parts);
const isPinned = fs.existsSync(env.INSTALL_VERSIONS);
const root = path.dirname(job.file ?? '');
// The fetched manager and what `build` must know. `tools` leaves them in node_modules.
const KEPT = path.resolve(root, 'node_modules/.gitfn');
const kit = (...parts) => path.join(job.stage === 'build' ? KEPT : scratch('manager'), ...parts);

function run(title, command, cwd) {
  fs.writeSync(1, `==> ${title}\n`);
  const { status, error } = spawnSync(command[0], command.slice(1), { cwd, stdio: 'inherit' });
  if (error) fs.writeSync(1, `cannot run ${command[0]}: ${error.code}\n`);
  return status === 0;
}

const must = (succeeded) => succeeded || process.exit(1);

// npm's own retries would keep a failure out of status for over a minute.
const NPM = [
  '--no-audit',
  '--no-fund',
  '--no-update-notifier',
  '--fetch-retry-mintimeout=1000',
  '--fetch-retry-maxtimeout=4000',
];

// Manifests are edited, and a workspace is there only in part, so no install can be frozen as such.
// `Project` checks the locks of pnpm and Yarn 2+. npm and Yarn 1 accept one that lags, as Kyma does.
const MANAGERS = {
  npm: {
    name: 'npm',
    locks: ['npm-shrinkwrap.json', 'package-lock.json'],
    // A committed lock may be all that says where a package lives. Ours can follow the registry.
    options: (dev, isLocked) => [
      dev ? '--include=dev' : '--omit=dev',
      '--package-lock',
      ...(job.stage === 'served' && isPinned ? ['--prefer-offline'] : []),
      `--omit-lockfile-registry-resolved=${!isLocked}`,
      ...NPM,
    ],
  },
  pnpm: {
    name: 'pnpm',
    locks: ['pnpm-lock.yaml'],
    options: (dev) => [
      ...(dev ? [] : ['--prod']),
      '--no-frozen-lockfile',
      // A build may edit the files of `tools`, which must not be those of `served`.
      ...(job.stage ? ['--package-import-method=clone-or-copy'] : []),
      `--store-dir=${scratch('pnpm')}`,
      '--reporter=append-only',
    ],
  },
  yarn: {
    name: 'yarn',
    locks: ['yarn.lock'],
    options: (dev) => [
      `--production=${!dev}`,
      '--non-interactive',
      ...(job.isLenient ? ['--ignore-engines'] : []),
      `--cache-folder=${scratch('yarn')}`,
    ],
  },
  berry: { name: 'yarn', package: '@yarnpkg/cli-dist', locks: ['yarn.lock'], options: () => [] },
};

// The manager comes from the Function's own registry, at the version that the project names.
function fetchManager() {
  const [name, version] = (job.installer ?? 'npm').split('@');
  const manager = MANAGERS[name === 'yarn' && !version.startsWith('1.') ? 'berry' : name];
  if (!version) return manager;
  const wanted = `${manager.package ?? name}@${version}`;
  if (job.stage !== 'build' && !exists(kit('node_modules/.bin', name))) {
    const install = ['npm', 'install', '--prefix', kit(), wanted, ...NPM];
    must(run(`fetching ${wanted}`, install, env.TMPDIR) || (job.isLenient && name === 'npm'));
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
    // Unless told, Yarn 1 signs in to its registry for scoped packages only.
    fs.writeFileSync(
      scratch('.npmrc'),
      manager === MANAGERS.yarn ? `always-auth=true\n${npmrc}` : npmrc,
    );
  }
  const registry = env.NPM_CONFIG_REGISTRY ?? env.npm_config_registry;
  if (manager === MANAGERS.pnpm && registry) env.pnpm_config_registry = registry;
  if (manager === MANAGERS.pnpm) {
    env.npm_config_verify_deps_before_run = env.pnpm_config_verify_deps_before_run = 'false';
  }
  if (manager !== MANAGERS.berry) return;
  if (job.stage) env.YARN_INSTALL_STATE_PATH = job.stage === 'served' ? scratch('state') : kit('state');
  if (npmrc || registry) {
    env.HOME = env.TMPDIR;
    const settings = yarnSettings(registry ? `${npmrc}\nregistry=${registry}` : npmrc);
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

// Yarn 2 and later read no .npmrc.
function yarnSettings(npmrc) {
  const settings = { npmScopes: {}, npmRegistries: {}, unsafeHttpWhitelist: [] };
  for (const [, key, quoted] of npmrc.matchAll(/^\s*([^#;\s=]+)\s*=\s*(.*?)\s*$/gm)) {
    const value = quoted.replace(/^(["'])(.*)\1$/, '$2');
    const [, place, name] = key.match(/^(?:(.*):)?(.*)$/);
    const login = { _authToken: 'npmAuthToken', _auth: 'npmAuthIdent' }[name];
    if (name === 'registry') {
      const scope = place ? (settings.npmScopes[place.slice(1)] = {}) : settings;
      scope.npmRegistryServer = value.replace(/\/$/, '');
      if (value.startsWith('http:')) settings.unsafeHttpWhitelist.push(new URL(value).hostname);
    } else if (login && place) {
      settings.npmRegistries[place.replace(/\/$/, '')] = { [login]: value, npmAlwaysAuth: true };
    }
  }
  return settings;
}

// The packages in a lock of Yarn 2+ that do not come from the source.
function resolutionsIn(lock) {
  const all = [...read(lock).matchAll(/^ +resolution: "(.*?)(?:::.*)?"/gm)].map((each) => each[1]);
  return all.filter((each) => !/@(workspace|patch|file|link|portal):/.test(each));
}

// A package.json, which is edited for the manager's eyes and put back afterwards.
class Package {
  constructor(folder) {
    this.folder = path.resolve(folder);
    this.file = path.join(this.folder, 'package.json');
    this.bytes = fs.readFileSync(this.file);
    try {
      this.json = JSON.parse(read(this.file)) ?? {};
    } catch {
      this.json = {}; // The manager says what is wrong with it.
    }
  }

  get runsScripts() {
    return INSTALL_SCRIPTS.some((name) => this.json.scripts?.[name]);
  }

  get lacksEntry() {
    const leaves = (value) =>
      typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(leaves);
    const entries = leaves([this.json.main, this.json.exports]).filter(
      (name) => !/\*|\.d\.\w+$/.test(name),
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

  needs(other) {
    return SECTIONS.some((section) => this.json[section]?.[other.json.name] !== undefined);
  }

  edit(change) {
    const json = structuredClone(this.json);
    change(json);
    this.restore();
    this.isEdited = JSON.stringify(json) !== JSON.stringify(this.json);
    if (this.isEdited) fs.writeFileSync(this.file, JSON.stringify(json, null, 2));
  }

  restore() {
    if (this.isEdited) fs.writeFileSync(this.file, this.bytes);
    this.isEdited = false;
  }

  hide() {
    this.isEdited = true;
    fs.rmSync(this.file);
  }
}

// What one run of a package manager installs: a package, or a workspace.
class Project {
  constructor(manager, root, own = root, members = [], unused = []) {
    this.manager = manager;
    this.packages = [...new Set([root, own, ...members])].map((folder) => new Package(folder));
    [this.root] = this.packages;
    this.own = this.packages[root === own ? 0 : 1];
    this.unused = unused.map((folder) => new Package(folder));
    const locks = manager.locks.map((name) => path.resolve(root, name));
    this.lock = locks.find((file) => exists(file)) ?? locks.at(-1);
    this.isLocked = exists(this.lock);
    this.isFrozen = this.isLocked && !job.isLenient;
  }

  get siblings() {
    return this.packages.filter((each) => each !== this.root && each !== this.own);
  }

  // `isBuilt` tells whether the Function's own package needs no build.
  unbuilt(isBuilt) {
    return [
      ...this.inOrder(this.siblings).filter(
        (each) => each.lacksEntry && this.packages.some((other) => other.needs(each)),
      ),
      ...(isBuilt() ? [] : [this.own]),
    ].filter((each) => each.json.scripts?.build);
  }

  // Returns the lock at its fullest.
  install(isBuilt) {
    const lock = exists(this.lock) && fs.readFileSync(this.lock);
    const unbuilt = () => (this.holdsBack ? [] : this.unbuilt(isBuilt));
    const runsScripts = this.packages.some((each) => each.runsScripts);
    const hasTools = this.packages.some((each) => each.json.devDependencies);
    this.begin();
    // Install scripts may do all the building, with no tool that production leaves out.
    let isDone = false;
    if (runsScripts || !unbuilt().length) {
      const succeeded = this.runManager({ dev: false });
      must(succeeded || (runsScripts && hasTools));
      isDone = succeeded && !unbuilt().length;
      if (!isDone && lock) fs.writeFileSync(this.lock, lock);
    }
    if (!isDone) must(this.runManager({ dev: true }));
    const fullest = exists(this.lock) ? read(this.lock) : '';
    if (!isDone) {
      for (const each of unbuilt()) this.runScript(each, 'build');
      if (hasTools) must(this.runManager({ dev: true, prune: true }));
    }
    this.end();
    return fullest;
  }

  begin() {
    this.unused.forEach((each) => each.hide());
    if (this.isFrozen && this.manager === MANAGERS.pnpm) this.checkPnpmLock();
  }

  end() {
    [...this.packages, ...this.unused].forEach((each) => each.restore());
  }

  // `tools` or `served`. Returns the lock at its fullest.
  installStage() {
    this.holdsBack = true;
    // No manager links a program that is yet to be built.
    const standIns = this.packages.flatMap((each) => each.programs).filter((file) => !exists(file));
    const made = standIns.map((file) => {
      const folder = fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, '#!/usr/bin/env node\n');
      return folder ?? file;
    });
    const fullest = job.stage === 'tools' ? this.installTools() : this.installServed();
    for (const each of made) fs.rmSync(each, { recursive: true, force: true });
    return fullest;
  }

  installTools() {
    fs.mkdirSync(kit(), { recursive: true });
    env.GITFN_HELD_BACK = kit('held-back');
    fs.writeFileSync(env.GITFN_HELD_BACK, '');
    this.begin();
    must(this.runManager({ dev: true }));
    this.end();
    const lock = exists(this.lock) ? read(this.lock) : '';
    if (this.manager === MANAGERS.berry) fs.writeFileSync(kit('lock'), lock);
    fs.cpSync(kit(), KEPT, { recursive: true, verbatimSymlinks: true });
    return lock;
  }

  installServed() {
    // Yarn 2+ drops the devDependencies from the lock, and `tools` may come later.
    const isPartial = this.manager === MANAGERS.berry && !isPinned;
    if (!isPartial) return this.install();
    this.begin();
    must(this.runManager({ dev: true, further: ['--mode=update-lockfile'] }));
    this.end();
    const fullest = read(this.lock);
    this.install();
    return fullest;
  }

  build(isBuilt) {
    const committed = exists(this.lock) && fs.readFileSync(this.lock);
    // Yarn 2+ runs no script unless the manifests and the lock are those that it installed from.
    const needsLock = exists(kit('lock'));
    if (needsLock) {
      fs.copyFileSync(kit('lock'), this.lock);
      this.unused.forEach((each) => each.hide());
    }
    for (const each of this.packages) {
      each.edit((json) => {
        if (needsLock) this.bindSiblings(json);
        if (this.manager !== MANAGERS.npm) for (const name of HIDDEN) delete json[name];
      });
    }
    const held = exists(kit('held-back')) ? read(kit('held-back')).split('\n') : [];
    for (const each of [...this.inOrder(this.packages.slice(1)), this.root]) {
      for (const line of new Set(held)) {
        const [number, name] = line.split(' ');
        if (name && this.packages[number] === each) this.runScript(each, name);
      }
    }
    for (const each of this.unbuilt(() => job.command || isBuilt())) this.runScript(each, 'build');
    this.allowPrograms();
    if (job.command) runCommand();
    this.end();
    if (needsLock && committed) fs.writeFileSync(this.lock, committed);
    else if (needsLock) fs.rmSync(this.lock);
  }

  runScript(each, script) {
    const { name } = this.manager;
    this.allowPrograms();
    must(run(`${name} run ${script}`, [name, 'run', script], each.folder));
  }

  // As a manager does when it links them.
  allowPrograms() {
    for (const file of this.packages.slice(1).flatMap((each) => each.programs)) {
      if (exists(file)) fs.chmodSync(file, 0o755);
    }
  }

  // In `tools` a stand-in takes note, so the manager itself says which scripts it would have run.
  holdBack(scripts, number) {
    if (scripts.prepare) for (const name of ['preprepare', 'postprepare']) delete scripts[name];
    for (const name of HELD_BACK.filter((each) => scripts[each])) {
      if (job.stage === 'tools') scripts[name] = `echo ${number} ${name} >>"$GITFN_HELD_BACK"`;
      else delete scripts[name];
    }
  }

  inOrder(packages) {
    const ordered = new Set();
    const seen = new Set();
    const visit = (each) => {
      if (seen.has(each)) return;
      seen.add(each);
      packages.filter((other) => each.needs(other)).forEach(visit);
      ordered.add(each);
    };
    packages.forEach(visit);
    return [...ordered];
  }

  runManager({ dev, prune = false, further = [] }) {
    const { manager } = this;
    for (const each of this.packages) {
      each.edit((json) => {
        this.bindSiblings(json);
        if (prune || (!dev && manager === MANAGERS.berry)) delete json.devDependencies;
        // The root of a workspace is there without its files.
        const isAbsent = each === this.root && each !== this.own;
        for (const name of INSTALL_SCRIPTS) {
          const isPatch = /patch-package/.test(json.scripts?.[name]);
          if (prune || (isAbsent && !isPatch)) delete json.scripts?.[name];
        }
        if (this.holdsBack) this.holdBack(json.scripts ?? {}, this.packages.indexOf(each));
        if (manager !== MANAGERS.npm) for (const name of HIDDEN) delete json[name];
      });
    }
    env.NODE_ENV = dev && !prune ? 'development' : nodeEnv;
    const command = [manager.name, 'install', ...manager.options(dev, this.isLocked), ...further];
    const locked = this.isFrozen && manager === MANAGERS.berry && resolutionsIn(this.lock);
    const succeeded = run(`${manager.name} install`, command, this.root.folder);
    env.NODE_ENV = nodeEnv;
    if (succeeded && locked) this.checkYarnLock(locked);
    return succeeded;
  }

  checkPnpmLock() {
    for (const each of this.packages) each.edit((json) => delete json.packageManager);
    // Older releases check nothing under --lockfile-only.
    const dry = /^pnpm@[0-8]\./.test(job.installer)
      ? ['--prod', '--config.enable-modules-dir=false']
      : ['--lockfile-only'];
    const command = ['pnpm', 'install', '--frozen-lockfile', '--ignore-scripts', ...dry];
    command.push(`--store-dir=${scratch('pnpm')}`, '--reporter=append-only');
    must(run(`checking ${path.relative('', this.lock)}`, command, this.root.folder));
  }

  // --immutable also fails when Yarn drops entries, as it does those of absent siblings.
  checkYarnLock(locked) {
    const added = resolutionsIn(this.lock).find((each) => !locked.includes(each));
    if (!added) return;
    fs.writeSync(1, `==> checking ${path.relative('', this.lock)}\n`);
    fs.writeSync(1, `it is out of date, and lacks ${added}; run \`yarn install\` and commit it\n`);
    process.exit(1);
  }

  // Whatever range names a sibling, no index is asked for it: a stranger may own that name.
  bindSiblings(json) {
    const hasProtocol = [MANAGERS.pnpm, MANAGERS.berry].includes(this.manager);
    for (const wanted of SECTIONS.map((section) => json[section] ?? {})) {
      for (const {
        json: { name },
      } of this.unused)
        delete wanted[name];
      for (const {
        json: { name, version },
      } of this.packages.slice(1)) {
        if (wanted[name] === undefined || (wanted === json.peerDependencies && !hasProtocol))
          continue;
        if (!hasProtocol) wanted[name] = version ?? '*';
        else if (!wanted[name].startsWith('workspace:')) wanted[name] = 'workspace:*';
      }
    }
  }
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

// `job.build` is the handler's file without its ending, or `true` to build in any case.
const isBuilt = () =>
  !job.build ||
  (job.build !== true && EXTENSIONS.some((ending) => exists(job.folder, job.build + ending)));

function install(project) {
  // These are built here in every stage, since pnpm and Yarn copy them as they install.
  for (const folder of (job.linked ?? []).reverse()) {
    const isLikewise = project.manager.locks.some((name) => exists(folder, name));
    const linked = new Project(isLikewise ? project.manager : MANAGERS.npm, folder);
    linked.install(() => !linked.own.lacksEntry);
  }
  if (isPinned && read(env.INSTALL_VERSIONS)) {
    fs.copyFileSync(env.INSTALL_VERSIONS, project.lock);
    project.isFrozen = false; // They come from an install that passed the check, with edited manifests.
  }
  const lock = job.stage ? project.installStage() : project.install(isBuilt);
  fs.mkdirSync(path.join(root, 'node_modules'), { recursive: true });
  if (!isPinned) fs.writeFileSync(env.INSTALL_VERSIONS, lock);
}

const nodeEnv = env.NODE_ENV ?? 'production';
const settings = path.join(env.INSTALL_REGISTRY, '.npmrc');
if (exists(settings)) env.NPM_CONFIG_USERCONFIG = settings;
if (job.stage === 'build') {
  Object.assign(env, { NODE_ENV: nodeEnv, npm_config_update_notifier: 'false' });
}
if (job.file) {
  const project = new Project(fetchManager(), root, job.folder || '.', job.members, job.unused);
  if (job.stage === 'build') project.build(isBuilt);
  else install(project);
} else if (job.stage === 'build' && job.command) {
  runCommand();
}
