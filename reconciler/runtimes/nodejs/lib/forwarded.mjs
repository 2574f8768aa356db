// What a proxy says of the address that was called, and how much of it is believed. Any caller can
// send these headers, so by default they shape only that caller's own reply.
import { library } from './libraries.mjs';

const SECURE = /^\s*(https|wss)\s*(,|$)/i;
const PLAIN_HOST = /^([\w.-]+|\[[\da-f:.]+\])(:\d+)?$/i;
const PLAIN_PATH = /^(\/(?!\.\.?(\/|$))[\w.~-]+)+$/;
const ADDRESS = /^(?<origin>(?:[a-z]+:)?\/\/(?<host>[^/?#]+))?(?<path>[^?#]*)/i;
const WITH_PORT = /^\[(.*)\](?::\d+)?$|^([^:]*):\d+$/;

/** Returns a function that corrects a request, and sees to the redirects of its response. */
export function believeProxies(settings) {
  const { forwardedAllowIps, trustedHeaders, gatewayKey, hasFirstDefaults } = settings;
  const listed = forwardedAllowIps === undefined ? undefined : readList(forwardedAllowIps);
  const trustsHost = trustedHeaders.includes('x-forwarded-host');

  return (request, response) => {
    const { headers, socket } = request;
    const isProxy = !listed || listed.has(socket.remoteAddress);
    // Every framework asks the socket. A proxy may send calls of both schemes on one connection.
    const proto = headers['x-forwarded-proto'];
    if (isProxy && proto && SECURE.test(proto)) socket.encrypted = true;
    else if (socket.encrypted) socket.encrypted = undefined;

    if (isProxy && trustsHost) takeHost(request);
    if (isProxy && listed) takeClient(request, listed);
    const steps = headers['x-forwarded-prefix']; // one for each proxy that took something off
    if (steps && response && !hasFirstDefaults && (isProxy || gatewayKey)) {
      const prefix = steps.split(',').reduce((all, it) => all + it.trim().replace(/\/$/, ''), '');
      if (PLAIN_PATH.test(prefix)) redirectUnder(prefix, headers.host, response);
    }
  };
}

function readList(text) {
  if (text.trim() === '*') return { has: () => true };
  const { BlockList, isIPv6 } = library('net');
  const family = (address) => (isIPv6(address) ? 'ipv6' : 'ipv4');
  const networks = new BlockList();
  text.split(',').forEach((entry, index) => {
    const [address, bits] = entry.trim().split('/');
    try {
      if (bits !== undefined) networks.addSubnet(address, Number(bits || NaN), family(address));
      else if (address) networks.addAddress(address, family(address));
    } catch {
      console.error(
        `FORWARDED_ALLOW_IPS: entry ${index + 1} is no IP address or network; correct it`,
      );
    }
  });
  return { has: (address = '') => networks.check(address, family(address)) };
}

const withoutPort = (entry) => entry.trim().replace(WITH_PORT, '$1$2');

function takeHost({ headers, rawHeaders }) {
  const host = headers['x-forwarded-host']?.split(',')[0].trim();
  if (!host || !PLAIN_HOST.test(host)) return;
  headers.host = host;
  // Hono's adapter reads the raw headers.
  const at = rawHeaders.findIndex((name, index) => index % 2 === 0 && /^host$/i.test(name));
  if (at >= 0) rawHeaders[at + 1] = host;
}

function takeClient(request, listed) {
  const chain = (request.headers['x-forwarded-for'] ?? '').split(',').map(withoutPort);
  const client = chain.findLast((address) => !listed.has(address)) ?? chain[0];
  if (client) request.socket = seenFrom(client, request.socket);
}

/** The socket itself is not changed: work that outlasts this call would see the next caller. */
function seenFrom(remoteAddress, socket) {
  const own = { __proto__: null, remoteAddress, encrypted: socket.encrypted };
  return new Proxy(socket, {
    get(_, name) {
      const value = name in own ? own[name] : socket[name];
      return typeof value === 'function' && name !== 'constructor' ? value.bind(socket) : value;
    },
  });
}

function redirectUnder(prefix, host, response) {
  const { writeHead } = response;
  response.writeHead = (status, ...rest) => {
    if (status > 200 && status < 400 && !response.headersSent) {
      if (typeof rest.at(-1) === 'object') setHeaders(response, rest.pop());
      const location = String(response.getHeader('location') ?? '');
      const moved = underPrefix(location, prefix, host);
      if (moved !== location) {
        response.setHeader('Location', moved).appendHeader('Vary', 'X-Forwarded-Prefix');
      }
    }
    return writeHead.call(response, status, ...rest);
  };
}

/** In any of the forms that `writeHead` takes. */
function setHeaders(response, given) {
  let pairs = Array.isArray(given) ? given : Object.entries(given ?? {});
  if (!Array.isArray(pairs[0])) {
    pairs = pairs.flatMap((name, index) => (index % 2 ? [] : [[name, given[index + 1]]]));
  }
  for (const [name] of pairs) response.removeHeader(name);
  for (const [name, value] of pairs) response.appendHeader(name, value);
}

/** An address on `host` gets the prefix, unless it has it. */
function underPrefix(location, prefix, host) {
  const { origin = '', host: named, path } = ADDRESS.exec(location).groups;
  const isHere = named ? named.toLowerCase() === host?.toLowerCase() : path.startsWith('/');
  if (!isHere || `${path}/`.startsWith(`${prefix}/`)) return location;
  return origin + prefix + location.slice(origin.length);
}
