// A program that listens by itself: the wait for its server, and its life while that serves.
import { library } from '../libraries.mjs';
import { EXITED, USE_COMMAND, describe } from '../load-errors.mjs';
import { overhearErrors } from './logged-errors.mjs';
import { ProgramServers, isPlain } from './servers.mjs';
import { postponeSignals } from './signals.mjs';
import { findApplication } from '../shapes.mjs';
import { HANDLER_DID_NOT_LOAD, Refusal, giveUp, leaveWord, withoutText } from '../termination.mjs';

const { setTimeout: pause } = library('node:timers/promises');

const PATIENCE_MS = 5000; // for a listen() that may never come
const LOOK_MS = 1000;
const CLOSING_MS = 20;
const CLOSED = 1;
const MEANS_TO_LISTEN = /\blisten\(|(?<![.\w])(serve|start|startServer|bootstrap)\(/;

const NOT_PLAIN =
  'the program serves https or http2; TLS ends at the ingress, so listen with node:http';
const CLUSTER = `node:cluster cannot be served; listen in one process and set spec.replicas, or ${USE_COMMAND}`;
const ELSEWHERE = `the program listens in another process or thread, or without node:http; ${USE_COMMAND}`;

export class Program {
  #settings;
  #project;
  #listens;
  #servers;
  #module;
  #logged;
  #calls;
  #finish;
  #decide;
  #onFailure;
  #failure; // of the module, between the choice of a server and the opening of the port

  constructor(settings, project, listens) {
    this.#settings = settings;
    this.#project = project;
    this.#listens = listens;
    library('node:cluster').fork = () => {
      throw new Refusal(CLUSTER);
    };
    overhearErrors(project.source, (error) => {
      this.#logged = error;
      this.#calls?.noteLogged(error);
    });
  }

  /** Frameworks log why they cannot start, and then exit. */
  whyItExited() {
    const { type, file, line } = this.#logged ?? {};
    return type && withoutText(file ? `${file}:${line}` : this.#project.shown, type);
  }

  get hasLoaded() {
    return Boolean(this.#module);
  }

  /**
   * Resolves as `findHandler` does, or to `{module}` if no server came. `loading` is a promise of
   * the module, and `text` is what its file holds.
   */
  awaitServer(loading, text) {
    const servers = new ProgramServers(this.#settings, /env\.PORT\b/.test(text));
    this.#servers = servers;
    return new Promise((resolve, reject) => {
      const timers = [setInterval(() => this.#lookElsewhere(), LOOK_MS).unref()];
      const later = (step) => timers.push(setTimeout(step, PATIENCE_MS).unref());
      this.#decide = (outcome) => {
        timers.forEach(clearTimeout);
        this.#decide = undefined;
        this.#onFailure = (error) => (this.#failure = Promise.reject(error)).catch(() => {});
        resolve(outcome());
      };
      this.#onFailure = reject;
      servers.onMain = (listen) => {
        const served = () => ({ signature: 'app', main: servers.application(), program: this });
        if (isPlain(listen)) this.#decide?.(served);
        else this.#onFailure(new Refusal(NOT_PLAIN));
      };
      this.#listens.onListen = (listen) => {
        servers.add(listen);
        later(() => this.#settleForAnother());
      };
      this.#listens.heard.forEach(this.#listens.onListen);
      loading.then(
        (module) => this.#loaded(module, text, later),
        (error) => this.#onFailure(error),
      );
    });
  }

  /** How long to wait depends on what the file shows, and on who said that it is a program. */
  #loaded(module, text, later) {
    this.#module = module;
    const { namedBy } = this.#project;
    const meansToListen = MEANS_TO_LISTEN.test(text);
    const hasExport = namedBy && findApplication(module, this.#settings);
    if (!this.#decide) return;
    if (hasExport && !meansToListen) setImmediate(() => setImmediate(() => this.stopWaiting()));
    else if (hasExport || !(namedBy || meansToListen)) later(() => this.stopWaiting());
  }

  /** True if there was a server, which had not seemed to be the main one. */
  #settleForAnother() {
    const { main, others } = this.#servers;
    const listening = others.filter(({ server }) => server.listening);
    const listen = listening.find(isPlain) ?? listening[0];
    if (listen && !main) this.#servers.choose(listen);
    return Boolean(listen);
  }

  /** No further server will come. False if it is the module itself that is not done. */
  stopWaiting() {
    if (!this.#decide || this.#settleForAnother()) return true;
    if (!this.#module) return false;
    this.#listens.stop();
    this.#decide(() => ({ module: this.#module }));
    return true;
  }

  /** As a child of pm2 does, or a native server. Its calls could be neither counted nor drained. */
  #lookElsewhere() {
    const { host = 'localhost', port } = this.#settings;
    if (!port || this.#servers.others.some((listen) => listen.port === port)) return;
    const socket = library('node:net').connect(port, host).unref();
    socket.on('error', () => {});
    socket.on('connect', () => {
      socket.destroy();
      if (this.#decide) this.#onFailure(new Refusal(ELSEWHERE));
    });
  }

  /** Opens the port of the runtime's `server`, and resolves to it. `stop` begins the drain. */
  async serve(server, calls, stop) {
    const port = await this.#listens.unheard(() => server.listen());
    let isStopping = false;
    const end = (code, line) => {
      if (line && !isStopping) leaveWord(line);
      isStopping = true;
      stop(code);
    };
    this.#calls = calls;
    this.#finish = postponeSignals(() => end(0));
    this.#servers.onClose = async () => {
      if (isStopping) return;
      await callsEnded(calls);
      const line = `${this.#project.shown}: Error: the program closed its server`;
      setTimeout(() => this.#servers.main || end(CLOSED, line), LOOK_MS);
    };
    await this.#announce(port);
    this.#onFailure = (error) => end(HANDLER_DID_NOT_LOAD, this.#explain(error));
    return port;
  }

  /** Next reads its settings only now, and many programs connect to their database only now. */
  async #announce(port) {
    const exited = () => {
      leaveWord(this.whyItExited() ?? `${this.#project.shown}: Error: ${EXITED}`);
      process.exitCode = HANDLER_DID_NOT_LOAD;
    };
    this.#onFailure = (error) => {
      process.off('exit', exited);
      giveUp(HANDLER_DID_NOT_LOAD, this.#explain(error));
    };
    this.#calls.isStarting = true;
    process.on('exit', exited);
    try {
      const patience = pause(PATIENCE_MS, undefined, { ref: false }); // a callback may never end
      await Promise.race([Promise.all([this.#failure, ...this.#servers.open(port)]), patience]);
    } catch (error) {
      this.#onFailure(error);
    }
    process.off('exit', exited);
    this.#calls.isStarting = false;
  }

  #explain(error) {
    console.error(error);
    return describe(error, this.#project);
  }

  /** After the drain. The process is to exit with `code`, whatever the program says. */
  finish(code) {
    return this.#finish(code);
  }
}

async function callsEnded({ inFlight }) {
  const running = [...inFlight];
  while (running.some((call) => inFlight.has(call))) await pause(CLOSING_MS);
}
