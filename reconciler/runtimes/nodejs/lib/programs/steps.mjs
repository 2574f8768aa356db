// The commands of a start line: those that build, those that prepare each start, and the server.
import path from 'node:path';
import { library } from '../libraries.mjs';
import { readJson, readText } from '../project.mjs';
import { binFolders } from './installed-programs.mjs';
import { commandsOf } from './start-line.mjs';

const WEB = /^[ \t]*web[ \t]*:(.*\S.*)$/gm;
const LINES = {
  Procfile: (folder) => [...readText(path.join(folder, 'Procfile')).matchAll(WEB)].at(-1)?.[1],
  start: () => 'npm start',
  main: () => 'node .',
};
const BUILDS = /^(tsc|tsc-alias|tsup|swc|babel|webpack|rollup|esbuild|(\S+ )?build)( |$)/;
const CLEANS = /^(rimraf|rm|del|del-cli)$/;

export function contextOf(folder, source) {
  const manifestIn = (at) => readJson(path.join(at, 'package.json'));
  return { folder, source, environment: { ...process.env }, manifestIn };
}

export function stepsOf(application, context) {
  const steps = commandsOf(LINES[application](context.folder) ?? '', context);
  const server = steps.pop();
  const builds = ({ isBuild, words }) => isBuild || BUILDS.test(words.join(' '));
  const last = steps.findLastIndex(builds);
  const clearsTheWay = ({ isCleanUp, words }, index) =>
    index < last && (isCleanUp || CLEANS.test(words[0]));
  const building = steps.filter((step, index) => builds(step) || clearsTheWay(step, index));
  return { building, preparing: steps.filter((step) => !building.includes(step)), server };
}

export const withPrograms = (folder, source, { PATH }) =>
  [...binFolders(folder, source), PATH].join(':');

/** Resolves to its exit code, or its signal. */
export function run({ words, folder, variables }, { source, environment }) {
  const env = { ...environment, PATH: withPrograms(folder, source, environment), ...variables };
  // The shell expands patterns, and is left nothing else to do.
  const quoted = (word) =>
    /^[\w./*?-]+$/.test(word) ? word : library('shell-quote/quote')([word]);
  const how = { cwd: folder, env, stdio: 'inherit', shell: true };
  const child = library('node:child_process').spawn(words.map(quoted).join(' '), how);
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('exit', (code, signal) => resolve(code ?? signal));
  });
}
