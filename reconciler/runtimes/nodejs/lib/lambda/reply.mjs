// A handler's result as API Gateway reads it, in payload 2.0 or 1.0. A malformed one throws.
const STATUS = /^[2-5]\d\d$/;
const BASE64 = /^[\w+/\s-]*(={1,2}\s*)?$/;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const ONE_LINE = /^[\t -~\x80-\xff]*$/;
const SCALARS = ['string', 'number', 'boolean'];
const OF_THE_CONNECTION = ['connection', 'keep-alive', 'transfer-encoding'];
const WITHOUT_A_BODY = [204, 304];

const malformed = (field, demand) => new TypeError(`the reply's ${field} must be ${demand}`);

export function sendReply(response, result) {
  const reply = result?.statusCode === undefined ? inferred(result) : result;
  if (!STATUS.test(reply.statusCode)) throw malformed('statusCode', 'a number from 200 to 599');
  const status = Number(reply.statusCode);
  const body = bodyOf(reply);
  const headers = headersOf(reply);
  for (const name of OF_THE_CONNECTION) headers.delete(name);
  // The reply to HEAD may state the length of a body that it leaves out.
  if (WITHOUT_A_BODY.includes(status)) headers.delete('content-length');
  else if (body.length > 0 || response.req.method !== 'HEAD') {
    headers.delete('content-length');
    if (body.length > 0 && !headers.has('content-type')) {
      headers.set('content-type', ['application/json']);
    }
    headers.set('content-length', [String(body.length)]);
  }
  for (const [name, values] of headers) response.setHeader(name, values);
  response.writeHead(status).end(body);
}

const inferred = (result) => ({
  statusCode: 200,
  body: typeof result === 'string' ? result : JSON.stringify(result ?? null),
});

function bodyOf({ body, isBase64Encoded }) {
  const text = body ?? '';
  if (typeof text !== 'string')
    throw malformed('body', 'a string; give data to JSON.stringify first');
  if (String(isBase64Encoded) !== 'true') return Buffer.from(text);
  if (!BASE64.test(text)) throw malformed('body', 'base64, since isBase64Encoded is true');
  return Buffer.from(text, 'base64');
}

/** The values for each name. A line that two fields hold is sent once. */
function headersOf(reply) {
  const headers = new Map();
  function add(name, value) {
    if (value === undefined || value === null) return;
    const line = lineOf(name, value);
    const values = headers.get(name.toLowerCase()) ?? [];
    if (!values.includes(line)) headers.set(name.toLowerCase(), [...values, line]);
  }
  for (const [name, values] of entriesOf(reply, 'multiValueHeaders')) {
    if (!Array.isArray(values)) throw malformed('multiValueHeaders', 'an object of arrays');
    for (const value of values) add(name, value);
  }
  for (const [name, value] of entriesOf(reply, 'headers')) add(name, value);
  const cookies = reply.cookies || [];
  if (!Array.isArray(cookies)) throw malformed('cookies', 'an array');
  for (const cookie of cookies) add('set-cookie', cookie);
  return headers;
}

function entriesOf(reply, field) {
  const value = reply[field] || {};
  // A Map or fetch's Headers has no entries of its own, and would be lost.
  if (typeof value !== 'object' || Symbol.iterator in value)
    throw malformed(field, 'a plain object');
  return Object.entries(value);
}

function lineOf(name, value) {
  if (!HEADER_NAME.test(name)) throw malformed('header names', 'letters, digits and hyphens');
  const line = SCALARS.includes(typeof value) ? Buffer.from(`${value}`).toString('latin1') : '\n';
  if (!ONE_LINE.test(line)) throw malformed(`header ${name}`, 'one line of text');
  return line;
}
