// Counts the calls whose reply is over and whose work is not. They hold off a drain and sleep.
import { collectGarbage } from './collector.mjs';

export class Afterwork {
  size = 0;
  #onEnd;
  // One that waits for what nothing can ever settle has ended, and is collected.
  #collected = new FinalizationRegistry(() => this.#ended());

  constructor(onEnd) {
    this.#onEnd = onEnd;
  }

  begin(call) {
    this.size += 1;
    this.#collected.register(call, undefined, call);
  }

  end(call) {
    if (this.#collected.unregister(call)) this.#ended();
  }

  /** Finds those that can never end. It pauses the thread, so it is not for a busy server. */
  sweep() {
    if (this.size > 0) collectGarbage();
  }

  #ended() {
    this.size -= 1;
    this.#onEnd();
  }
}
