// TypeScript with no set-up. Node's own support is missing from 20, and runs neither enums nor
// imports without an ending, so tsx compiles each file as it is imported.
import Module, { register } from 'node:module';
import { pathToFileURL } from 'node:url';
import { library } from './libraries.mjs';
import { nearest } from './project.mjs';

const fs = library('node:fs');

const AWAITS_IN_COMMONJS = /^(.*):\d+:\d+: ERROR: Top-level await is/m;

let starting;

export async function importTypeScript(project, load) {
  await startCompiler(project);
  try {
    return await load(project.file);
  } catch (error) {
    if (AWAITS_IN_COMMONJS.exec(error?.message)?.[1] !== project.file) throw error;
    // None of it has run. Like Node.js, take it for an ES module after all.
    register('./as-modules.mjs', import.meta.url, { data: `${pathToFileURL(project.source)}/` });
    return import(`${pathToFileURL(project.file)}?as-module`);
  }
}

/** Only the first call counts. */
export function startCompiler(project, config = nearest('tsconfig.json', project)) {
  return (starting ??= startWithOrWithoutBase(config));
}

async function startWithOrWithoutBase(config) {
  try {
    await startWith(config);
  } catch (error) {
    if (!/^File '.*' not found/.test(error.message)) throw error;
    // Most bases are development packages, with little but rules for checking types.
    console.error(`tsconfig.json is read without what it extends: ${error.message}`);
    const copy = `${config}.${process.pid}.json`;
    fs.writeFileSync(copy, fs.readFileSync(config, 'utf8').replace(/"extends"(?=\s*:)/, '"//"'));
    await startWith(copy).finally(() => fs.rmSync(copy));
  }
}

// tsx reads its settings from the environment, and only as it starts.
async function startWith(config = '') {
  const variables = { TSX_DISABLE_CACHE: '1', TSX_TSCONFIG_PATH: config };
  Object.assign(process.env, variables);
  library('tsx/cjs/api').register();
  const isInThread = usesHooksInThread((await import('tsx/esm/api')).register);
  for (const name of Object.keys(variables)) delete process.env[name];
  // Release 0.2 passed over the option, and what it stored may not compile with it.
  if (process.env.FUNC_FIRST_DEFAULTS) return;
  if (!config || !/"(emitDecoratorMetadata|extends)"/.test(fs.readFileSync(config, 'utf8'))) return;
  const { compilerOptions } = library('get-tsconfig').parseTsconfig(config);
  if (compilerOptions?.emitDecoratorMetadata) {
    (await import('./decorator-metadata.mjs')).emitMetadata(compilerOptions, isInThread);
  }
}

/** Node.js has two kinds of module hook, which do not mix. tsx chooses by the version. */
function usesHooksInThread(registerCompiler) {
  const { registerHooks } = Module;
  let isUsed = false;
  Module.registerHooks &&= (hooks) => {
    isUsed = true;
    return registerHooks(hooks);
  };
  registerCompiler();
  Module.registerHooks &&= registerHooks;
  return isUsed;
}
