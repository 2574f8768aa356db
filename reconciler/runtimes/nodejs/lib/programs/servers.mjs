// The web servers of a program that listens by itself. One of them gets the Function's calls, and
// opens no port. Any other keeps the port that it asked for.
import { applicationKind, overhearFastify, tellOfRequest } from '../applications.mjs';
import { refuse } from '../call.mjs';
import { classesOf } from '../express.mjs';
import { library } from '../libraries.mjs';
import { followExpress, followLoadedExpress } from '../route-promises.mjs';

const http = library('http');

const RETRY_MS = 1000;

const isOfExporters = (port) => port >= 9090 && port <= 9999; // by Prometheus' custom
/** Given a port, ws makes a server of its own, which answers every ordinary request with 426. */
const isOnlyOfWs = ({ server }) => /STATUS_CODES\[426\]/.test(server.listeners('request')[0]);
export const isPlain = ({ server }) => server instanceof http.Server;

export class ProgramServers {
  /** The one that gets the calls. */
  main;
  /** Those that keep their own ports. */
  #others = [];
  onMain = () => {};
  onClose = () => {};
  #address;
  #isOpen = false;
  #waiting = [];
  #variable;
  #text;

  /** `text` is what the program's file holds, or empty if that is a dependency's. */
  constructor({ host = '::', port }, variable, text) {
    this.#address = { address: host, family: host.includes(':') ? 'IPv6' : 'IPv4', port };
    this.#variable = variable;
    this.#text = text;
  }

  /** Servers that come together are judged together, since the first need not be the main one. */
  add(listen) {
    if (this.#waiting.push(listen) === 1) setImmediate(() => this.#judge());
  }

  async #judge() {
    const listens = this.#waiting.splice(0);
    await Promise.all(listens.map(({ opening }) => opening));
    const isWanted = (listen) => Boolean(listen) && this.#isWanted(listen);
    for (const listen of listens.sort((a, b) => isWanted(b) - isWanted(a))) {
      const isVacant = !this.main || (isOnlyOfWs(this.main) && !isWanted(this.main));
      if (this.#isTwin(listen)) this.#mirror(listen);
      else if (isWanted(listen) && !isWanted(this.main)) this.choose(listen);
      else if (isVacant && this.#seemsMain(listen)) this.choose(listen);
      else this.#leaveAside(listen);
    }
  }

  #isWanted(listen) {
    const { port } = listen;
    return this.#variable.names(port) || (this.#variable.gave(port) && !isOnlyOfWs(listen));
  }

  #seemsMain(listen) {
    // A dependency's program, such as Next's, reads PORT whether or not it will listen there.
    const isAnotherDue = this.#text && this.#variable.isExpectedBy(this.#text);
    return isPlain(listen) && !isAnotherDue && !isOnlyOfWs(listen) && !isOfExporters(listen.port);
  }

  /** No server that seems to be the main one will come. False if there is no other either. */
  settleForAnother() {
    const listening = this.#others.filter(({ server }) => server.listening);
    const rank = (listen) => (isPlain(listen) ? Number(isOnlyOfWs(listen)) : 2);
    const [best] = listening.sort((a, b) => rank(a) - rank(b));
    if (best && !this.main) this.choose(best);
    return Boolean(best);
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
    this.#others = this.#others.filter((other) => other !== listen);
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
    this.#others.push(listen);
    if (this.#isOpen) this.#mention(listen);
    if (this.#isRuntimes(port)) {
      this.#mirror(listen);
      return;
    }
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

  #isRuntimes(port) {
    return port > 0 && port === this.#address.port;
  }

  #mention({ port }) {
    const remedy = this.#isRuntimes(port)
      ? "That port is the runtime's own, so give it another, or attach it to the main server"
      : 'To choose the server that does, have it listen on PORT';
    console.error(
      `The program's server on port ${port} gets none of the Function's calls. ${remedy}`,
    );
  }

  /** The runtime's own port is open, so the main server may hear that it listens. */
  open(port) {
    if (!this.#isOpen) this.#others.forEach((listen) => this.#mention(listen));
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
    followLoadedExpress();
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
