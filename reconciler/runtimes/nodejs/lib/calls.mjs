// All calls of this process: how many may be in flight, and the report that the platform reads.
import { Afterwork } from './afterwork.mjs';
import { Call } from './call.mjs';
import { Metrics } from './metrics.mjs';
import { outline } from './places.mjs';
import { Sequences } from './sequences.mjs';

const QUIET_SECONDS = 1;
const LOGGED_WITHIN_SECONDS = 0.5; // Express logs an error after it has answered

const round = (seconds) => Math.round(seconds * 1000) / 1000;

export class Calls {
  metrics = new Metrics();
  sequences = new Sequences();
  /** In the order of their arrival. */
  inFlight = new Set();
  webSockets = new Set();
  afterwork = new Afterwork(() => this.#ended());
  /** The port is open, but a program's listen callback is not done. */
  isStarting = false;
  onChange = () => {};
  onStuck = () => {};
  #settings;
  #project;
  #tracing;
  #watchdog;
  #process = Math.random().toString(36).slice(2) + Date.now().toString(36);
  #finished = 0;
  #failed = 0;
  #lastError = null;
  #logged; // the last error that a program has printed, and when
  #unexplainedAt = -Infinity;
  #lastEnd = process.uptime();
  #overdue = 0; // calls that timed out, and whose handlers still wait for something
  // One that waits for what nothing can ever settle is collected, and then costs nothing.
  #collected = new FinalizationRegistry(() => (this.#overdue -= 1));

  constructor(settings, project, tracing, watchdog) {
    this.#settings = settings;
    this.#project = project;
    this.#tracing = tracing;
    this.#watchdog = watchdog;
  }

  get isFull() {
    return this.inFlight.size + this.webSockets.size >= this.#settings.maxCalls;
  }

  /** With WebSockets, and the calls that go on after their reply. */
  get running() {
    return this.inFlight.size + this.webSockets.size + this.afterwork.size;
  }

  begin(request, response, sequence) {
    const call = new Call(this, request, response, this.#settings.timeout, sequence);
    if (sequence) this.sequences.hold(call);
    this.inFlight.add(call);
    return call;
  }

  beginWebSocket(request, socket, work) {
    this.webSockets.add(socket);
    socket.on('close', () => {
      this.webSockets.delete(socket);
      this.#finished += 1;
      this.#ended();
    });
    this.invoke(request, work);
  }

  invoke(request, work) {
    this.#watchdog.beat();
    this.metrics.calls += 1;
    return this.#tracing.continued(request.headers, work);
  }

  noteError(error) {
    this.metrics.failures += 1;
    this.#lastError = outline(error, this.#project.source);
  }

  /** Of what a program prints, only that which comes with a 5xx is taken for a call's error. */
  noteLogged(error) {
    const at = process.uptime();
    this.#logged = { error, at };
    if (at - this.#unexplainedAt < LOGGED_WITHIN_SECONDS) this.#lastError = error;
    this.#unexplainedAt = -Infinity;
  }

  noteTimeout(call) {
    this.#lastError = { type: 'TimeoutError', file: null, line: null };
    if (!call.isRunning) return;
    this.#collected.register(call, undefined, call);
    this.#overdue += 1;
    if (this.#overdue !== this.#settings.maxCalls + 1) return;
    this.onStuck(
      `${this.#project.shown}: TimeoutError: ${this.#overdue} calls that timed out are still ` +
        'running; give what they wait for a time limit',
    );
  }

  noteLateEnd(call) {
    if (this.#collected.unregister(call)) this.#overdue -= 1;
    this.#watchdog.beat();
  }

  finish(call) {
    if (!this.inFlight.delete(call)) return;
    const isServerError = call.response.statusCode >= 500;
    this.#finished += 1;
    if (call.hasFailed || isServerError) this.#failed += 1;
    // An application keeps its exceptions to itself.
    if (isServerError && !call.hasThrown && this.#settings.signature === 'app') {
      this.metrics.failures += 1;
      if (this.#logged?.at >= call.started) this.#lastError = this.#logged.error;
      else this.#unexplainedAt = process.uptime();
    }
    this.#ended();
    if (call.isInvoked) this.metrics.observe((this.#lastEnd - call.started) * 1000);
  }

  /** For a call whose caller left and whose outcome cannot be seen: it proves nothing. */
  forget(call) {
    if (this.inFlight.delete(call)) this.#ended();
  }

  #ended() {
    this.#lastEnd = process.uptime();
    this.#watchdog.beat();
    this.onChange();
  }

  report() {
    const now = process.uptime();
    if (now - this.#lastEnd > QUIET_SECONDS && this.inFlight.size === 0) this.afterwork.sweep();
    const oldest = [...this.inFlight].find(({ response }) => !response.headersSent);
    return {
      version: 1,
      process: this.#process,
      finished: this.#finished,
      failed: this.#failed,
      inFlight: this.running,
      oldestSeconds: oldest ? round(now - oldest.started) : 0,
      idleSeconds: round(now - this.#lastEnd),
      lastError: this.#lastError,
    };
  }
}
