// Keeps apart the calls that carry the same `Gitfn-Sequence`, such as those of one schedule.
import { library } from './libraries.mjs';

const COLLECT_EVERY_MS = 5000;

export const sequenceOf = (request) => request.headers['gitfn-sequence'] || undefined;

export class Sequences {
  #held = new Set();
  #outliving = new Set(); // those whose handlers run on after their replies were cut off
  // Nothing shows the end of a callback that never answers, or of a promise that never settles,
  // but that their call is collected.
  #collected = new FinalizationRegistry((key) => this.#free(key));
  #collectedAt = -Infinity;

  isHeld(key) {
    if (this.#outliving.has(key)) this.#collect();
    return this.#held.has(key);
  }

  hold(call) {
    this.#held.add(call.sequence);
  }

  holdUntilCollected(call) {
    this.#outliving.add(call.sequence);
    this.#collected.register(call, call.sequence, call);
  }

  release(call) {
    this.#collected.unregister(call);
    this.#free(call.sequence);
  }

  #free(key) {
    this.#held.delete(key);
    this.#outliving.delete(key);
  }

  /** A server with little to do might not collect for hours. */
  #collect() {
    if (performance.now() - this.#collectedAt < COLLECT_EVERY_MS) return;
    this.#collectedAt = performance.now();
    const session = new (library('node:inspector').Session)();
    session.connect();
    session.post('HeapProfiler.collectGarbage', () => setImmediate(() => session.disconnect()));
  }
}
