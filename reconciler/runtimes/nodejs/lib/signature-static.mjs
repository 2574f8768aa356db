// A folder of files, served as a site.
import { readFile } from 'node:fs/promises';
import { STATUS_CODES } from 'node:http';
import { refuse } from './call.mjs';
import { library } from './libraries.mjs';
import { Files, PRIVATE } from './static/files.mjs';

const INDEX = 'index.html';
// Dates differ between replicas, so `send` is to make no validators of them.
const SENDING = { dotfiles: 'allow', etag: false, lastModified: false, cacheControl: false };

export function serve({ main }) {
  const files = new Files(main);
  const send = library('send');

  async function answer(request, response, call) {
    // A cache must ask each time, or it would keep a page, or a redirect, past a rollout.
    response.setHeader('Cache-Control', 'no-cache').setHeader('X-Content-Type-Options', 'nosniff');
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      return refuse(response.setHeader('Allow', 'GET, HEAD'), 405, 'Method not allowed');
    }
    const target = parseTarget(request.url);
    if (!target) return refuse(response, 400, 'The path is malformed');
    let found = await resolve(files, target);
    if (found?.location) return response.writeHead(301, { Location: found.location }).end();
    if (!found) {
      response.setHeader('Vary', 'Accept');
      if (asksForAPage(request, target)) found = await applicationPage(files);
    }
    if (!found?.file) return sendNotFound(files, response);

    delete request.headers['if-unmodified-since']; // which `send` would fail for want of a date
    return send(request, encodeURIComponent(found.file), SENDING)
      .on('error', (error) => explain(error, call))
      .pipe(response.setHeader('ETag', found.etag));
  }

  return { listener: (request, response, call) => call.run(() => answer(request, response, call)) };
}

/** Undefined for a path that does not decode, or that hides a separator in a name. */
function parseTarget(url) {
  const [, path, query] = /^([^?]*)(.*)/.exec(url);
  try {
    const names = path.split('/').filter(Boolean).map(decodeURIComponent);
    if (names.some((name) => /[/\\\0]/.test(name))) return undefined;
    return { names, isFolder: path.endsWith('/'), query };
  } catch {
    return undefined;
  }
}

/** Redirects are relative, so they keep whatever prefix a proxy has taken off the path. */
async function resolve(files, { names, isFolder, query }) {
  const name = names.at(-1);
  const index = () => files.find([...names, INDEX]);
  const page = () => name && files.find([...names.slice(0, -1), `${name}.html`]);
  const redirect = (found, before, after) =>
    found?.file ? { location: before + encodeURIComponent(name) + after + query } : found;

  if (isFolder) return (await index()) ?? redirect(await page(), '../', '');
  return (await files.find(names)) ?? (await page()) ?? redirect(await index(), './', '/');
}

/** A script or an image that is missing must get a 404, and not a page. */
function asksForAPage({ headers: { accept = '*/*' } }, { names }) {
  return accept.includes('text/html') || (accept === '*/*' && !names.at(-1)?.includes('.'));
}

/** The page of a single-page application, which routes in the browser. Other sites have none. */
async function applicationPage(files) {
  const named = await files.find(['200.html']);
  if (named || (await files.find(['404.html']))) return named;
  const index = await files.find([INDEX]);
  return index?.file && /<script\b/i.test(await readFile(index.file, 'latin1')) ? index : undefined;
}

async function sendNotFound(files, response) {
  const page = await files.find(['404.html']);
  if (!page || page === PRIVATE) return refuse(response, 404, 'Not found');
  const text = await readFile(page.file);
  if (response.headersSent) return undefined;
  const headers = { 'Content-Type': 'text/html; charset=utf-8', 'Content-Length': text.length };
  return response.writeHead(404, headers).end(text);
}

/** Such as a range that the file does not have. */
function explain(error, call) {
  if (error.status >= 500) return call.fail(error);
  const { response } = call;
  if (response.headersSent) return response.destroy();
  const headers = { 'Content-Type': 'text/plain; charset=utf-8', ...error.headers };
  return response.writeHead(error.status, headers).end(STATUS_CODES[error.status]);
}
