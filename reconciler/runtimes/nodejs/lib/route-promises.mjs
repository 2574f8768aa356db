// A framework keeps the promise of an async route to itself, though the route may answer and go on.
import { callOf } from './call.mjs';
import { library } from './libraries.mjs';

const FASTIFY = 'tracing:fastify.request.handler';
const FOLLOWED = Symbol('followed');
const LAYER_FILE = /\/node_modules\/(router\/lib|[^/]+\/lib\/router)\/layer\.js$/;

/** What followed routes have thrown. Express 4 leaves that unhandled. */
export const routeErrors = new WeakSet();

/** Returns `result`, or a promise that settles as it does. */
export function follow(response, result) {
  const call = result instanceof Promise && callOf(response);
  if (!call) return result;
  call.noteRoute(1);
  return result.then(
    (value) => {
      call.noteRoute(-1);
      return value;
    },
    (error) => {
      call.noteRoute(-1);
      if (Object(error) === error) routeErrors.add(error);
      throw error;
    },
  );
}

export function followExpress(app) {
  const router = app.lazyrouter ? app._router : (app.router ?? app);
  followLayers(Object.getPrototypeOf(router?.stack?.[0] ?? {}));
}

/** For an app that cannot be seen, behind Socket.IO or a function that passes requests on. */
export function followLoadedExpress() {
  for (const file of Object.keys(library.cache).filter((each) => LAYER_FILE.test(each))) {
    followLayers(library.cache[file].exports.prototype ?? {});
  }
}

/** Every route and middleware of one copy of Express, 4 or 5, is called by one method. */
function followLayers(layers) {
  const name = ['handleRequest', 'handle_request'].find((each) => each in layers);
  if (!name || layers[name][FOLLOWED]) return;
  const handleRequest = layers[name];
  layers[name] = function (request, response, next) {
    const isOwnCode = !this.route && this.handle.length < 4; // four is for errors
    const layer = isOwnCode ? (this[FOLLOWED] ??= following(this)) : this;
    return handleRequest.call(layer, request, response, next);
  };
  layers[name][FOLLOWED] = true;
}

/** A stand-in, since tools that list or trace routes look at the layer's own function. */
function following(layer) {
  const value = (request, response, next) =>
    follow(response, layer.handle.call(undefined, request, response, next));
  return Object.create(layer, { handle: { value } });
}

const onFastifyBegin = ({ reply, async }) => async && callOf(reply.raw)?.noteRoute(1);
const onFastifyEnd = ({ reply }) => callOf(reply.raw)?.noteRoute(-1);

export function followFastify() {
  const { subscribe } = library('diagnostics_channel');
  subscribe(`${FASTIFY}:end`, onFastifyBegin);
  subscribe(`${FASTIFY}:asyncEnd`, onFastifyEnd);
}
