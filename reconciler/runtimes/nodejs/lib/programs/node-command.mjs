// Reduces the command that starts a server to `node OPTIONS FILE ARGUMENTS`. Development tools are
// not installed, or would start a process of their own, so what they would run is run directly.
import path from 'node:path';
import { findProgram, isForNode, notInstalled, scriptBehind } from './installed-programs.mjs';
import { library } from '../libraries.mjs';
import { USE_COMMAND } from '../load-errors.mjs';
import { isTypeScript, readJson } from '../project.mjs';
import { commandsOf } from './start-line.mjs';
import { Refusal } from '../termination.mjs';

const fs = library('node:fs');

const names = (text) => text.split(' ');

// Options whose value may be the next word.
const OF_NODE = names(
  '-r --require --import --loader --experimental-loader -C --conditions --env-file ' +
    '--env-file-if-exists --watch-path --title --disable-warning --dns-result-order ' +
    '--unhandled-rejections --max-http-header-size --icu-data-dir --openssl-config',
);
const OF_NODEMON = names(
  '-w --watch -e --ext -i --ignore -x --exec -d --delay --config -s --signal',
);
const OF_COMPILERS = names(
  '-P --project --tsconfig -O --compiler-options --ignore --include --exclude --ignore-watch',
);
const OF_NEST = names('-c --config -p --path -b --builder -e --exec --entryFile --sourceRoot');
const KEPT_BY_TOOLS =
  /^(-r|--require|--import|--env-file.*|--max[-_].*|--experimental-(?!loader).*)$/;
const COMPILER = /^(tsx|ts-node|tsconfig-paths|@swc-node\/register|esbuild-register)(\/|$)/;
const MANAGES_PROCESSES = names(
  'pm2 pm2-runtime forever concurrently npm-run-all run-p run-s turbo nx',
);
const SERVES_SOURCES =
  /^(vite( dev| serve| preview)?|react-scripts start|ng serve|vue-cli-service serve)( -|$)/;

const NOT_NODE = `it starts a program that is not written for Node.js; ${USE_COMMAND}`;

const TOOLS = {
  node,
  nodemon,
  nest,
  dotenv,
  tsx: (words) => compiler(words[0] === 'watch' ? words.slice(1) : words),
  'ts-node': compiler,
  'ts-node-esm': compiler,
  'ts-node-dev': compiler,
  tsnd: compiler,
};

/** Returns `{options, file, words, compiles, tsconfig}`. An option is a pair of name and value. */
export function nodeCommand({ words, folder }, context) {
  const [program, ...rest] = words;
  const name = path.basename(program);
  const place = { ...context, folder };
  if (Object.hasOwn(TOOLS, name)) return TOOLS[name](rest, place);
  if (MANAGES_PROCESSES.includes(name)) {
    throw new Refusal(
      `${name} starts processes of its own; start the server with node, or ${USE_COMMAND}`,
    );
  }
  if (SERVES_SOURCES.test(words.join(' '))) {
    throw new Refusal(
      'it starts a development server; to serve what the build makes, set spec.signature: static',
    );
  }
  const file = findProgram(program, place);
  if (file && isForNode(scriptBehind(file))) return { options: [], file, words: rest };
  throw new Refusal(file ? NOT_NODE : notInstalled(program, place));
}

/** The options at the beginning of `given`, and the words from the first that is none. */
function readOptions(given, withValue) {
  const words = [...given];
  const options = [];
  while (words[0]?.startsWith('-')) {
    const word = words.shift();
    if (word === '--') break;
    const [name, value] = word.split(/=(.*)/s);
    options.push([name, value ?? (withValue.includes(name) ? words.shift() : undefined)]);
  }
  return [options, words];
}

const valueOf = (options, ...spellings) => options.find(([name]) => spellings.includes(name))?.[1];

function node(given) {
  const [all, [file, ...words]] = readOptions(given, OF_NODE);
  if (!file || all.some(([name]) => /^(-e|-p|--eval|--print)$/.test(name))) {
    throw new Refusal(`it gives node no file to run; name one, or ${USE_COMMAND}`);
  }
  const isCompiler = ([name, value]) =>
    /-(r|require|import|loader)$/.test(name) ? COMPILER.test(value) : /-types$/.test(name);
  // tsconfig-paths also serves built code, and is then a dependency like any other.
  const compiles =
    isTypeScript(file) || all.some((each) => isCompiler(each) && !/paths/.test(each[1]));
  const options = all.filter(
    (each) => !(compiles && isCompiler(each)) && !/^--watch/.test(each[0]),
  );
  return { options, file, words, compiles };
}

export const spellOptions = (options) =>
  options.flatMap(([name, value]) => {
    if (value === undefined) return [name];
    return name.startsWith('--') ? [`${name}=${value}`] : [name, value];
  });

const forNode = (options) => spellOptions(options.filter(([name]) => KEPT_BY_TOOLS.test(name)));

function compiler(given) {
  const [options, words] = readOptions(given, [...OF_NODE, ...OF_COMPILERS]);
  const tsconfig = valueOf(options, '-P', '--project', '--tsconfig');
  return { ...node(['--import=tsx', ...forNode(options), ...words]), tsconfig };
}

function nodemon(given, place) {
  const withValue = [...OF_NODE, ...OF_NODEMON];
  const [before, [named, ...after]] = readOptions(given, withValue);
  // Its own options may follow the file too.
  const [trailing, words] = readOptions(after, OF_NODEMON);
  const isOwn = ([name]) =>
    OF_NODEMON.includes(name) || /^(-L|--legacy-watch|-q|--quiet)$/.test(name);
  const options = [...before, ...trailing.filter(isOwn)];
  const manifest = place.manifestIn(place.folder);
  const configFile = path.resolve(place.folder, valueOf(options, '--config') ?? 'nodemon.json');
  const config = { ...manifest.nodemonConfig, ...readJson(configFile) };
  const line = valueOf(options, '-x', '--exec') ?? config.exec ?? 'node';
  const command = commandsOf(line, place).at(-1);
  const [program, ...rest] = command.words;
  const file = named ?? (rest.length > 0 ? [] : (manifest.main ?? '.'));
  const passed = [file, spellOptions(trailing.filter((each) => !isOwn(each))), words].flat();
  const found = nodeCommand(
    { ...command, words: [program, ...forNode(before), ...rest, ...passed] },
    place,
  );
  return { ...found, variables: { ...config.env, ...command.variables } };
}

function dotenv(given, place) {
  const [options, words] = readOptions(given, ['-e']);
  if (words.length === 0 || options.some(([name]) => name !== '-e')) {
    throw new Refusal(
      `of dotenv's options only -e can be served; use node's --env-file, or ${USE_COMMAND}`,
    );
  }
  const found = nodeCommand({ words, folder: place.folder }, place);
  // With dotenv the first file wins, and with node the last.
  const files = options.length > 0 ? options.map(([, file]) => file).reverse() : ['.env'];
  return {
    ...found,
    options: [...files.map((file) => ['--env-file-if-exists', file]), ...found.options],
  };
}

/** `nest start` builds the project, and then runs the entry file of what it built. */
function nest([verb, ...given], { folder }) {
  if (verb !== 'start') throw new Refusal(`it starts no server; ${USE_COMMAND}`);
  const end = given.includes('--') ? given.indexOf('--') : given.length;
  const withValue = [...OF_NEST, '--env-file'];
  const [before, [app, ...after]] = readOptions(given.slice(0, end), withValue);
  const options = [...before, ...readOptions(after, withValue)[0]];
  const inFolder = (name) => path.resolve(folder, name);
  const all = readJson(inFolder(valueOf(options, '-c', '--config') ?? 'nest-cli.json'));
  const config = { ...all, ...all.projects?.[app] };
  const tsconfig = [
    valueOf(options, '-p', '--path') ??
      config.compilerOptions?.tsConfigPath ??
      'tsconfig.build.json',
    'tsconfig.json',
  ].map(inFolder);
  const built = outputFolder(tsconfig.find((file) => fs.existsSync(file))) ?? inFolder('dist');
  const entry = valueOf(options, '--entryFile') ?? config.entryFile ?? 'main';
  const sourceRoot = valueOf(options, '--sourceRoot') ?? config.sourceRoot ?? 'src';
  const nested = path.join(built, sourceRoot, entry);
  const file = fs.existsSync(`${nested}.js`) ? nested : path.join(built, entry);
  return node(['--enable-source-maps', ...forNode(options), file, ...given.slice(end + 1)]);
}

function outputFolder(tsconfig) {
  try {
    const { outDir } = library('get-tsconfig').parseTsconfig(tsconfig).compilerOptions;
    return outDir && path.resolve(path.dirname(tsconfig), outDir);
  } catch {
    return undefined; // there is none, or it extends a development package
  }
}
