// The environment variables that configure the server.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { library } from './libraries.mjs';
import { Refusal } from './termination.mjs';

const HOME = fileURLToPath(new URL('..', import.meta.url));
const MIB = 1024 * 1024;
const SIGNATURES = ['event', 'http', 'app', 'fission', 'lambda', 'static'];
const APPLICATIONS = ['Procfile', 'start', 'main'];
// On these, a Function that names no signature has Kyma's newer contract, here called `sdk`.
const SDK_RUNTIMES = ['nodejs26'];
const BODY_LIMITS_MB = { event: 1, sdk: 1, fission: 1, http: 100, app: 100, lambda: 100 };

export function readSettings(env) {
  function number(name, fallback, most = Infinity) {
    // Kubernetes sets NAME_PORT to such an address for a Service called `func` or `server`.
    if (!env[name] || env[name].startsWith('tcp://')) return fallback;
    const value = Number(env[name]);
    if (Number.isFinite(value) && value >= 0 && value <= most) return value;
    const bounds = most === Infinity ? '0 or more' : `0 to ${most}`;
    throw new Refusal(
      `${name} must be a number, ${bounds}; unset it to get ${fallback ?? 'the default'}`,
    );
  }

  const signature = readSignature(env);
  // Under any other contract, these names are the Function's own to use.
  const kyma = signature === 'sdk' ? env : {};
  return {
    ...locateHandler(env),
    name: env.FUNC_NAME,
    namespace: env.SERVICE_NAMESPACE,
    runtime: env.FUNC_RUNTIME || `nodejs${parseInt(process.versions.node, 10)}`,
    signature,
    application: readApplication(env),
    isSignatureNamed: Boolean(env.FUNC_SIGNATURE),
    takesCloudEvents: env.FUNCTION_SIGNATURE_TYPE === 'cloudevent',
    host: env.FUNC_HOST || kyma.SERVER_HOST || undefined, // every address, IPv6 included
    port: number(kyma.SERVER_PORT && !env.FUNC_PORT ? 'SERVER_PORT' : 'FUNC_PORT', 8080, 65535),
    isPortNamed: Boolean(env.PORT),
    hasFirstDefaults: Boolean(env.FUNC_FIRST_DEFAULTS), // release 0.2 stored the revision
    gatewayKey: env.FUNC_GATEWAY_KEY,
    forwardedAllowIps: env.FORWARDED_ALLOW_IPS,
    trustedHeaders: readTrustedHeaders(env),
    timeout: number('FUNC_TIMEOUT', 180, 2_000_000),
    loadTimeout: number('FUNC_LOAD_TIMEOUT', 280, 2_000_000),
    drainDelay: number('FUNC_DRAIN_DELAY', 2, 3600),
    maxCalls: number('FUNC_MAX_CALLS', 1000) || Infinity,
    lambdaConcurrency: Math.floor(number('FUNC_LAMBDA_CONCURRENCY', 1)) || 1,
    staticFolder: env.FUNC_STATIC_FOLDER,
    chosenBodyLimitMb:
      number('FUNC_BODY_MB_LIMIT') ?? number('REQ_MB_LIMIT') ?? fissionsLimitMb(env, signature),
    accessLog: Boolean(env.KYMA_INTERNAL_LOGGER_ENABLED || kyma.SERVER_INTERNAL_LOGGER),
    publisher: env.PUBLISHER_PROXY_ADDRESS,
    traceCollector: env.TRACE_COLLECTOR_ENDPOINT,
  };
}

export const bodyLimitMb = ({ chosenBodyLimitMb, signature }) =>
  chosenBodyLimitMb ?? BODY_LIMITS_MB[signature];
export const bodyLimit = (settings) => Math.floor(bodyLimitMb(settings) * MIB);

/** Under any other signature, a file that lacks its export is no program. */
export const mayListen = ({ isSignatureNamed, signature }) =>
  !isSignatureNamed || signature === 'app';

function readApplication({ FUNC_APPLICATION: named }) {
  if (!named || APPLICATIONS.includes(named)) return named;
  throw new Refusal(`FUNC_APPLICATION must be one of ${APPLICATIONS.join(', ')}; unset it`);
}

function readSignature({ FUNC_SIGNATURE: named, FUNC_RUNTIME: runtime }) {
  if (!named) return SDK_RUNTIMES.includes(runtime) ? 'sdk' : 'event';
  if (SIGNATURES.includes(named)) return named;
  throw new Refusal(`FUNC_SIGNATURE must be one of ${SIGNATURES.join(', ')}; set spec.signature`);
}

function readTrustedHeaders({ FUNC_TRUSTED_HEADERS: text = '' }) {
  const names = text.toLowerCase().match(/[^,\s]+/g) ?? [];
  if (names.every((name) => /^x-forwarded-(host|prefix)$/.test(name))) return names;
  throw new Refusal('FUNC_TRUSTED_HEADERS may name only X-Forwarded-Host and X-Forwarded-Prefix');
}

function locateHandler(env) {
  const usual = path.resolve(HOME, env.FUNCTION_PATH || 'function');
  const handlerFile = env.HANDLER_PATH
    ? path.resolve(HOME, env.HANDLER_PATH)
    : path.join(usual, `${env.MOD_NAME || 'handler'}.js`);
  return {
    source: handlerFile.startsWith(usual + path.sep) ? usual : path.dirname(handlerFile),
    handlerFile,
    exportName: env.FUNC_HANDLER || 'main',
  };
}

function fissionsLimitMb({ BODY_PARSER_LIMIT: limit }, signature) {
  if (signature !== 'fission' || !limit) return undefined;
  const bytes = library('bytes').parse(limit);
  if (bytes === null) throw new Refusal('BODY_PARSER_LIMIT must be a size such as 5mb');
  return bytes / MIB;
}
