// Picks the handler out of a module's exports, and holds its shape against the signature.
import { applicationKind, openApplication } from './applications.mjs';
import { library } from './libraries.mjs';
import { mayListen } from './settings.mjs';

const GOOGLES_REGISTRY = '/@google-cloud/functions-framework/build/src/function_registry.js';
const CALLED_AS = {
  event: '(event, context)',
  sdk: '(req, res)',
  http: '(req, res)',
  fission: '(context)',
  lambda: '(event, context)',
};

/** Resolves to `{signature, main}`, or to `{refusal, isAbsent}`. */
export async function findHandler(module, settings) {
  const { exportName: name, isSignatureNamed } = settings;
  let { signature } = settings;
  const registered = registeredWithGoogle(name);
  if (registered && signature === 'http') {
    const takesCloudEvents = registered.signatureType === 'cloudevent';
    return { signature, main: registered.userFunction, takesCloudEvents };
  }

  const { value, owner } = pick(module, name, signature);
  const kind = applicationKind(value);
  if (kind && !isSignatureNamed) signature = 'app';
  if (!isServable(value)) {
    return { refusal: absence(module, settings, registered), isAbsent: !registered };
  }
  const refusal = mismatch(value, name, signature);
  if (refusal) return { refusal };

  if (signature === 'app')
    return { signature, main: await openApplication(value, kind ?? bare(value)) };
  // Not `value.bind`, which on an Express app adds a route.
  const main = kind ? value : Function.prototype.bind.call(value, owner);
  return { signature, main, takesCloudEvents: settings.takesCloudEvents, hint: doubt(value) };
}

/** The name under which a program exports an application, if it does. */
export function findApplication(module, { signature }) {
  const fits = signature === 'app' ? isServable : applicationKind;
  return ['main', 'app'].find((name) => fits(pick(module, name, signature).value));
}

/** False only where the text leaves no doubt, so that the file can be run as a program. */
export function mayExport(text, name) {
  const code = text.replace(/Object\.defineProperty\(exports, ["']__esModule["']/, '');
  if (/\bexports\b|^this\b|\(\s*(this|module)\s*[,)]/m.test(code)) return true;
  const at = code.search(/\bexport\b/);
  return at >= 0 && [name, 'default', '*'].some((word) => code.includes(word, at));
}

const isServable = (value) => typeof value === 'function' || Boolean(applicationKind(value));

function defaultOf(module) {
  // An ES module that was compiled to CommonJS has its default export one level down.
  return module.default?.__esModule || !isServable(module.default)
    ? module.default?.default
    : module.default;
}

function pick(module, name, signature) {
  if (name === 'default') return { value: defaultOf(module) };
  // Node.js finds only some CommonJS exports by name; all of them are on the default export.
  const owner = isServable(module[name]) ? module : module.default;
  if (isServable(owner?.[name]) || name !== 'main') return { value: owner?.[name], owner };
  // Applications and Fission's handlers are by custom the default export.
  const value = defaultOf(module);
  return applicationKind(value) || ['app', 'fission'].includes(signature) ? { value } : {};
}

/** The registry is in whichever copy of the package the handler imported. */
function registeredWithGoogle(name) {
  return Object.keys(library.cache)
    .filter((file) => file.endsWith(GOOGLES_REGISTRY))
    .map((file) => library.cache[file].exports.getRegisteredFunction(name))
    .find(Boolean);
}

function absence(module, settings, registered) {
  const { exportName: name, signature } = settings;
  if (registered) return `${name} is registered with functions-framework; set spec.signature: http`;
  const lack = `no exported ${signature === 'app' ? 'application' : 'function'} named '${name}'`;
  if (isServable(defaultOf(module))) {
    return (
      `${lack}; for the default export, end spec.handler in .default, ` +
      'or set spec.signature: fission if it was written for Fission'
    );
  }
  const orListen = mayListen(settings) ? ', or call listen() as the file loads' : '';
  const exported = `${name}${CALLED_AS[signature] ?? ''}`;
  return `${lack}; export ${exported}, or name another in spec.handler${orListen}`;
}

function mismatch(value, name, signature) {
  const kind = applicationKind(value);
  if (kind) {
    const fits = signature === 'app' || (signature === 'http' && kind === 'express');
    return fits ? undefined : `${name} is an application; set spec.signature: app`;
  }
  // Such a handler would never answer. The reverse is only a doubt, since it may be serving today.
  const parameters = parametersOf(value);
  if (!['event', 'lambda'].includes(signature) && /^_?event,_?(context|ctx)\b/.test(parameters)) {
    return `${name} takes (event, context); set spec.signature: event, or lambda for AWS Lambda's`;
  }
  if (
    ['fission', 'lambda'].includes(signature) &&
    /^_?req(uest)?,_?res(ponse)?\b/.test(parameters)
  ) {
    return `${name} takes (req, res); set spec.signature: http`;
  }
  return undefined;
}

/** A listener takes a request and a response; `fetch` takes a request, and perhaps its `env`. */
function bare(value) {
  const isFetch = value.length < 2 || /^\w+,_?env\b/.test(parametersOf(value));
  return isFetch ? 'bareFetch' : 'listener';
}

/** What to log if a call fails, and the function looks meant for another signature. */
function doubt(value) {
  const parameters = parametersOf(value);
  if (/^_?\w*,_?res(ponse)?\b/.test(parameters))
    return 'takes (req, res), set spec.signature: http';
  if (/^req(uest)?\b/.test(parameters)) return "takes fetch's Request, set spec.signature: app";
  if (/^(context|ctx)\b/.test(parameters)) return "is Fission's, set spec.signature: fission";
  return undefined;
}

/** As written, without spaces. JavaScript has no other way to tell these shapes apart. */
function parametersOf(value) {
  const text = Function.prototype.toString.call(value);
  const [, lone, listed] = /^(?:async\s+)?(\w+)\s*=>|^[^(]*\(([^)]*)/.exec(text) ?? [];
  return (lone ?? listed ?? '').replace(/\s/g, '');
}
