// Turns a start line into the commands that a shell and npm would run. A line may hold a secret,
// so no message quotes one.
import path from 'node:path';
import { library } from '../libraries.mjs';
import { USE_COMMAND } from '../load-errors.mjs';
import { Refusal } from '../termination.mjs';

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const VARIABLE = /^([A-Za-z_]\w*)(?:(:?)-(.*))?$/s;
const PREFIXES = ['exec', 'env', 'cross-env', 'npx', 'pnpx'];
const MANAGERS = ['npm', 'yarn', 'pnpm'];
const QUIET = ['-s', '--silent', '-q', '--quiet', '-y', '--yes', '--no-install'];
const FOLDER_OPTION = /^(?:--prefix|--cwd|--dir|-C)(?:=(.*))?$/;
const BUILD_SCRIPT = /^(pre|post)?(build|compile)\b/;
const CLEAN_SCRIPT = /^(pre|post)?clean(:|$)/;
const CHANGES_THE_SHELL = /^(\.|source|eval|unset|set -\w*a\w*)( |$)/;
const UNQUOTED_VALUE = /(?<=(?:^|[\s;&])\w+=)(\$\{[^\s"';&]*\}|[^\s"'\\;&|<>(){}])+(?=[\s;&]|$)/g;
const DEEPEST = 20;

const NEEDS_A_SHELL = `only commands joined by && or ; can be served; ${USE_COMMAND}`;
const SETS_UP_A_SHELL =
  'no shell runs it, so ., source, eval, unset and set -a cannot be served; ' +
  `set the variables in spec.env or with node --env-file, or ${USE_COMMAND}`;

/**
 * Returns each command as `{words, folder, variables, isBuild, isCleanUp}`. The last is the server.
 * `context` has the `folder`, the `environment`, and `manifestIn(folder)`.
 */
export function commandsOf(line, context) {
  let state = { variables: {}, depth: 0, isBuild: false, isCleanUp: false, ...context };
  const unexported = {};
  const commands = [];
  for (const index of split(line, {}).keys()) {
    const words = wordsOf(line, index, { ...state.environment, ...unexported, ...state.variables });
    if (CHANGES_THE_SHELL.test(words.join(' '))) throw new Refusal(SETS_UP_A_SHELL);
    if (words[0] === 'cd') state = { ...state, folder: path.resolve(state.folder, words[1] ?? '') };
    else if (words[0] === 'export' || words.every((word) => ASSIGNMENT.test(word))) {
      state = { ...state, variables: assign(words, state, unexported) };
    } else commands.push(...expand(words, state));
  }
  return commands;
}

/** One command of the line. Each assignment at its start sees those before it. */
function wordsOf(line, index, variables) {
  const words = split(line, variables)[index];
  const seen = { ...variables };
  for (let at = 0; ASSIGNMENT.test(words[at] ?? ''); at += 1) {
    words[at] = split(line, seen)[index][at];
    const [, name, value] = ASSIGNMENT.exec(words[at]);
    seen[name] = value;
  }
  return words;
}

/** Returns the variables that programs get. The line's own are put in `unexported`. */
function assign(words, { environment, variables }, unexported) {
  const isExport = words[0] === 'export';
  const exported = { ...variables };
  for (const word of words.slice(isExport ? 1 : 0)) {
    const [, name = word, value = unexported[name]] = ASSIGNMENT.exec(word) ?? [];
    if (value === undefined) continue;
    delete unexported[name];
    (isExport || name in exported || name in environment ? exported : unexported)[name] = value;
  }
  return exported;
}

function split(line, variables) {
  const commands = [[]];
  for (const token of tokensOf(line, variables)) {
    if (token.op === '&&' || token.op === ';') commands.push([]);
    else if (token.op && token.op !== 'glob') throw new Refusal(NEEDS_A_SHELL);
    else if (token.comment === undefined) commands.at(-1).push(token.pattern ?? token);
  }
  return commands;
}

function tokensOf(line, variables) {
  function valueOf(expression) {
    const [, name, colon, fallback] = VARIABLE.exec(expression) ?? [];
    if (!name) throw new Refusal(NEEDS_A_SHELL);
    const value = variables[name];
    const isUnset = value === undefined || (colon && !value);
    return isUnset ? tokensOf(fallback ?? '', variables).join(' ') : value;
  }
  // The parser would split a variable's value in an assignment too, as no shell does.
  const quoted = line.replace(UNQUOTED_VALUE, (text) => (text.includes('$') ? `"${text}"` : text));
  try {
    if (!line.includes('`')) {
      return library('shell-quote/parse')(quoted, valueOf, { splitUnquoted: true });
    }
  } catch {
    // Its message quotes the line.
  }
  throw new Refusal(NEEDS_A_SHELL);
}

/** Takes off the assignments, and the programs that only run another. */
function unwrap(words, state) {
  const [first = '', ...rest] = words;
  const [, name, value] = ASSIGNMENT.exec(first) ?? [];
  if (name) return unwrap(rest, { ...state, variables: { ...state.variables, [name]: value } });
  if (PREFIXES.includes(path.basename(first)) || [...QUIET, '--'].includes(first)) {
    return unwrap(rest, state);
  }
  return { words, state };
}

function expand(wrapped, outer) {
  const { words, state } = unwrap(wrapped, outer);
  const [program, ...rest] = words;
  if (MANAGERS.includes(program)) return throughManager(program, rest, state);
  if (program === 'node' && rest[0] === '--run')
    return throughManager('npm', ['run', ...rest.slice(1)], state);
  const { folder, variables, isBuild, isCleanUp } = state;
  return program ? [{ words, folder, variables, isBuild, isCleanUp }] : [];
}

function throughManager(manager, given, outer) {
  const { words, passed, folder } = readManagerOptions(manager, given, outer.folder);
  const state = { ...outer, folder };
  const [verb = 'install', ...rest] = words;
  if (['install', 'i', 'ci'].includes(verb)) return []; // that has been done
  if (verb === 'exec') return expand([...rest, ...passed], state);
  const [name, ...more] = ['run', 'run-script'].includes(verb) ? rest : words;
  const script = scriptOf(name, state);
  if (script !== undefined) return throughScript(name, [...more, ...passed], state);
  if (manager !== 'npm') return expand([name ?? '', ...more, ...passed], state);
  throw new Refusal('it runs a script that package.json does not have; add that');
}

/** npm reads options anywhere before `--`. Yarn and pnpm pass on those after the script's name. */
function readManagerOptions(manager, given, from) {
  const left = [...given];
  const words = [];
  let folder = from;
  const isNamed = () => words.length > (['run', 'exec'].includes(words[0]) ? 1 : 0);
  while (left.length > 0 && left[0] !== '--' && (manager === 'npm' || !isNamed())) {
    const word = left.shift();
    const [isFolder, value] = FOLDER_OPTION.exec(word) ?? [];
    if (isFolder) folder = path.resolve(from, value ?? left.shift() ?? '');
    else if (/^(-w|--workspaces?|-F|--filter|-r|workspaces?)(=|$)/.test(word)) {
      throw new Refusal(
        "it starts another member of the workspace; set baseDir to that member's folder",
      );
    } else if (!word.startsWith('-')) words.push(word);
  }
  return { words, passed: left[0] === '--' ? left.slice(1) : left, folder };
}

function scriptOf(name, { folder, manifestIn }) {
  const script = manifestIn(folder).scripts?.[name];
  if (typeof script === 'string') return script;
  return name === 'start' ? 'node server.js' : undefined;
}

function throughScript(name, passed, outer) {
  if (outer.depth > DEEPEST) throw new Refusal('its scripts run each other without end');
  const run = (event, extra = []) => {
    const line = `${scriptOf(event, outer) ?? ''} ${library('shell-quote/quote')(extra)}`;
    return commandsOf(line, {
      ...outer,
      variables: { ...outer.variables, ...npmVariables(event, outer) },
      depth: outer.depth + 1,
      isBuild: outer.isBuild || BUILD_SCRIPT.test(event),
      isCleanUp: outer.isCleanUp || CLEAN_SCRIPT.test(event),
    });
  };
  return [...run(`pre${name}`), ...run(name, passed)];
}

function npmVariables(event, { folder, manifestIn }) {
  const flat = (prefix, value) =>
    Object(value) === value
      ? Object.entries(value).flatMap(([key, inner]) => flat(`${prefix}_${key}`, inner))
      : [[prefix, value]];
  const { name, version, config, engines } = manifestIn(folder);
  const json = path.join(folder, 'package.json');
  const pairs = flat('npm_package', { name, version, config, engines, json })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => [key, String(value)]);
  return { ...Object.fromEntries(pairs), npm_lifecycle_event: event };
}
