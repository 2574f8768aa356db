// A program that listens by itself: the wait for its server, and its life while that serves.
import { library } from '../libraries.mjs';
import { EXITED, USE_COMMAND, describe } from '../load-errors.mjs';
import { overhearErrors } from './logged-errors.mjs';
import { PortVariable } from './port-variable.mjs';
import { routeErrors } from '../route-promises.mjs';
import { ProgramServers, isPlain } from './servers.mjs';
import { hasOwnListener, postponeSignals } from './signals.mjs';
import { findApplication } from '../shapes.mjs';
import { HANDLER_DID_NOT_LOAD, Refusal, giveUp, leaveWord, withoutText } from '../termination.mjs';

const { setTimeout: pause } = library('node:timers/promises');

const PATIENCE_MS = 5000; // for a listen() that may never come
const LOOK_MS = 1000;
const CLOSING_MS = 20;
const CRASHED = 1;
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
  #portVariable;
  #ignoreOutput;
  #wait; // for its server: `{resolve, reject, timers}`
  #end; // begins the drain, once it has started
  #isStopping = false;

  constructor(settings, project, listens) {
    this.#settings = settings;
    this.#project = project;
    this.#listens = listens;
    library('node:cluster').fork = () => {
      throw new Refusal(CLUSTER);
    };
    this.#portVariable = new PortVariable(settings);
    const note = (error) => {
      this.#logged = error;
      this.#calls?.noteLogged(error);
    };
    overhearErrors(process.stderr, project.source, note);
    this.#ignoreOutput = overhearErrors(process.stdout, project.source, note); // console.log(e)
  }

  /** A program logs why it cannot start, and then exits or does nothing more. */
  whyItGaveUp() {
    const { type, file, line } = this.#logged ?? {};
    return type && withoutText(file ? `${file}:${line}` : this.#project.shown, type);
  }

  get hasLoaded() {
    return Boolean(this.#module);
  }

  /**
   * Resolves as `findHandler` does, or to `{module}` if no server came. `loading` is a promise of
   * the module, and `text` is what its file holds, or empty if that is a dependency's.
   */
  awaitServer(loading, text) {
    const servers = new ProgramServers(this.#settings, this.#portVariable, text);
    this.#servers = servers;
    return new Promise((resolve, reject) => {
      const timers = [setInterval(() => this.#lookElsewhere(), LOOK_MS).unref()];
      this.#wait = { resolve, reject, timers };
      servers.onMain = (listen) => {
        if (!isPlain(listen)) this.#fail(new Refusal(NOT_PLAIN));
        else if (this.#wait) {
          this.#decide({ signature: 'app', main: servers.application(), program: this });
        }
      };
      this.#listens.onListen = (listen) => {
        servers.add(listen);
        this.#afterPatience(() => servers.settleForAnother());
      };
      this.#listens.heard.forEach(this.#listens.onListen);
      loading.then(
        (module) => this.#loaded(module, text),
        (error) => this.#fail(error),
      );
    });
  }

  #afterPatience(step) {
    const timer = setTimeout(step, PATIENCE_MS).unref();
    this.#wait?.timers.push(timer);
  }

  #decide(outcome) {
    const { resolve, timers } = this.#wait;
    this.#wait = undefined;
    timers.forEach(clearTimeout);
    this.#ignoreOutput();
    this.#portVariable.stopLater();
    resolve(outcome);
  }

  /** A start line runs a program, whatever that exports. For any other file, its text decides. */
  #loaded(module, text) {
    this.#module = module;
    const { namedBy } = this.#project;
    if (!this.#wait || (namedBy && this.#settings.application !== 'main')) return;
    const meansToListen = MEANS_TO_LISTEN.test(text);
    const hasExport = namedBy && findApplication(module, this.#settings);
    const stop = () => this.stopWaiting();
    if (hasExport && !meansToListen) setImmediate(() => setImmediate(stop));
    else if (hasExport || !(namedBy || meansToListen)) this.#afterPatience(stop);
  }

  /** No further server will come. False if it is the module itself that is not done. */
  stopWaiting() {
    if (!this.#wait || this.#servers.settleForAnother()) return true;
    if (!this.#module) return false;
    this.#listens.stop();
    this.#decide({ module: this.#module });
    return true;
  }

  /** As a child of pm2 does, or a native server. Its calls could be neither counted nor drained. */
  #lookElsewhere() {
    const { host = 'localhost', port } = this.#settings;
    if (!port) return;
    const socket = library('node:net').connect(port, host).unref();
    socket.on('error', () => {});
    socket.on('connect', () => {
      socket.destroy();
      this.#wait?.reject(new Refusal(ELSEWHERE));
    });
  }

  /** Opens the port of the runtime's `server`, and resolves to it. `stop` begins the drain. */
  async serve(server, calls, stop) {
    const port = await this.#listens.unheard(() => server.listen());
    const end = (code, line) => {
      if (line && !this.#isStopping) leaveWord(line);
      this.#isStopping = true;
      stop(code);
    };
    this.#calls = calls;
    this.#finish = postponeSignals(() => end(0), this.#settings);
    this.#servers.onClose = async () => {
      if (this.#isStopping) return;
      await callsEnded(calls);
      const line = `${this.#project.shown}: Error: the program closed its server`;
      setTimeout(() => this.#servers.main || end(CRASHED, line), LOOK_MS);
    };
    await this.#announce(port);
    this.#end = end;
    return port;
  }

  /** Next reads its settings only now, and many programs connect to their database only now. */
  async #announce(port) {
    this.#calls.isStarting = true;
    process.on('exit', this.#exitedEarly);
    const runCallbacks = async () => Promise.all(this.#servers.open(port));
    const callbacks = runCallbacks().catch((error) => this.#fail(error));
    await Promise.race([callbacks, pause(PATIENCE_MS, undefined, { ref: false })]); // may never end
    process.off('exit', this.#exitedEarly);
    this.#calls.isStarting = false;
  }

  #exitedEarly = () => {
    leaveWord(this.whyItGaveUp() ?? `${this.#project.shown}: Error: ${EXITED}`);
    process.exitCode = HANDLER_DID_NOT_LOAD;
  };

  /** Ends the program: as a load error until it has started, and from then on after a drain. */
  #fail(error, code = HANDLER_DID_NOT_LOAD) {
    if (this.#wait) return this.#wait.reject(error);
    console.error(error);
    const line = describe(error, this.#project);
    if (this.#end) return this.#end(code, line);
    process.off('exit', this.#exitedEarly);
    return giveUp(HANDLER_DID_NOT_LOAD, line);
  }

  /** Ends the program for an uncaught error, as node would, unless it is a call's. True if so. */
  crashesOf(error, origin) {
    if (hasOwnListener('uncaughtException') || this.#mayBeOfCall(error, origin)) return false;
    this.#fail(error, this.hasLoaded ? CRASHED : HANDLER_DID_NOT_LOAD);
    return true;
  }

  /** To trace every callback to its call would slow them all. Only a route's promise is known. */
  #mayBeOfCall(error, origin) {
    const isWrapped = error?.code === 'ERR_UNHANDLED_REJECTION'; // around what is no Error
    if (origin === 'unhandledRejection' && !isWrapped) return routeErrors.has(error);
    return this.#calls?.running > 0;
  }

  /** After the drain. The process is to exit with `code`. Resolves to a line if work is cut off. */
  finish(code) {
    return this.#finish(code);
  }
}

async function callsEnded({ inFlight }) {
  const running = [...inFlight];
  while (running.some((call) => inFlight.has(call))) await pause(CLOSING_MS);
}
