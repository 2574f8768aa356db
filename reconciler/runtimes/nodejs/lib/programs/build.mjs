// Runs the steps of a start line that build. The build starts this in the Function's folder.
// Arguments: what names the program, as in FUNC_APPLICATION, and the source's folder.
import fs from 'node:fs';
import { Refusal } from '../termination.mjs';
import { commandsOf } from './start-line.mjs';
import { contextOf, run, stepsOf } from './steps.mjs';

const [application, source] = process.argv.slice(2);
const context = contextOf(process.cwd(), source);
const identity = ({ words, folder }) => JSON.stringify([words, folder]);

/** A line that cannot be read is the server's to report. */
function readable(read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}

const steps = readable(() => stepsOf(application, context).building);
const done = new Set(readable(() => commandsOf('npm run build', context)).map(identity));
// All or none, since one may clean up what the build script has made.
const isLeft = steps.some((step) => !done.has(identity(step)));
for (const step of isLeft ? steps : []) {
  if ((await run(step, context)) !== 0) process.exit(1);
  fs.appendFileSync(process.env.BUILD_OUTCOME, 'ran\n');
}
