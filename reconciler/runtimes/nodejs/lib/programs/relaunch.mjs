// Starts the server again, for the options and variables that node reads only as it starts.
import { spawn, spawnSync } from 'node:child_process';
import { Socket } from 'node:net';
import { constants } from 'node:os';
import { Refusal } from '../termination.mjs';

const MARK = 'FUNC_RELAUNCHED';
const LIFELINE = 3;
const FORWARDED = ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGQUIT', 'SIGUSR2'];

/** Resolves only in the new process. */
export async function relaunch(options, variables, folder) {
  const mark = process.env[MARK];
  delete process.env[MARK];
  if (mark === 'child') {
    const orphaned = () => process.kill(-process.pid, 'SIGKILL');
    new Socket({ fd: LIFELINE }).on('close', orphaned).resume().unref();
  }
  if (mark) return;

  const { execPath, argv } = process;
  process.chdir(folder);
  if (spawnSync(execPath, [...options, '--version'], { env: variables }).status !== 0) {
    throw new Refusal(
      `Node.js ${process.versions.node} refuses one of its options; correct that, or spec.runtime`,
    );
  }
  const words = [...options, argv[1]];
  process.execve?.(execPath, [execPath, ...words], { ...variables, [MARK]: 'in place' });

  // Before 22.15, Node.js cannot replace itself. The child has a group of its own, so that each
  // signal reaches it once, and ends when the pipe tells it that this process is gone.
  const stdio = ['inherit', 'inherit', 'inherit', 'pipe'];
  const child = spawn(execPath, words, {
    env: { ...variables, [MARK]: 'child' },
    stdio,
    detached: true,
  });
  for (const signal of FORWARDED)
    process.removeAllListeners(signal).on(signal, () => child.kill(signal));
  await new Promise(() => {
    child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
  });
}
