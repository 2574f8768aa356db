// Imports the handler, as CommonJS, an ES module or TypeScript.
import { pathToFileURL } from 'node:url';
import { watchAwaits } from './awaits.mjs';
import { library } from './libraries.mjs';
import { describe } from './load-errors.mjs';
import { findHandler } from './shapes.mjs';
import { prepareSurroundings } from './surroundings.mjs';
import { HANDLER_DID_NOT_LOAD, Refusal, giveUp, leaveWord, stillLoading } from './termination.mjs';
import { importTypeScript, isTypeScript } from './typescript.mjs';

const fs = library('node:fs');

/** If it does not load, the process ends with a line that begins `file:line: Kind`. */
export async function loadHandler(settings, project, watchdog) {
  const awaits = watchAwaits(project);
  const awaitedAt = () => awaits.place() ?? project.shown;
  function end(line) {
    process.off('exit', exited);
    if (line) leaveWord(line);
    process.exit(HANDLER_DID_NOT_LOAD);
  }
  function fail(error) {
    console.error(error);
    // Only the log's last lines are kept, and the properties of some errors fill hundreds.
    if (library('node:util').inspect(error).split('\n').length > 15) console.error(String(error));
    end(describe(error, project));
  }
  const exited = () => fail(new Refusal('process.exit() was called while loading'));
  const unsettled = () => end(`${awaitedAt()}: Error: a top-level await never settles`);
  const overdue = () => end(stillLoading(awaitedAt(), settings));

  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 100; // deep enough to reach the Function's own frame
  process.on('uncaughtException', fail).on('beforeExit', unsettled).on('exit', exited);
  watchdog.guardLoading(overdue, end);
  const handler = await importHandler(settings, project).catch(fail);
  awaits.stop();
  process.off('uncaughtException', fail).off('beforeExit', unsettled).off('exit', exited);
  Error.stackTraceLimit = stackTraceLimit;

  if (handler.refusal) {
    giveUp(HANDLER_DID_NOT_LOAD, `${project.shown}: TypeError: ${handler.refusal}`);
  }
  return { ...handler, name: `${project.shown.replace(/\.\w+$/, '')}.${settings.exportName}` };
}

async function importHandler(settings, project) {
  prepareSurroundings(project);
  if (settings.signature === 'lambda') {
    (await import('./lambda-context.mjs')).setLambdaVariables(settings, project);
  }
  if (isTypeScript(project.file)) return findHandler(await importTypeScript(project), settings);
  if (fs.existsSync(`${project.file}.map`)) process.setSourceMapsEnabled(true);
  return findHandler(await import(pathToFileURL(project.file)), settings);
}
