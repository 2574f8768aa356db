// Finds the programs that a start line names, where npm would.
import path from 'node:path';
import { library } from '../libraries.mjs';
import { USE_COMMAND } from '../load-errors.mjs';

const fs = library('node:fs');

export function notInstalled(program, { folder, manifestIn }) {
  const { devDependencies = {} } = manifestIn(folder);
  return Object.hasOwn(devDependencies, program)
    ? `devDependencies are not installed, so move ${program} to dependencies in package.json`
    : `it runs a program that is not installed; add that to dependencies in package.json, or ${USE_COMMAND}`;
}

/** Those in which npm looks for programs. */
export function binFolders(folder, source) {
  const own = path.join(folder, 'node_modules', '.bin');
  return folder.startsWith(`${source}/`)
    ? [own, ...binFolders(path.dirname(folder), source)]
    : [own];
}

export function findProgram(name, { folder, source, environment }) {
  const folders = name.includes('/')
    ? [folder]
    : [...binFolders(folder, source), ...(environment.PATH?.split(':') ?? [])];
  return folders.map((each) => path.resolve(each, name)).find((file) => fs.existsSync(file));
}

/** In node_modules/.bin, npm and Yarn put links, and pnpm puts shell scripts. */
export function scriptBehind(file) {
  if (!file.includes('/node_modules/.bin/') || !fs.existsSync(file)) return file;
  const [, target] = /"\$basedir\/([^"]+)" "\$@"/.exec(fs.readFileSync(file, 'utf8')) ?? [];
  return target ? path.resolve(fs.realpathSync(path.dirname(file)), target) : file;
}

export const isForNode = (file) =>
  /\.[cm]?js$/.test(file) || /^#!.*\bnode\b/.test(fs.readFileSync(file).toString('utf8', 0, 200));
