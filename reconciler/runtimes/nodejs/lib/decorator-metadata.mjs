// tsx does not emit the types that NestJS, TypeORM and tsyringe read from decorators. So a file that
// has a decorator is first compiled by TypeScript itself, which leaves its imports alone.
// This is also a module of hooks.
import Module from 'node:module';
import { fileURLToPath } from 'node:url';
import { library } from './libraries.mjs';
import { isTypeScript } from './project.mjs';

const fs = library('node:fs');

const KEPT = [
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
let loadWithTsx;

export function initialize(given) {
  options = given;
}

export function emitMetadata(compilerOptions, isInThread) {
  initialize(compilerOptions);
  loadWithTsx = Module._extensions['.ts'];
  for (const ending of ['.ts', '.cts', '.mts', '.tsx']) {
    Module._extensions[ending] = (module, file) => loadCommonJs(module, file, compiled(file));
  }
  if (!isInThread) Module.register(import.meta.url, { data: compilerOptions });
  else Module.registerHooks({ load: (url, context, next) => amended(url, next(url, context)) });
}

/** tsx takes only a file's name, so `text` stands in for the file as that is read. */
function loadCommonJs(module, file, text) {
  if (text === undefined) return loadWithTsx(module, file);
  const { readFileSync } = fs;
  fs.readFileSync = (name, ...rest) => {
    if (name !== file) return readFileSync(name, ...rest);
    fs.readFileSync = readFileSync;
    return text;
  };
  return loadWithTsx(module, file);
}

export const load = async (url, context, next) => amended(url, await next(url, context));

function amended(url, loaded) {
  if (!url.startsWith('file:') || !loaded.source) return loaded;
  const file = fileURLToPath(url);
  let source = compiled(file);
  if (source === undefined) return loaded;
  if (!loaded.format?.startsWith('module')) {
    if (!loadWithTsx) library('tsx/cjs/api').register(); // in the thread of the hooks
    loadWithTsx ??= Module._extensions['.ts'];
    loadCommonJs({ _compile: (code) => (source = code) }, file, source);
  }
  return { ...loaded, source };
}

/** Undefined for a file that does not need it. */
function compiled(fileName) {
  if (!isTypeScript(fileName)) return undefined;
  const text = fs.readFileSync(fileName, 'utf8');
  if (!text.includes('@')) return undefined;
  const ts = library('typescript');
  const hasDecorator = (node) => ts.isDecorator(node) || ts.forEachChild(node, hasDecorator);
  if (!hasDecorator(ts.createSourceFile(fileName, text, ts.ScriptTarget.Latest))) return undefined;
  const compilerOptions = {
    target: 'es2022',
    ...Object.fromEntries(Object.entries(options).filter(([name]) => KEPT.includes(name))),
    jsx: options.jsx?.startsWith('react-') ? options.jsx : 'react',
    module: 'preserve',
    experimentalDecorators: true,
    emitDecoratorMetadata: true,
    inlineSourceMap: true,
  };
  const transformers = { after: [toleratingCycles] };
  return ts.transpileModule(text, { fileName, compilerOptions, transformers }).outputText;
}

/**
 * Of two modules that import each other, one runs before the other's class exists. To read that
 * class throws in an ES module. Its type is then `Object`, as under CommonJS.
 */
function toleratingCycles(context) {
  const ts = library('typescript');
  const { factory: make } = context;
  const returning = (value) => make.createBlock([make.createReturnStatement(value)]);
  function guarded(type) {
    if (ts.isArrayLiteralExpression(type)) {
      return make.createArrayLiteralExpression(type.elements.map(guarded));
    }
    const otherwise = make.createCatchClause(undefined, returning(make.createIdentifier('Object')));
    return make.createImmediatelyInvokedArrowFunction([
      make.createTryStatement(returning(type), otherwise),
    ]);
  }
  function visit(node) {
    if (!ts.isCallExpression(node) || node.expression.text !== '__metadata') {
      return ts.visitEachChild(node, visit, context);
    }
    const [key, type] = node.arguments;
    return make.updateCallExpression(node, node.expression, undefined, [key, guarded(type)]);
  }
  return visit;
}
