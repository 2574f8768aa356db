// Where the handler is: its file, the source around it, and the package that it belongs to.
import path from 'node:path';
import { library } from './libraries.mjs';
import { HANDLER_DID_NOT_LOAD, Refusal, giveUp } from './termination.mjs';

const fs = library('node:fs');

const ENDINGS = ['.js', '.mjs', '.cjs', '.ts', '.mts', '.cts', '.tsx'];

const NAMED_BY = { Procfile: 'the web line', start: 'the start script', main: 'main' };

export const isTypeScript = (file) => /\.([cm]?ts|tsx)$/.test(file);
const isFile = (name) => fs.existsSync(name) && fs.statSync(name).isFile();

/** Paths are real ones, as they are in stack traces. It has a `file`, or else a `namedBy`. */
export function findProject({ source, handlerFile, application }) {
  const stem = handlerFile.replace(/\.js$/, '');
  const found = [handlerFile, ...ENDINGS.map((ending) => stem + ending)].find(isFile);
  if (!found && application) return withProgram(source, path.dirname(handlerFile), application);
  if (!found) {
    giveUp(
      HANDLER_DID_NOT_LOAD,
      `${path.relative(source, handlerFile)}: Error: the source has no such file; ` +
        'check baseDir and spec.handler' +
        (process.env.FUNC_FIRST_DEFAULTS ? ', or commit a change to have the application found' : ''),
    );
  }
  const project = {
    source: fs.realpathSync(source),
    file: fs.realpathSync(found),
    shown: path.relative(source, found),
    text: fs.readFileSync(found, 'utf8'),
  };
  const manifest = nearest('package.json', project);
  return { ...project, manifest, folder: manifest ? path.dirname(manifest) : project.source };
}

function withProgram(source, folder, application) {
  const naming = path.join(folder, application === 'Procfile' ? application : 'package.json');
  return {
    source: fs.realpathSync(source),
    folder: fs.realpathSync(folder),
    manifest: path.join(folder, 'package.json'),
    shown: path.relative(source, naming),
    namedBy: NAMED_BY[application],
  };
}

/** Without a byte order mark. A file that is not there is empty. */
export const readText = (file) =>
  isFile(file) ? new TextDecoder().decode(fs.readFileSync(file)) : '';

export function readJson(file) {
  try {
    return Object(JSON.parse(readText(file) || '{}'));
  } catch {
    throw new Refusal(`${path.basename(file)} is not valid JSON; correct it`);
  }
}

/** The file of that name beside the handler or above it, within the source. */
export function nearest(name, { source, file }) {
  for (let at = path.dirname(file); at.startsWith(source); at = path.dirname(at)) {
    if (fs.existsSync(path.join(at, name))) return path.join(at, name);
    if (at === source) break;
  }
  return undefined;
}
