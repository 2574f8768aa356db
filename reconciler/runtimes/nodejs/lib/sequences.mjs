// Keeps apart the calls that carry the same `Gitfn-Sequence`, such as those of one schedule.
import { collectGarbage } from './collector.mjs';

export const sequenceOf = (request) => request.headers['gitfn-sequence'] || undefined;

export class Sequences {
  #held = new Set();
  #outliving = new Set(); // those whose handlers run on after their replies were cut off
  #collected = new FinalizationRegistry((key) => this.#free(key));

  isHeld(key) {
    if (this.#outliving.has(key)) collectGarbage();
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
}
