// Runs a package manager on a package or a workspace.
const fs = require('node:fs');
const path = require('node:path');
const { env, exists, job, must, read, remember, run, scratch } = require('./nodejs-job.cjs');
const { MANAGERS } = require('./nodejs-managers.cjs');
const { HOOKS } = require('./nodejs-package.cjs');
const { Workspace } = require('./nodejs-workspace.cjs');

env.NODE_ENV ??= 'production';

// The packages in a lock of Yarn 2+ that do not come from the source.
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

  // They come from an install that passed the lock's check, with edited manifests.
  repeat(versions) {
    fs.writeFileSync(this.lock, versions);
    this.isFrozen = false;
  }

  // `isBuilt` tells whether the Function's own package needs no build.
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

  // Leaves no devDependencies. `unbuilt` lists the packages to build, and `change` edits manifests.
  // Returns the lock at its fullest.
  install(unbuilt, change) {
    const { packages } = this.workspace;
    const putLockBack = exists(this.lock) ? remember(this.lock) : () => {};
    const runsScripts = packages.some((each) => each.runsScripts);
    const hasTools = packages.some((each) => each.json.devDependencies);
    this.checkPnpmLock();
    // Install scripts may do all the building, with no tool that production leaves out.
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

  // A manager resolves and may download the devDependencies that it then leaves out, so it is
  // tried again without them if they are `dispensable`. Yarn 2+ has no other way to leave them out.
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
      // Yarn 1 copies the packages that stay anew, and so without their patches.
      if (this.manager === MANAGERS.yarn && each === workspace.root && !job.isLenient) {
        workspace.patcher?.runAgain(json);
      }
    };
    must(this.runManager({ dev: true, isBare: true, change }));
  }

  // `isBare` takes the devDependencies out of the manifests.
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
    const succeeded = run(`${manager.name} install`, command, workspace.root.folder);
    env.NODE_ENV = NODE_ENV;
    if (succeeded && locked) this.checkYarnLock(locked);
    return succeeded;
  }

  runScript(each, script) {
    const { name } = this.manager;
    this.allowPrograms();
    must(run(`${name} run ${script}`, [name, 'run', script], each.folder));
    this.workspace.refreshCopies(each);
  }

  // As a manager does when it links them.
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
    // Older releases check nothing under --lockfile-only.
    const dry = /^pnpm@[0-8]\./.test(job.installer)
      ? ['--prod', '--config.enable-modules-dir=false']
      : ['--lockfile-only'];
    const command = ['pnpm', 'install', '--frozen-lockfile', '--ignore-scripts', ...dry];
    command.push(`--store-dir=${scratch('pnpm')}`, '--reporter=append-only');
    must(run(`checking ${path.relative('', this.lock)}`, command, root.folder));
  }

  // --immutable also fails when Yarn drops entries, as it does those of absent siblings.
  checkYarnLock(locked) {
    const added = resolutionsIn(this.lock).find((each) => !locked.includes(each));
    if (!added) return;
    fs.writeSync(1, `==> checking ${path.relative('', this.lock)}\n`);
    fs.writeSync(1, `it is out of date, and lacks ${added}; run \`yarn install\` and commit it\n`);
    process.exit(1);
  }
}

module.exports = { Project };
