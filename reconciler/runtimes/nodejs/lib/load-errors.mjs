// Makes one line of a load error, with the file and line of the Function's own code. It has the
// error's text only where that can speak of nothing but the source.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { library } from './libraries.mjs';
import { outline, placeIn } from './places.mjs';
import { Refusal, withoutText } from './termination.mjs';

const fs = library('node:fs');

export const EXITED = 'process.exit() was called while loading';
export const USE_COMMAND =
  "set spec.command, which runs any server of the project's own, without a call report";

const NOT_COMPILED = /^Transform failed with \d+ errors?:\n.*?: ERROR: (.*)/;
const MISSING_PACKAGE = /^Cannot find (?:module|package) '((?:@[^/']+\/)?[^/']+)/;
const OF_PACKAGES = [
  'ERR_INVALID_PACKAGE_CONFIG',
  'ERR_PACKAGE_PATH_NOT_EXPORTED',
  'ERR_REQUIRE_ASYNC_MODULE',
  'ERR_REQUIRE_ESM',
  'ERR_UNKNOWN_FILE_EXTENSION',
  'ERR_UNSUPPORTED_DIR_IMPORT',
];

export function describe(error, project) {
  const { source, shown, manifest } = project;
  const { type, file, line } = outline(error, source);
  const thrownAt = file ? `${file}:${line}` : undefined;
  const fault = error instanceof Error && faultOfSource(error, thrownAt, project);
  if (!fault) return withoutText(thrownAt ?? shown, type);
  const { place = thrownAt ?? shown, kind = error.name, cause = error.message } = fault;
  const message = cause
    .replace(/\nRequire stack:.*/s, '')
    .replaceAll(`${pathToFileURL(source)}/`, '')
    .replaceAll(`${source}/`, '');
  return `${place}: ${kind}: ${message}${remedy(cause, manifest)}`;
}

/** Undefined for an error whose text may hold a secret. */
function faultOfSource(error, thrownAt, { source, file }) {
  const [, cause] = NOT_COMPILED.exec(error.message) ?? [];
  if (cause) return { place: placeIn(error.message, source), kind: 'SyntaxError', cause };
  if (error instanceof SyntaxError) {
    // For code, but not for JSON or a pattern, the trace begins with the file that does not parse.
    const [heading] = /^(file:\/\/)?\/.*:\d+$/.exec(error.stack.split('\n')[0]) ?? [];
    const report = heading ?? (thrownAt ? '' : linkInChild(file));
    if (heading || report?.includes(error.message)) return { place: placeIn(report, source) };
  }
  if (/^(ERR_)?MODULE_NOT_FOUND$/.test(error.code)) return missingModule(error, thrownAt, source);
  if (error instanceof Refusal || OF_PACKAGES.includes(error.code)) return {};
  return undefined;
}

function remedy(cause, manifest) {
  if (cause.startsWith('Top-level await is')) return '; set "type": "module" in package.json';
  const [, name] = MISSING_PACKAGE.exec(cause) ?? [];
  if (!name || !manifest || !Object.hasOwn(developmentPackages(manifest), name)) return '';
  return '; devDependencies are not installed, so move it to dependencies in package.json';
}

function developmentPackages(manifest) {
  try {
    return library(manifest).devDependencies ?? {};
  } catch {
    return {};
  }
}

/** Only if its name stands in the file that asks for it, and so is no computed value. */
function missingModule(error, thrownAt, source) {
  const [, missing, asker] = /'(.+)'(?: imported from (.+))?/.exec(error.message) ?? [];
  const importer = asker ?? error.requireStack?.[0];
  if (!missing || !fs.existsSync(importer)) return undefined;
  const lines = fs.readFileSync(importer, 'utf8').split('\n');
  const leadsToIt = (name) =>
    `${name}/`.startsWith(`${missing}/`) ||
    missing.endsWith(`/node_modules/${name}`) ||
    path.resolve(path.dirname(importer), name) === missing;
  const namesIt = (line) => line.split(/['"`]/).some(leadsToIt);
  if (!lines.some(namesIt)) return undefined;
  if (thrownAt || !importer.startsWith(`${source}/`)) return {};
  // Errors from linking ES modules have no frame of the code at fault.
  const index = lines.findIndex((line) => /\b(import|from)\b/.test(line) && namesIt(line));
  return { place: path.relative(source, importer) + (index < 0 ? '' : `:${index + 1}`) };
}

/**
 * Node.js tells where an ES module's syntax error is only when it dies of it. The child parses
 * every module and then exits in the first, so none of the handler's code runs twice.
 */
function linkInChild(file) {
  const url = JSON.stringify(pathToFileURL(file));
  const program = `import 'data:text/javascript,process.exit()'; import ${url};`;
  const options = { input: program, encoding: 'utf8', timeout: 30_000 };
  const { spawnSync } = library('node:child_process');
  return spawnSync(process.execPath, ['--input-type=module'], options).stderr;
}
