// What the Node.js steps are asked to do, and how they run a step. run.sh describes the variables.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const { env } = process;
// `isLenient` marks a revision that 0.2 stored, which installs as it did then.
const job = JSON.parse(env.INSTALL_JOB);
const root = path.dirname(job.file ?? '');
const isPinned = fs.existsSync(env.INSTALL_VERSIONS);
const EXTENSIONS = ['.js', '.mjs', '.cjs', '.ts', '.mts', '.cts', '.tsx'];

const exists = (...parts) => fs.existsSync(path.resolve(...parts));
const read = (file) => fs.readFileSync(file, 'utf8').replace(/^\uFEFF/, '');
const scratch = (...parts) => path.join(env.TMPDIR, ...parts);

// The kit is the fetched manager and what `build` must know. `tools` leaves it in node_modules.
const STORED_KIT = path.resolve(root, 'node_modules/.gitfn');
const kit = (...parts) =>
  path.join(job.stage === 'build' ? STORED_KIT : scratch('manager'), ...parts);

function run(title, command, cwd) {
  fs.writeSync(1, `==> ${title}\n`);
  const { status, error } = spawnSync(command[0], command.slice(1), { cwd, stdio: 'inherit' });
  if (error) fs.writeSync(1, `cannot run ${command[0]}: ${error.code}\n`);
  return status === 0;
}

const must = (succeeded) => succeeded || process.exit(1);

// Returns a function that puts the file back as it is now.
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
