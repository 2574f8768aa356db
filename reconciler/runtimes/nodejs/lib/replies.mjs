// How the result of an `event` handler becomes a reply. What cannot be sent rightly throws.
import { callOf } from './call.mjs';
import { isStream, pour } from './streams.mjs';

const TAKEN = Symbol('something else ends this reply');
const LOST_IN_JSON = ['Map', 'Set', 'Promise', 'Response', 'Blob', 'ReadableStream', 'Generator'];
const OF_THE_CONNECTION = ['connection', 'keep-alive', 'transfer-encoding'];
const OF_THE_ENCODING = ['content-encoding', 'content-length'];

// Not `instanceof`: naming Response loads all of fetch, and libraries bring their own.
const tagOf = (value) => value?.[Symbol.toStringTag];
const notAReply = (what) =>
  new TypeError(`${what} is not a reply; return a string, JSON data, a stream or a Response`);

/** Notes on each response when the handler leaves it to `sendFile`, `download` or a pipe. */
export function watchWriters(prototype) {
  const { sendFile, emit } = prototype;
  prototype.sendFile = function (...options) {
    this[TAKEN] = true;
    return sendFile.apply(this, options);
  };
  prototype.emit = function (name, ...values) {
    if (name === 'pipe') takePipe(this, values[0]);
    return emit.call(this, name, ...values);
  };
}

function takePipe(response, source) {
  response[TAKEN] = true;
  source.once('error', (error) => {
    if (source.listenerCount('error') === 0) callOf(response).fail(error);
  });
}

/** Returns a promise if the body is streamed. */
export function send(response, body, status, headers) {
  if (response.writableEnded) return undefined;
  if (isLeftToOthers(response, body, status)) return undefined;
  if (!response.headersSent) {
    if (headers) response.set(headers);
    if (status) response.status(status);
  }
  if (body && typeof body === 'object' && body !== response) {
    if (tagOf(body) === 'Response') return sendFetched(response, body);
    if (tagOf(body) === 'Blob') return sendBlob(response, body);
    if (isStream(body)) return take(response, body);
  }
  sendWhole(response, body, status);
  return undefined;
}

function isLeftToOthers(response, body, status) {
  // A pipeline from a generator or a web stream announces itself only by waiting for 'drain'.
  const isTaken = response[TAKEN] || response.listenerCount('drain') > 0;
  return isTaken && !status && (body === undefined || body === null || body === response);
}

function sendWhole(response, body, status) {
  if (response.headersSent) response.end(rest(body));
  else if (isNothing(body) && status) response.sendStatus(status);
  else if (isNothing(body) || body === response) response.end();
  else if (typeof body === 'string') response.end(body);
  else if (isMeantAsBytes(response, body)) response.send(bytesOf(body));
  else {
    const text = toJson(body);
    if (!response.hasHeader('Content-Type')) {
      response.setHeader('Content-Type', 'application/json; charset=utf-8');
    }
    response.send(text);
  }
}

const isNothing = (body) => (body ?? '') === '';

/** What ends a reply that the handler began to write. `write` itself returns a boolean. */
const rest = (body) => (typeof body === 'string' || body instanceof Uint8Array ? body : undefined);

/** With no type set, a Buffer is JSON as on Kyma, which callers may have come to parse. */
function isMeantAsBytes(response, body) {
  return (
    body instanceof ArrayBuffer || (ArrayBuffer.isView(body) && response.hasHeader('Content-Type'))
  );
}

const bytesOf = (body) =>
  body instanceof ArrayBuffer
    ? Buffer.from(body)
    : Buffer.from(body.buffer, body.byteOffset, body.byteLength);

function toJson(body) {
  if (body instanceof Error) {
    throw new TypeError(
      'an Error is not a reply; throw it, or set a status and return its message',
      {
        cause: body,
      },
    );
  }
  const text = JSON.stringify(body);
  if (text === undefined) throw notAReply(`a ${typeof body}`);
  if (typeof body === 'number' && text === 'null') throw notAReply(body);
  // All that JSON loses comes out as {}, so the slower look is seldom needed.
  if (text.includes('{}')) JSON.stringify(body, refuseLoss);
  return text;
}

function refuseLoss(key, value) {
  const tag = tagOf(value);
  const isLost = LOST_IN_JSON.includes(tag) || tag?.endsWith?.(' Iterator');
  if (isLost && value.size !== 0) throw notAReply(key ? `the ${tag} under '${key}'` : `a ${tag}`);
  return value;
}

function sendFetched(response, reply) {
  // The body of a reply that came from `fetch` has been decoded.
  const dropped = reply.url ? [...OF_THE_CONNECTION, ...OF_THE_ENCODING] : OF_THE_CONNECTION;
  response.status(reply.status);
  for (const [name, value] of reply.headers) {
    if (name === 'set-cookie') response.appendHeader(name, value);
    else if (!dropped.includes(name)) response.setHeader(name, value);
  }
  return take(response, reply.body ?? []);
}

function sendBlob(response, blob) {
  if (blob.type && !response.hasHeader('Content-Type')) response.type(blob.type);
  return take(response, blob.stream());
}

function take(response, pieces) {
  response[TAKEN] = true;
  return pour(pieces, response);
}
