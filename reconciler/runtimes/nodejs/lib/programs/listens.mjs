// Hears each call of listen() on a web server, and can stand in for the port that it asks for.
import { library } from '../libraries.mjs';

const { Server } = library('node:net');
const { listen: openPort, close: closePort } = Server.prototype;
const { emit } = library('node:events').prototype;

const speaksHttp = (server) =>
  server instanceof library('http').Server ||
  ['request', 'stream'].some((event) => server.listenerCount(event) > 0);

/** Until `onListen` is replaced, servers get their ports as usual, and are only noted in `heard`. */
export class Listens {
  heard = [];
  #isOn = true;
  #isHeld = false;

  onListen = (listen) => {
    this.heard.push(listen);
    if (this.#isHeld) return;
    // By then a module has loaded, unless it awaits, and may have turned out to be a program.
    listen.open((error) => setImmediate(() => this.#isHeld || listen.tell('error', error)));
  };

  constructor() {
    const listens = this;
    const { listen } = Server.prototype;
    Server.prototype.listen = function (...options) {
      if (!listens.#isOn || !speaksHttp(this)) return listen.apply(this, options);
      listens.onListen(new Listen(this, options));
      return this;
    };
  }

  /** Further servers wait for a decision, and so do those whose port was taken. */
  hold() {
    this.#isHeld = true;
  }

  stop() {
    this.#isOn = false;
  }

  unheard(work) {
    this.#isOn = false;
    const result = work();
    this.#isOn = true;
    return result;
  }
}

class Listen {
  /** Settles once its port is open or has been refused. Undefined if that was never tried. */
  opening;
  #options;
  #isAnnounced = false;
  #isStoodIn = false;

  constructor(server, options) {
    if (typeof options.at(-1) === 'function') server.once('listening', options.pop());
    const [first, second] = options;
    const { port, host } = Object(first) === first ? first : { port: first, host: second };
    this.server = server;
    this.port = Number(port) || 0;
    this.hasHost = typeof host === 'string';
    this.#options = options;
  }

  /** Opens the port that it asked for. If that is taken, `onTaken` hears of it in its place. */
  open(onTaken) {
    const { server } = this;
    let settle;
    this.opening = new Promise((resolve) => (settle = resolve));
    server.emit = (event, ...details) => {
      if (event === 'listening' || event === 'error') {
        delete server.emit;
        settle();
      }
      if (event === 'listening') return this.announce();
      if (event === 'error' && details[0].code === 'EADDRINUSE') return onTaken(details[0]);
      return Object.getPrototypeOf(server).emit.call(server, event, ...details);
    };
    openPort.apply(server, this.#options);
  }

  /** From now on it seems to listen at `address()`, until it is closed and `onClose` settles. */
  standIn(address, onClose) {
    const { server } = this;
    if (server.listening && !this.#isStoodIn) {
      server.emit = (event, ...details) => event !== 'close' && this.tell(event, ...details);
      closePort.call(server);
    }
    const close = (callback) => {
      this.stepAside();
      if (callback) server.once('close', callback);
      Promise.resolve(onClose?.()).then(() => this.tell('close'));
      return server;
    };
    this.#isStoodIn = true;
    Object.assign(server, { address, close });
    Object.defineProperty(server, 'listening', { value: true, configurable: true });
  }

  stepAside() {
    this.#isStoodIn = false;
    for (const name of ['address', 'close', 'listening', 'emit']) delete this.server[name];
  }

  /** Returns what the listeners do, since one may be async. */
  announce() {
    if (this.#isAnnounced) return [];
    this.#isAnnounced = true;
    return this.server.rawListeners('listening').map((listener) => listener.call(this.server));
  }

  tell(event, ...details) {
    return emit.call(this.server, event, ...details);
  }
}
