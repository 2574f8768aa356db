// On a laptop, keeps web pages from going around the gateway, which turns strangers away.
import { refuse } from './call.mjs';

const KEY = 'gitfn-gateway';
const OWN_NAMES = ['127.0.0.1', 'localhost']; // no other site can have these
const FORBIDDEN_SOCKET = 'HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n';

export function behindGateway({ listener, upgrade, classes }, key) {
  function admits({ headers }) {
    const hasKey = headers[KEY] === key;
    delete headers[KEY];
    const isABrowsers = 'origin' in headers || 'sec-fetch-site' in headers;
    const isRenamed = !OWN_NAMES.includes(headers.host?.split(':')[0]);
    return hasKey || !(isABrowsers || isRenamed);
  }

  function guarded(request, response) {
    if (admits(request)) return listener(request, response);
    return refuse(response, 403, 'Call the Function through the gateway');
  }

  function guardedUpgrade(request, socket, head) {
    if (admits(request)) return upgrade(request, socket, head);
    return socket.on('error', () => {}).end(FORBIDDEN_SOCKET, () => socket.destroy());
  }

  return { listener: guarded, upgrade: upgrade && guardedUpgrade, classes };
}
