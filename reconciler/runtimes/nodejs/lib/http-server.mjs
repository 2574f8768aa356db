// Node's HTTP server, taught to drain.
import { believeProxies } from './forwarded.mjs';
import { library } from './libraries.mjs';
import { Refusal, cutOff } from './termination.mjs';

const IDLE_MS = 75_000; // longer than proxies commonly keep an idle connection, so they close first
const HEADER_BYTES = 64 * 1024;
const BACKLOG = 4096; // connections wait here, probes among them, while a call blocks the thread
const GOODBYE_SECONDS = 1;
const SWEEP_MS = 1000;
const SERVICE_RESTART = Buffer.from([0x88, 2, 0x03, 0xf4]); // a WebSocket's close frame, code 1012

export class DrainingServer {
  #server;
  #calls;
  #settings;
  #sockets = new Set();
  #pipelining = new WeakSet();
  #draining = false;

  constructor({ listener, upgrade, classes }, calls, settings) {
    this.#calls = calls;
    this.#settings = settings;
    const options = { keepAliveTimeout: IDLE_MS, maxHeaderSize: HEADER_BYTES, ...classes };
    if (upgrade) options.IncomingMessage = upgradingToWebSocketsOnly(options.IncomingMessage);
    const correct = believeProxies(settings);
    this.#server = library('http').createServer(options, (request, response) => {
      if (!response.socket) this.#pipelining.add(request.socket);
      if (this.#draining) endKeepAlive(response);
      correct(request, response);
      listener(request, response);
    });
    if (upgrade) this.#server.on('upgrade', (request) => correct(request)).on('upgrade', upgrade);
    this.#server.on('connection', (socket) => {
      this.#sockets.add(socket);
      socket.on('close', () => this.#closed(socket));
    });
  }

  /** Resolves to the port. */
  listen() {
    const { host, port } = this.#settings;
    return new Promise((resolve, reject) => {
      this.#server.once('error', ({ code, message }) => {
        const remedy = code === 'EADDRINUSE' ? '; if the handler calls listen(), remove that' : '';
        reject(new Refusal(`cannot listen on port ${port}: ${message}${remedy}`));
      });
      const address = { host, port, backlog: BACKLOG };
      this.#server.listen(address, () => resolve(this.#server.address().port));
    });
  }

  get descriptor() {
    return this.#server._handle.fd;
  }

  /**
   * Resolves once the calls and their work are done, or else at the limit, to a line that counts
   * what is lost. Closing a kept connection would race with the client's next request on it. So
   * clients have `drainDelay` seconds to send that request and be told in its reply to go
   * elsewhere. WebSockets, which never end, are told to reconnect.
   */
  async drain() {
    const { drainDelay, timeout } = this.#settings;
    const { inFlight, webSockets, afterwork } = this.#calls;
    this.#draining = true;
    inFlight.forEach(({ response }) => endKeepAlive(response));
    await this.#until(() => this.#sockets.size === 0, drainDelay);
    // The listener only: HTTP's own close() also cuts off replies that are still being flushed.
    library('net').Server.prototype.close.call(this.#server);
    webSockets.forEach((socket) => socket.writable && socket.end(SERVICE_RESTART));
    await this.#until(() => webSockets.size === 0, GOODBYE_SECONDS);
    const left = () => inFlight.size + afterwork.size;
    const sweeping = setInterval(() => afterwork.sweep(), SWEEP_MS);
    await this.#until(() => left() === 0, timeout ? timeout + 1 : undefined);
    clearInterval(sweeping);
    this.#sockets.forEach((socket) => socket.unref()); // only the handler's clean-up is left
    const unanswered = [...inFlight].filter(({ response }) => !response.headersSent).length;
    return left() > 0 ? cutOff(unanswered, left() - unanswered, this.#settings) : undefined;
  }

  #closed(socket) {
    this.#sockets.delete(socket);
    // Node.js tells only the reply at the head of a pipeline.
    if (this.#pipelining.has(socket)) {
      this.#calls.inFlight.forEach((call) => call.request.client === socket && call.close());
    }
    this.#calls.onChange();
  }

  async #until(isDone, seconds) {
    let timer;
    await new Promise((resolve) => {
      if (seconds !== undefined) timer = setTimeout(resolve, seconds * 1000);
      this.#calls.onChange = () => isDone() && resolve();
      this.#calls.onChange();
    });
    clearTimeout(timer);
  }
}

/** Some clients offer h2c with every request, which must stay an ordinary one. */
function upgradingToWebSocketsOnly(Request = class extends library('http').IncomingMessage {}) {
  const asked = Symbol('asked to upgrade');
  Object.defineProperty(Request.prototype, 'upgrade', {
    get() {
      return this[asked] && this.headers.upgrade?.toLowerCase() === 'websocket';
    },
    set(value) {
      this[asked] = value;
    },
  });
  return Request;
}

function endKeepAlive(response) {
  if (!response.headersSent) response.setHeader('Connection', 'close');
}
