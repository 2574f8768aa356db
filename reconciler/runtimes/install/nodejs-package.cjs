// A package of the source. Its package.json is edited for the manager's eyes, and then put back.
const fs = require('node:fs');
const path = require('node:path');
const { EXTENSIONS, exists, read, remember } = require('./nodejs-job.cjs');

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

  // Where `require(name)` leads from here.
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
