// The one line that tells the platform why the server gave up. It is published, in status and on
// the git host, so it never holds the text of a handler's error.
import { library } from './libraries.mjs';

const fs = library('node:fs');

export const HANDLER_DID_NOT_LOAD = 65;
export const STUCK = 70;
export const WORK_CUT_OFF = 75;
export const CANNOT_START = 78;

const DEFAULT_LOG = '/dev/termination-log';
const LONGEST_LINE = 1000; // characters; Kubernetes keeps 4096 bytes

/** An error that the server words itself, so its text may be published. */
export class Refusal extends Error {}

export function leaveWord(message, print = console.error) {
  const line = message.replace(/\s+/g, ' ').trim().slice(0, LONGEST_LINE);
  const chosen = process.env.FUNC_TERMINATION_LOG;
  try {
    if (chosen || fs.existsSync(DEFAULT_LOG)) fs.writeFileSync(chosen || DEFAULT_LOG, `${line}\n`);
  } catch (error) {
    print(`The termination log was not written: ${error.message}`);
  }
  print(line);
}

export function giveUp(code, message) {
  leaveWord(message);
  process.exit(code);
}

export async function orGiveUp(code, step) {
  try {
    return await step();
  } catch (error) {
    if (error instanceof Refusal) return giveUp(code, error.message);
    console.error(error);
    return giveUp(code, withoutText('the server', error.name));
  }
}

export const withoutText = (place, kind) => `${place}: ${kind}; its text is in the log`;

export const cutOff = (unanswered, answered, { timeout }) =>
  `work was cut off ${timeout} s into the drain (calls with no answer yet: ${unanswered}, ` +
  `calls that went on after answering: ${answered}); shorten the work, or raise FUNC_TIMEOUT`;

export const stillLoading = (place, { loadTimeout }) =>
  `${place}: TimeoutError: still loading after ${loadTimeout} s; ` +
  'move slow work into the handler, or raise FUNC_LOAD_TIMEOUT';
