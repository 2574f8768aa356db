// Lambda gives a process one call at a time, so its handlers keep a call's state in globals.

export class Turns {
  #free;
  #waiting = new Set();

  constructor(atOnce) {
    this.#free = atOnce;
  }

  /**
   * The turn begins now, or when its `waiting` resolves. It ends at the deadline at the latest, so
   * that a call which hangs does not stop the others for good.
   */
  ask(deadline) {
    const turn = { isOver: false, waiting: undefined, begin: undefined, timer: undefined };
    if (deadline) turn.timer = setTimeout(() => this.end(turn), deadline - performance.now());
    if (this.#free > 0) this.#free -= 1;
    else {
      turn.waiting = new Promise((resolve) => (turn.begin = resolve));
      this.#waiting.add(turn);
    }
    return turn;
  }

  end(turn) {
    if (turn.isOver) return;
    turn.isOver = true;
    clearTimeout(turn.timer);
    const [next] = this.#waiting.has(turn) ? [turn] : this.#waiting;
    if (this.#waiting.delete(next)) next.begin();
    else this.#free += 1;
  }
}
