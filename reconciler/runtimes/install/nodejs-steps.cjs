// Installs a Node.js project's dependencies, and builds it if it must be. run.sh describes the
// variables. The versions are the lock file, as the package manager left it.
//
// A job with no `stage` does it all in one go. nodejs-stages.cjs has the others.
const fs = require('node:fs');
const path = require('node:path');
const { EXTENSIONS, env, exists, isPinned, job, read, root } = require('./nodejs-job.cjs');
const { MANAGERS, fetchManager } = require('./nodejs-managers.cjs');
const { Project } = require('./nodejs-project.cjs');
const stages = require('./nodejs-stages.cjs');

// `job.build` is the handler's file without its ending, or `true` to build in any case.
const isBuilt = () =>
  !job.build ||
  (job.build !== true && EXTENSIONS.some((ending) => exists(job.folder, job.build + ending)));

function install(project) {
  // These are built here in every stage, since pnpm and Yarn copy them as they install.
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
