// What libraries expect of any process, and a pod lacks: a project's folder, a home and a user.
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { linkSource } from './kyma-paths.mjs';
import { library } from './libraries.mjs';

const fs = library('node:fs');
const os = library('node:os');

const USER = 'function';

export function prepareSurroundings(project) {
  process.chdir(project.folder);
  linkSource(project);
  if (!succeeds(() => fs.accessSync(process.env.HOME, fs.constants.W_OK))) {
    succeeds(() => (process.env.HOME = fs.mkdtempSync(path.join(os.tmpdir(), 'home-'))));
  }
  if (!succeeds(os.userInfo)) inventUser();
}

/** For a user ID that the image's /etc/passwd does not have. */
function inventUser() {
  const { env } = process;
  const username = (env.USER ??= USER);
  env.LOGNAME ??= username;
  const user = { uid: process.getuid(), gid: process.getgid(), username, shell: null };
  os.userInfo = () => ({ ...user, homedir: env.HOME });
  syncBuiltinESMExports();
}

function succeeds(step) {
  try {
    step();
    return true;
  } catch {
    return false;
  }
}
