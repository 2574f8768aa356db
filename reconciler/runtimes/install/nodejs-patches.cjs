// patch-package, as the root of a project runs it.
const fs = require('node:fs');
const path = require('node:path');
const { env, exists, remember } = require('./nodejs-job.cjs');
const { HOOKS } = require('./nodejs-package.cjs');

const PATCH_PACKAGE = /patch-package(?: +--patch-dir[ =]+["']?([^\s"']+))?/;

// patch-package fails on the patch for a package that is not installed.
// This runs as text, just before it.
function dropIdlePatches(files) {
  const { existsSync, rmSync } = require('node:fs');
  for (const file of files) {
    const names = file.split('/').at(-1).split('++');
    const folders = names.map((name) => `node_modules/${name.match(/^(@[^+]*\+)?[^+:]*/)[0]}`);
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

  // The script, for when not all is installed. Undefined if it has nothing to do with patches.
  fit(script) {
    env.INSTALL_DROP_PATCHES = `(${dropIdlePatches})(${JSON.stringify(this.files)})`;
    return PATCH_PACKAGE.test(script) ? `node -e "$INSTALL_DROP_PATCHES" && ${script}` : undefined;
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
