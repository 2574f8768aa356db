// The packages that one run of a manager installs. A workspace is there only in part, so their
// manifests are edited until they name nothing that is absent.
const fs = require('node:fs');
const path = require('node:path');
const { env, exists, job, read } = require('./nodejs-job.cjs');
const { MANAGERS } = require('./nodejs-managers.cjs');
const { HOOKS, Package, SECTIONS } = require('./nodejs-package.cjs');
const { Patcher } = require('./nodejs-patches.cjs');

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

  // Those whose files are here, each after the ones that it needs.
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
    // The root's own tools are installed, but nothing says that they must be built.
    const sections = one === this.root && one !== this.own ? SECTIONS.slice(0, -1) : SECTIONS;
    const wanted = sections.flatMap((section) => Object.entries(one.json[section] ?? {}));
    const isNamed = ([name, span]) =>
      name === other.json.name &&
      (/^(workspace|file):/.test(span) || this.isBound(one, other, span));
    return (
      one !== other && wanted.some((each) => isNamed(each) || one.find(each[0]) === other.folder)
    );
  }

  // Whatever range names a sibling, no index is asked for it: a stranger may own that name.
  // The manager decides only if the lock has a package of the index by that name.
  isBound(one, other, span) {
    if (other === this.root) return false;
    if (job.isLenient) return true;
    return one !== other && !ELSEWHERE.test(span) && !this.published.includes(other.json.name);
  }

  // `change` may edit each manifest further.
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
    // Yarn 1 passes over a member with no version, and asks the index for it.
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
      // A patch may be for a package that only an absent member has.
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

  // An override such as "$name" takes its range from the root's, so that one stays.
  dropTools(json, each) {
    const settings = each === this.root ? this.settings : '';
    const isCited = (name) => settings.match(/\$[\w@/.-]+/g)?.includes(`$${name}`);
    const cited = Object.entries(json.devDependencies ?? {}).filter(([name]) => isCited(name));
    json.devDependencies = cited.length ? Object.fromEntries(cited) : undefined;
  }

  // A manager may have copied a sibling instead of linking it, and did so before it was built.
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
      if (!copy?.endsWith(`/node_modules/${name}`) || !exists(copy)) continue;
      if (fs.lstatSync(copy).isDirectory())
        fs.cpSync(sibling.folder, copy, { recursive: true, verbatimSymlinks: true, filter });
    }
  }
}

module.exports = { Workspace };
