// The kinds of application object, and how each is reached without a port of its own.
import { callOf } from './call.mjs';
import { library } from './libraries.mjs';
import { followExpress, followFastify, followLoadedExpress } from './route-promises.mjs';
import { Refusal } from './termination.mjs';

const FASTIFY_ERRORS = 'tracing:fastify.request.handler:error';

const has = (value, ...methods) => methods.every((name) => typeof value?.[name] === 'function');

/** Undefined for anything that is not plainly an application. */
export function applicationKind(value) {
  if (typeof value === 'function') return has(value, 'handle', 'use') ? 'express' : undefined;
  if (has(value, 'listen', 'closeAllConnections')) return 'server';
  if (has(value, 'ready', 'routing')) return 'fastify';
  if (has(value, 'callback', 'use')) return 'koa';
  return has(value, 'fetch') ? 'fetch' : undefined;
}

/** Resolves to `{express}`, `{fetch}` or `{listener, upgrade}`. */
export const openApplication = (value, kind) => OPENERS[kind](value);

const OPENERS = {
  express(express) {
    followExpress(express);
    return { express };
  },
  listener(listener) {
    followLoadedExpress();
    return { listener };
  },
  koa(app) {
    const listener = app.callback(); // first, or Koa would not log errors
    app.on('error', (error, context) => noteCaught(context?.res, error));
    return { listener };
  },
  fetch(app) {
    if (has(app, 'onError', 'errorHandler')) overhearHono(app);
    return { fetch: (request, env, context) => app.fetch(request, env, context) };
  },
  bareFetch: (fetch) => ({ fetch }),
  server: takeOver,
  async fastify(app) {
    overhearFastify();
    await app.ready();
    return takeOver(app.server);
  },
};

export function overhearFastify() {
  library('diagnostics_channel').subscribe(FASTIFY_ERRORS, ({ reply, error }) =>
    noteCaught(reply.raw, error),
  );
  followFastify();
}

function overhearHono(app) {
  const answer = app.errorHandler;
  app.onError((error, context) => {
    noteCaught(context.env?.outgoing, error);
    return answer(error, context);
  });
}

/** The framework answers by itself, but status is to name the line. */
function noteCaught(response, error) {
  const isRefusal = (error?.status ?? error?.statusCode) < 500;
  if (response && !isRefusal) callOf(response)?.noteError(error);
}

/** Returns the promise of an async listener, which `emit` would drop with its work and failure. */
export function tellOfRequest(server, request, response) {
  const listeners = server.rawListeners('request');
  if (listeners.length === 1) return listeners[0].call(server, request, response);
  return library('events').prototype.emit.call(server, 'request', request, response);
}

/** Libraries such as ws and Socket.IO attach to a server, and hear its events. */
function takeOver(server) {
  if (!(server instanceof library('http').Server)) {
    throw new Refusal('the exported server must be one of node:http; TLS ends at the ingress');
  }
  if (server.listening) server.removeAllListeners('close').close();
  else server.emit('listening');
  for (const listener of server.listeners('request')) {
    if (applicationKind(listener) === 'express') followExpress(listener);
  }
  followLoadedExpress();
  // Not its own `emit`, which tracing patches: each request would get two spans.
  const pass = (name) => library('events').prototype.emit.bind(server, name);
  return {
    listener: (request, response) => tellOfRequest(server, request, response),
    upgrade: server.listenerCount('upgrade') > 0 ? pass('upgrade') : undefined,
  };
}
