// The stages of a Node.js project with a build. Each has a fresh copy of the source.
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
} = require('./nodejs-job.cjs');
const { MANAGERS } = require('./nodejs-managers.cjs');

const HELD_BACK = ['postinstall', 'prepublish', 'prepare'];

// Installs with devDependencies. Returns the lock.
function tools(project) {
  const { workspace } = project;
  fs.mkdirSync(kit(), { recursive: true });
  env.INSTALL_HELD_BACK = kit('held-back');
  fs.writeFileSync(env.INSTALL_HELD_BACK, '');
  // A stand-in takes note, so the manager itself says which scripts it would have run.
  const change = (json, each) =>
    holdBack(
      json,
      (name) => `echo ${workspace.packages.indexOf(each)} ${name} >>"$INSTALL_HELD_BACK"`,
    );
  project.checkPnpmLock();
  withPrograms(workspace, () => must(project.runManager({ dev: true, change })));
  workspace.restore();
  if (project.manager === MANAGERS.berry) fs.copyFileSync(project.lock, kit('lock'));
  fs.cpSync(kit(), STORED_KIT, { recursive: true, verbatimSymlinks: true });
  return project.versions;
}

// Installs without devDependencies. Returns the lock at its fullest.
function served(project) {
  let fullest;
  // Yarn 2+ would drop the devDependencies from the lock, and `tools` may come later.
  if (project.manager === MANAGERS.berry && !isPinned) {
    must(project.runManager({ dev: true, further: ['--mode=update-lockfile'] }));
    fullest = project.versions;
  }
  const change = (json) => holdBack(json, () => undefined);
  const lock = withPrograms(project.workspace, () => project.install(() => [], change));
  return fullest ?? lock;
}

// Runs the scripts that were held back, and the builds, over the node_modules of `tools`.
function build(project, isBuilt) {
  const { workspace } = project;
  const putLockBack = remember(project.lock);
  // Yarn 2+ runs no script unless the manifests and the lock are those that it installed from.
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
  // `run prepare` runs these two.
  if (scripts?.prepare) for (const name of ['preprepare', 'postprepare']) delete scripts[name];
  for (const name of HELD_BACK) if (scripts?.[name]) scripts[name] = standIn(name);
}

// No manager links a program that is yet to be built, so an empty one stands in for it.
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

// Only the server, which is in the folder above the source, knows how to read such a line.
function buildForStartLine() {
  const command = ['node', path.resolve('../lib/programs/build.mjs'), job.startLine, process.cwd()];
  must(run('the start line', command, path.resolve(job.folder || '.')));
}

module.exports = { build, buildForStartLine, runCommand, served, tools };
