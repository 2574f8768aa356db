// A request as API Gateway's event: payload 2.0, and beside it the fields that only 1.0 has.
// Libraries tell the two apart by `version` or `rawPath`, and handlers read the fields they know.
import { isUtf8 } from 'node:buffer';
import { ACCOUNT } from './context.mjs';

const TEXT = /^($|text\/|[^;]*[/+-](json|xml|javascript|yaml|graphql|urlencoded) *(;|$))/i;

/** Headers are lower case, as in 2.0, and found in any case, since 1.0 keeps the caller's. */
const IN_ANY_CASE = new Proxy(Object.prototype, {
  get(plain, key, headers) {
    const name = typeof key === 'string' && key.toLowerCase();
    return name && Object.hasOwn(headers, name) ? headers[name] : Reflect.get(plain, key, headers);
  },
});

export function buildEvent(request, body, requestId) {
  const { url, method } = request;
  const mark = url.indexOf('?');
  const [path, query] = mark < 0 ? [url, ''] : [url.slice(0, mark), url.slice(mark + 1)];
  const caller = (request.socket.remoteAddress ?? '').replace('::ffff:', '');
  const lists = listHeaders(request);
  // API Gateway always sends these, and without the second, adapters assume HTTPS.
  lists['x-forwarded-for'] ??= [caller];
  lists['x-forwarded-proto'] ??= [request.socket.encrypted ? 'https' : 'http'];
  const headers = joined(lists);

  const event = {
    version: '2.0',
    routeKey: '$default',
    rawPath: path,
    rawQueryString: query,
    headers,
    requestContext: requestContext(request, path, caller, requestId),
    isBase64Encoded: false,
    httpMethod: method,
    path,
    resource: path,
    multiValueHeaders: lists,
  };
  if (lists.cookie) {
    headers.cookie = lists.cookie.join('; ');
    event.cookies = headers.cookie.split(/\s*;\s*/).filter(Boolean);
  }
  if (query) addParameters(event, query);
  if (body.length > 0) {
    event.isBase64Encoded = !(TEXT.test(headers['content-type'] ?? '') && isUtf8(body));
    event.body = body.toString(event.isBase64Encoded ? 'base64' : 'utf8');
  }
  Object.setPrototypeOf(headers, IN_ANY_CASE);
  Object.setPrototypeOf(lists, IN_ANY_CASE);
  return event;
}

/** The server may have taken a header out of `headers`, or changed it there. */
function listHeaders({ headers, headersDistinct }) {
  const lists = {};
  for (const name in headers) {
    const sent = headersDistinct[name];
    lists[name] = sent?.length > 1 ? sent : [String(headers[name])];
  }
  return lists;
}

function joined(lists) {
  const values = {};
  for (const name in lists) values[name] = lists[name].join(',');
  return values;
}

function addParameters(event, query) {
  const lists = new Map();
  for (const [key, value] of new URLSearchParams(`?${query}`)) {
    if (lists.has(key)) lists.get(key).push(value);
    else lists.set(key, [value]);
  }
  if (lists.size === 0) return;
  event.multiValueQueryStringParameters = Object.fromEntries(lists);
  event.queryStringParameters = joined(event.multiValueQueryStringParameters);
}

function requestContext({ method, httpVersion, headers }, path, sourceIp, requestId) {
  const { host = '', 'user-agent': userAgent = '' } = headers;
  const protocol = `HTTP/${httpVersion}`;
  const now = Date.now();
  const date = dateOf(Math.floor(now / 1000));
  return {
    accountId: ACCOUNT,
    apiId: 'gitfn',
    domainName: host,
    domainPrefix: host.split('.', 1)[0],
    http: { method, path, protocol, sourceIp, userAgent },
    requestId,
    routeKey: '$default',
    stage: '$default',
    time: date,
    timeEpoch: now,
    httpMethod: method,
    identity: { sourceIp, userAgent },
    path,
    protocol,
    requestTime: date,
    requestTimeEpoch: now,
    resourcePath: path,
  };
}

let last = {};

function dateOf(second) {
  if (last.second !== second) {
    const [, day, month, year, clock] = new Date(second * 1000).toUTCString().split(' ');
    last = { second, date: `${day}/${month}/${year}:${clock} +0000` };
  }
  return last.date;
}
