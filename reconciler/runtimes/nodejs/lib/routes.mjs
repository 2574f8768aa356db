// The server's own routes, which are no calls, and the way of every other request to the handler.
import { refuse } from './call.mjs';
import { library } from './libraries.mjs';
import { sequenceOf } from './sequences.mjs';

const OWN = /^\/(healthz|metrics)\/?(?:\?(.*))?$/i;
// Not X-Forwarded-Proto, which a mesh's sidecar adds to a scrape too.
const BY_A_PROXY = ['forwarded', 'x-forwarded-for', 'x-forwarded-host', 'x-real-ip'];
const BUSY = 'Too many calls in flight';
const OVERLAP = 'The previous call is still running';
const BUSY_SOCKET =
  'HTTP/1.1 503 Service Unavailable\r\nRetry-After: 1\r\nConnection: close\r\n\r\n' + BUSY;

/** `served` is what a signature makes of the handler: `{listener, upgrade, classes, fixed}`. */
export function buildRoutes(served, calls, { accessLog }) {
  const { listener, upgrade, classes, fixed } = served;

  function route(request, response) {
    const isRead = request.method === 'GET' || request.method === 'HEAD';
    const own = isRead && OWN.exec(request.url);
    if (own && own[1].toLowerCase() === 'metrics' && isForwarded(request)) {
      return refuse(response, 404, 'Not found');
    }
    if (own && calls.isStarting) return refuse(response, 503, 'Starting');
    if (own) return answer(response, ...ownPage(own[1].toLowerCase(), own[2], calls));
    if (fixed?.path.test(request.url) && (isRead || fixed.anyMethod)) {
      return response.writeHead(fixed.status).end();
    }
    if (calls.isFull) return turnAway(response, BUSY);
    const sequence = sequenceOf(request);
    if (sequence && calls.sequences.isHeld(sequence)) return turnAway(response, OVERLAP);
    return listener(request, response, calls.begin(request, response, sequence));
  }

  function routeUpgrade(request, socket, head) {
    socket.on('error', () => {}); // a caller's reset; the socket closes by itself
    if (calls.isFull) socket.end(BUSY_SOCKET, () => socket.destroy());
    else calls.beginWebSocket(request, socket, () => upgrade(request, socket, head));
  }

  const log = accessLog && library('morgan')('combined');
  const logged = (request, response) => log(request, response, () => route(request, response));
  return { listener: log ? logged : route, upgrade: upgrade && routeUpgrade, classes };
}

/** It counts as no call, and `Retry-After` tells the caller that no handler saw it. */
const turnAway = (response, why) => refuse(response.setHeader('Retry-After', '1'), 503, why);

const isForwarded = ({ headers }) => BY_A_PROXY.some((name) => name in headers);

function ownPage(name, query, calls) {
  if (name === 'healthz') return ['text/html; charset=utf-8', 'OK'];
  if (new URLSearchParams(query).get('report') === 'calls') {
    return ['application/json', JSON.stringify(calls.report())];
  }
  return ['text/plain; charset=utf-8; version=0.0.4', calls.metrics.render()];
}

function answer(response, type, text) {
  response.writeHead(200, { 'Content-Type': type, 'Content-Length': Buffer.byteLength(text) });
  response.end(text);
}
