// Runs the program that a project names, as `npm start` or its Procfile would, but in this process.
import Module from 'node:module';
import path from 'node:path';
import { findProgram, notInstalled, scriptBehind } from './installed-programs.mjs';
import { library } from '../libraries.mjs';
import { nodeCommand, spellOptions } from './node-command.mjs';
import { isTypeScript, readText } from '../project.mjs';
import { mayListen } from '../settings.mjs';
import { contextOf, run, stepsOf, withPrograms } from './steps.mjs';
import { HANDLER_DID_NOT_LOAD, Refusal, giveUp } from '../termination.mjs';

const fs = library('node:fs');

const BUILT_INS = ['echo', 'true', ':', 'set'];
const ENV_FILES = ['--env-file', '--env-file-if-exists'];
const APPLIED_HERE = [...ENV_FILES, '-r', '--require', '--import', '--enable-source-maps'];
const READ_AT_START =
  /^(NODE_(OPTIONS|PATH|EXTRA_CA_CERTS|DEBUG|NO_WARNINGS|USE_\w+)|UV_THREADPOOL_SIZE|LD_PRELOAD)$/;

/**
 * Returns the project with a `launch`, whose variables are then set. If node itself must be
 * started otherwise, a new one takes the place of this process.
 */
export async function planLaunch(project, settings) {
  const { folder, source, namedBy } = project;
  process.env.PORT ||= String(settings.port);
  const context = contextOf(folder, source);
  const { environment } = context;
  try {
    if (!mayListen(settings)) {
      throw new Refusal('a program is an app; remove spec.signature, or name a spec.handler');
    }
    const { server: last, ...steps } = stepsOf(settings.application, context);
    if (!last) throw new Refusal('it names no program');
    const command = { ...nodeCommand(last, context), folder: last.folder };
    requirePrograms(steps.preparing, context);
    setVariables({ ...last.variables, ...command.variables }, command, source);
    const variables = Object.entries(process.env).filter(
      ([name, value]) => READ_AT_START.test(name) && value !== environment[name],
    );
    const options = spellOptions(command.options.filter(([name]) => !APPLIED_HERE.includes(name)));
    if (variables.length + options.length > 0 || process.env.FUNC_RELAUNCHED) {
      const { relaunch } = await import('./relaunch.mjs');
      if (!settings.isPortNamed) delete environment.PORT;
      await relaunch(options, { ...environment, ...Object.fromEntries(variables) }, last.folder);
    }
    return { ...project, launch: () => launch(command, steps, context, namedBy) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return giveUp(HANDLER_DID_NOT_LOAD, `${project.shown}: Error: ${namedBy}: ${error.message}`);
  }
}

function requirePrograms(steps, context) {
  for (const { words, folder } of steps) {
    const canRun = BUILT_INS.includes(words[0]) || findProgram(words[0], { ...context, folder });
    if (!canRun) throw new Refusal(notInstalled(words[0], context));
  }
}

function setVariables(variables, { options, folder }, source) {
  if (!fs.existsSync(folder))
    throw new Refusal('it changes to a folder that the source does not have');
  Object.assign(process.env, variables);
  process.env.PATH = withPrograms(folder, source, process.env);
  // A variable that is set stays as it is, so the file that is to win comes first.
  for (const [name, value] of options.filter(([each]) => ENV_FILES.includes(each)).reverse()) {
    const file = path.resolve(folder, value ?? '');
    if (fs.existsSync(file)) {
      for (const [key, text] of Object.entries(library('node:util').parseEnv(readText(file)))) {
        process.env[key] ??= text;
      }
    } else if (name === '--env-file') {
      throw new Refusal(
        'the source lacks the file that --env-file names; ' +
          'use --env-file-if-exists, and set the variables in spec.env',
      );
    }
  }
}

/** Does all that comes before the program's own code. Resolves to its file. */
async function launch(command, { building, preparing }, context, namedBy) {
  const { options, folder, words } = command;
  const refusal = (cause) => new Refusal(`${namedBy}: ${cause}`);
  if (building.length) console.log(`The steps of ${namedBy} that build are left to the build`);
  for (const [index, step] of preparing.entries()) {
    const code = await run(step, context);
    if (code !== 0)
      throw refusal(`command ${index + 1} of those before the server failed (${code})`);
  }

  process.chdir(folder);
  const named = path.resolve(folder, command.file);
  const compiles = command.compiles || words.some(isTypeScript);
  if (compiles) {
    const { startCompiler } = await import('../typescript.mjs');
    await startCompiler({ source: context.source, file: named }, command.tsconfig);
  }
  const file = resolved(scriptBehind(named));
  if (!file) {
    throw refusal(
      'the source lacks the file that it runs; ' +
        'if a step makes that file, name the step in the build script or in spec.build',
    );
  }
  const hasMap = words.some((word) => fs.existsSync(`${word}.map`));
  if (hasMap || options.some(([name]) => name === '--enable-source-maps')) {
    process.setSourceMapsEnabled(true);
  }
  process.argv.splice(1, Infinity, named, ...words);
  await preload(options, folder);
  return file;
}

function resolved(file) {
  try {
    return library.resolve(file);
  } catch {
    return undefined;
  }
}

async function preload(options, folder) {
  const valuesOf = (...names) =>
    options.filter(([name]) => names.includes(name)).map(([, it]) => it);
  const anchor = path.join(folder, '[preload]');
  valuesOf('-r', '--require').forEach((name) => Module.createRequire(anchor)(name));
  // Only code that seems to be in that folder resolves a name as `import` does there.
  const importer = new Module(anchor);
  importer._compile('module.exports = (name) => import(name);', anchor);
  for (const name of valuesOf('--import')) await importer.exports(name);
}
