// The web servers of a program that listens by itself. One of them gets the Function's calls, and
// opens no port. Any other keeps the port that it asked for.
import { applicationKind, overhearFastify, tellOfRequest } from '../applications.mjs';
import { refuse } from '../call.mjs';
import { classesOf } from '../express.mjs';
import { library } from '../libraries.mjs';
import { followExpress } from '../route-promises.mjs';

const http = library('http');

const RETRY_MS = 1000;

const isOfExporters = (port) => port >= 9090 && port <= 9999; // by Prometheus' custom
const isWanted = ({ port }) => port === Number(process.env.PORT);
export const isPlain = ({ server }) => server instanceof http.Server;

export class ProgramServers {
  /** The one that gets the calls. */
  main;
  /** Those that keep their own ports. */
  others = [];
  onMain = () => {};
  onClose = () => {};
  #address;
  #isOpen = false;
  #waiting = [];
  #readsPort;

  /** `readsPort` says that the program is known to read PORT. */
  constructor({ host = '::', port }, readsPort) {
    this.#address = { address: host, family: host.includes(':') ? 'IPv6' : 'IPv4', port };
    this.#readsPort = readsPort;
  }

  /** Servers that come together are judged together, since the first need not be the main one. */
  add(listen) {
    if (this.#waiting.push(listen) === 1) setImmediate(() => this.#judge());
  }

  async #judge() {
    const listens = this.#waiting.splice(0);
    await Promise.all(listens.map(({ opening }) => opening));
    for (const listen of listens.sort((a, b) => isWanted(b) - isWanted(a))) {
      if (this.#isTwin(listen)) this.#mirror(listen);
      else if (isWanted(listen) && !(this.main && isWanted(this.main))) this.choose(listen);
      else if (!this.main && this.#seemsMain(listen)) this.choose(listen);
      else this.#leaveAside(listen);
    }
  }

  #seemsMain(listen) {
    return isPlain(listen) && !(this.#readsPort && process.env.PORT) && !isOfExporters(listen.port);
  }

  /** For `localhost`, Fastify starts a server on each of its addresses. */
  #isTwin({ port, hasHost }) {
    return this.main && hasHost && port > 0 && [this.main.port, this.#address.port].includes(port);
  }

  #mirror(listen) {
    listen.standIn(() => ({ ...this.#address }));
    listen.announce();
  }

  choose(listen) {
    const earlier = this.main;
    this.others = this.others.filter((other) => other !== listen);
    this.main = listen;
    listen.standIn(() => ({ ...this.#address }), this.#closed.bind(this, listen));
    this.onMain(listen);
    if (earlier) {
      earlier.stepAside();
      this.#leaveAside(earlier);
    }
    if (this.#isOpen) this.open(this.#address.port);
  }

  #closed(listen) {
    if (this.main !== listen) return undefined;
    this.main = undefined;
    return this.onClose();
  }

  #leaveAside(listen) {
    const { server, port } = listen;
    this.others.push(listen);
    if (this.#isOpen) this.#mention(listen);
    let retry;
    const wait = () => {
      // On a laptop, the revision before this one has the port until it has drained.
      if (!retry) console.error(`Port ${port} is taken. The program gets it once it is free`);
      retry = setTimeout(again, RETRY_MS).unref();
      const address = () => ({ ...this.#address, port });
      listen.standIn(address, () => clearTimeout(retry));
      listen.announce();
    };
    const again = () => {
      if (this.main === listen) return;
      listen.stepAside();
      listen.open(wait);
    };
    if (!server.listening) listen.open(wait);
    server.unref(); // so that it shows when the program has nothing more to do
  }

  #mention({ port }) {
    console.error(
      `The program's server on port ${port} gets none of the Function's calls. ` +
        'To choose the server that does, have it listen on PORT',
    );
  }

  /** The runtime's own port is open, so the main server may hear that it listens. */
  open(port) {
    if (!this.#isOpen) this.others.forEach((listen) => this.#mention(listen));
    this.#isOpen = true;
    this.#address.port = port;
    return this.main?.announce() ?? [];
  }

  /** As `openApplication` gives it. Listeners are looked up late, since Socket.IO replaces them. */
  application() {
    const listener = (request, response) => {
      if (!this.main) return refuse(response, 503, 'The server is closing');
      return tellOfRequest(this.main.server, request, response);
    };
    const upgrade = (request, socket, head) => {
      if (this.main?.tell('upgrade', request, socket, head)) return;
      listener(request, lastResponseOn(socket, request));
    };
    const express = this.main.server
      .listeners('request')
      .find((each) => applicationKind(each) === 'express');
    if (express) followExpress(express);
    else overhearFastify();
    return { listener, upgrade, classes: express?.request && classesOf(express) };
  }
}

/** To a server with no WebSockets, the offer of one is an ordinary request. */
function lastResponseOn(socket, request) {
  const response = new http.ServerResponse(request);
  response.shouldKeepAlive = false;
  response.assignSocket(socket);
  socket.on('drain', () => response.emit('drain'));
  return response.on('finish', () => socket.destroySoon());
}
