// CloudEvents, in and out.
import { library } from './libraries.mjs';

export const STRUCTURED = 'application/cloudevents+json';
const REQUIRED = ['type', 'source', 'id', 'specversion'];

export const contentTypeOf = (data) =>
  typeof data === 'string' ? 'text/plain' : 'application/json';
export const badRequest = (message) => Object.assign(new Error(message), { status: 400 });

const isBinary = ({ headers }) => Boolean(headers['ce-type'] && headers['ce-source']);

/** Whether to parse the body as JSON: also by another name, if it is an event's data. */
export const holdsJson = (request) =>
  Boolean(request.is('json', isBinary(request) ? '+json' : STRUCTURED));

/**
 * The attributes and `data` of a request whose body has been parsed, or null if it is no event.
 * Not the library's reader, which would parse the body again and make up a missing id.
 */
export function readCloudEvent(request) {
  let event;
  if (request.body !== undefined && request.is(STRUCTURED)) event = fromBody(request.body);
  else if (isBinary(request)) event = fromHeaders(request);
  else return null;
  const missing = REQUIRED.filter((name) => !event[name]);
  if (missing.length > 0) throw badRequest(`the CloudEvent lacks ${missing.join(', ')}`);
  return event;
}

function fromBody(body) {
  const { data_base64: encoded, ...event } = body ?? {};
  return typeof encoded === 'string' ? { ...event, data: Buffer.from(encoded, 'base64') } : event;
}

function fromHeaders({ headers, body }) {
  const attributes = Object.entries(headers)
    .filter(([name]) => name.startsWith('ce-'))
    .map(([name, value]) => [name.slice('ce-'.length), value]);
  const isEmpty = Buffer.isBuffer(body) && body.length === 0;
  return {
    ...Object.fromEntries(attributes),
    datacontenttype: headers['content-type'],
    data: isEmpty ? undefined : body,
  };
}

export function emitCloudEvent(settings, type, source, data, optionalAttributes) {
  const { CloudEvent, HTTP } = library('cloudevents');
  const attributes = { type, source, datacontenttype: contentTypeOf(data) };
  const { body, headers } = HTTP.structured(
    new CloudEvent({ ...attributes, ...optionalAttributes, data }),
  );
  return publish(settings, body, headers);
}

export function publish({ publisher, timeout }, body, headers) {
  if (!publisher) throw new Error('set PUBLISHER_PROXY_ADDRESS to the URL that takes CloudEvents');
  const options = { headers, timeout: timeout * 1000, beforeRedirect: refuseLoss };
  return library('axios').post(publisher, body, options);
}

/** Most redirects turn the POST into a GET, whose 200 would pass for the event's. */
function refuseLoss({ method }, { statusCode }) {
  if (method.toUpperCase() === 'POST') return;
  throw new Error(`the publisher answered ${statusCode}, so the event was not sent`);
}
