// Imports the handler or runs the program, as CommonJS, an ES module or TypeScript.
import Module from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { library } from './libraries.mjs';
import { Listens } from './programs/listens.mjs';
import { EXITED, USE_COMMAND, describe } from './load-errors.mjs';
import { isTypeScript } from './project.mjs';
import { mayListen } from './settings.mjs';
import { findApplication, findHandler, mayExport } from './shapes.mjs';
import { prepareSurroundings } from './surroundings.mjs';
import { HANDLER_DID_NOT_LOAD, Refusal, giveUp, leaveWord, stillLoading } from './termination.mjs';

const fs = library('node:fs');

const MODULE_SYNTAX = /^\s*(import|export)\b|^await\b/m;

/** If it does not load, the process ends with a line that begins `file:line: Kind`. */
export async function loadHandler(settings, project, watchdog) {
  const loader = new Loader(settings, project, end);
  const awaitedAt = () => loader.awaits?.place() ?? project.shown;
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
  function exited() {
    const logged = loader.program?.whyItGaveUp();
    if (logged) end(logged);
    else fail(new Refusal(EXITED));
  }
  function idle() {
    if (loader.program?.stopWaiting()) return;
    end(`${awaitedAt()}: Error: a top-level await never settles`);
  }
  const overdue = () =>
    end(
      loader.program?.hasLoaded
        ? notListening(project, settings, loader.program.whyItGaveUp())
        : stillLoading(awaitedAt(), settings),
    );

  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 100; // deep enough to reach the Function's own frame
  process.on('uncaughtException', fail).on('beforeExit', idle).on('exit', exited);
  watchdog.guardLoading(overdue, end);
  const handler = await loader.load().catch(fail);
  loader.awaits?.stop();
  process.off('uncaughtException', fail).off('beforeExit', idle).off('exit', exited);
  Error.stackTraceLimit = stackTraceLimit;

  if (handler.refusal) {
    giveUp(HANDLER_DID_NOT_LOAD, `${project.shown}: TypeError: ${handler.refusal}`);
  }
  const name = `${project.shown.replace(/\.\w+$/, '')}.${settings.exportName}`;
  return { name: handler.program || project.namedBy ? loader.shown : name, ...handler };
}

const notListening = ({ shown }, { loadTimeout }, logged) =>
  `${shown}: TimeoutError: the program has not called listen() after ${loadTimeout} s; ` +
  (logged
    ? `it logged ${logged}`
    : 'see what it waits for, raise FUNC_LOAD_TIMEOUT, or name what it exports in spec.handler');

class Loader {
  awaits;
  program;
  shown;
  #settings;
  #project;
  #end;

  constructor(settings, project, end) {
    this.#end = end;
    this.#settings = settings;
    this.#project = project;
    this.shown = project.shown;
  }

  async load() {
    const [settings, project] = [this.#settings, this.#project];
    prepareSurroundings(project);
    if (project.namedBy) return this.#launch();
    if (settings.signature === 'lambda') {
      (await import('./lambda/context.mjs')).setLambdaVariables(settings, project);
    }
    // CommonJS cannot await while it loads, and is spared the cost.
    if (MODULE_SYNTAX.test(project.text)) {
      this.awaits = (await import('./awaits.mjs')).watchAwaits(project);
    }
    if (!mayListen(settings)) return findHandler(await importFile(project, importUrl), settings);
    return mayExport(project.text, settings.exportName) ? this.#importFirst() : this.#runFile();
  }

  /** A handler must find all as it would without this: no PORT, and any port that it asks for. */
  async #importFirst() {
    const listens = new Listens();
    const module = await importFile(this.#project, importUrl);
    const handler = await findHandler(module, this.#settings);
    if (!handler.isAbsent) {
      listens.stop();
      return handler;
    }
    await this.#expectProgram(listens);
    const found = await this.program.awaitServer(Promise.resolve(module), this.#project.text);
    return found.module ? handler : found;
  }

  async #runFile() {
    const project = this.#project;
    process.env.PORT ||= String(this.#settings.port);
    await this.#expectProgram(new Listens());
    process.argv.splice(1, Infinity, project.file);
    const found = await this.program.awaitServer(importFile(project, runAsMain), project.text);
    if (!found.module) return found;
    const handler = await findHandler(found.module, this.#settings);
    if (handler.isAbsent) this.#endIfItGaveUp();
    return handler;
  }

  async #launch() {
    const { source, launch, namedBy } = this.#project;
    await this.#expectProgram(new Listens());
    const file = await launch();
    const text = fs.readFileSync(file, 'utf8');
    this.shown = path.relative(source, file).replace(/.*\/node_modules\//, 'node_modules/');
    const loading = importFile({ source, file, text }, runAsMain);
    const found = await this.program.awaitServer(
      loading,
      this.shown.includes('node_modules/') ? '' : text,
    );
    if (!found.module) return found;
    const exportName = findApplication(found.module, this.#settings);
    if (!exportName || this.#settings.application !== 'main') this.#endIfItGaveUp();
    if (exportName) return findHandler(found.module, { ...this.#settings, exportName });
    return {
      refusal:
        `the program of ${namedBy} neither calls listen() nor exports an application; ` +
        `see whether its log says why, name a function in spec.handler, or ${USE_COMMAND}`,
    };
  }

  /** It has logged an error, as `.catch(console.log)` does, and has not listened. */
  #endIfItGaveUp() {
    const logged = this.program.whyItGaveUp();
    if (logged) this.#end(`${logged}, and the program did not go on to listen()`);
  }

  async #expectProgram(listens) {
    listens.hold();
    const { Program } = await import('./programs/program.mjs');
    this.program = new Program(this.#settings, this.#project, listens);
  }
}

async function importFile(project, load) {
  if (isTypeScript(project.file)) {
    return (await import('./typescript.mjs')).importTypeScript(project, load);
  }
  const hasMap =
    fs.existsSync(`${project.file}.map`) || project.text.includes('sourceMappingURL=data:');
  if (hasMap) process.setSourceMapsEnabled(true);
  return load(project.file);
}

const importUrl = (file) => import(pathToFileURL(file));

/** Only node's own way in makes `require.main === module` and `import.meta.main` hold. */
function runAsMain(file) {
  if (!file.endsWith('.mts')) Module.runMain(file);
  const { mainModule } = process;
  return mainModule?.loaded ? { default: mainModule.exports } : importUrl(file);
}
