// tsx does not emit the types that NestJS, TypeORM and tsyringe read from decorators. So a file that
// has a decorator is compiled again, by TypeScript itself. This is also a module of hooks.
import Module from 'node:module';
import { fileURLToPath } from 'node:url';
import { library } from './libraries.mjs';
import { isTypeScript } from './project.mjs';

const fs = library('node:fs');

const DECORATOR = /(^|[\s(,;{}])@[A-Za-z_$]/;
const KEPT = [
  'esModuleInterop',
  'jsxFactory',
  'jsxFragmentFactory',
  'jsxImportSource',
  'strict',
  'strictNullChecks',
  'target',
  'useDefineForClassFields',
  'verbatimModuleSyntax',
];

let options;

export function initialize(given) {
  options = given;
}

export function emitMetadata(compilerOptions, isInThread) {
  initialize(compilerOptions);
  for (const ending of ['.ts', '.cts', '.mts', '.tsx']) {
    const read = Module._extensions[ending];
    Module._extensions[ending] = (module, file) => {
      const { _compile: run } = module;
      module._compile = (code, ...rest) =>
        run.call(module, compiled(file, 'commonjs') ?? code, ...rest);
      return read(module, file);
    };
  }
  if (!isInThread) Module.register(import.meta.url, { data: compilerOptions });
  else Module.registerHooks({ load: (url, context, next) => amended(url, next(url, context)) });
}

export const load = async (url, context, next) => amended(url, await next(url, context));

function amended(url, loaded) {
  if (!url.startsWith('file:') || !loaded.source) return loaded;
  return { ...loaded, source: compiled(fileURLToPath(url), loaded.format) ?? loaded.source };
}

/** Undefined for a file that does not need it. */
function compiled(fileName, format) {
  if (!isTypeScript(fileName)) return undefined;
  const text = fs.readFileSync(fileName, 'utf8');
  if (!DECORATOR.test(text)) return undefined;
  const isModule = format?.startsWith('module');
  const compilerOptions = {
    target: 'es2022',
    ...Object.fromEntries(Object.entries(options).filter(([name]) => KEPT.includes(name))),
    ...(!isModule && { verbatimModuleSyntax: false }),
    jsx: options.jsx?.startsWith('react-') ? options.jsx : 'react',
    module: isModule ? 'esnext' : 'commonjs',
    experimentalDecorators: true,
    emitDecoratorMetadata: true,
    inlineSourceMap: true,
  };
  return library('typescript').transpileModule(text, { fileName, compilerOptions }).outputText;
}
