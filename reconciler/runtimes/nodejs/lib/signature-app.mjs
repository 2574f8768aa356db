// An application, which routes and answers by itself.
import { limitBody } from './body-limit.mjs';
import { callOf } from './call.mjs';
import { classesOf } from './express.mjs';
import { library } from './libraries.mjs';
import { bodyLimit } from './settings.mjs';

export function serve({ main }, settings) {
  const { listener, ...rest } = adapt(main);
  const limit = bodyLimit(settings);
  return {
    ...rest,
    listener(request, response, call) {
      if (limitBody(request, response, limit)) call.run(() => listener(request, response));
    },
  };
}

function adapt(application) {
  if (application.express) return withExpress(application.express);
  return application.fetch ? withFetch(application.fetch) : application;
}

/** Express's own last word for what no route answers, but a failure is noted with its line. */
function withExpress(app) {
  function finish(request, response, error) {
    const status = error?.status ?? error?.statusCode;
    if (error && !(status >= 400 && status < 600)) return callOf(response).fail(error);
    const options = { env: app.get?.('env'), onerror: (cause) => console.error(cause) };
    return library('finalhandler')(request, response, options)(error);
  }
  return {
    listener: (request, response) =>
      void app(request, response, (error) => finish(request, response, error)),
    classes: app.request && classesOf(app), // a Router, or an app of Connect, has none
  };
}

/** Hono's adapter serves any `fetch`. */
function withFetch(fetch) {
  const { getRequestListener } = library('@hono/node-server');
  return { listener: getRequestListener((request, env) => respond(fetch, request, env)) };
}

function respond(fetch, request, env) {
  const { outgoing } = env;
  function check(reply) {
    if (outgoing.headersSent) return alreadySent();
    if (reply?.[Symbol.toStringTag] === 'Response' || reply instanceof Response) return reply;
    throw new TypeError('fetch must return a Response');
  }
  function fail(error) {
    callOf(outgoing).fail(error);
    return alreadySent();
  }
  try {
    const reply = fetch(request, env, contextOf(callOf(outgoing)));
    return typeof reply?.then === 'function' ? reply.then(check).catch(fail) : check(reply);
  } catch (error) {
    return fail(error);
  }
}

/** As on Cloudflare Workers. Hono calls it `executionCtx`. */
const contextOf = (call) => ({ waitUntil: (promise) => void call.waitUntil(promise) });

const alreadySent = () => library('@hono/node-server/utils/response').RESPONSE_ALREADY_SENT;
