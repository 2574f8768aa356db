// One call, from its request until both its reply and its handler are done.
const CALL = Symbol('call');
const CONTENT_HEADERS = ['Length', 'Encoding', 'Disposition', 'Range'];

export const callOf = (response) => response[CALL];

export class Call {
  started = process.uptime();
  isInvoked = false;
  isRunning = false;
  hasThrown = false;
  hasFailed = false;
  #calls;
  #limit;
  #isAbandoned = false;
  #isOverdue = false;
  #isCutOff = false;
  #isAnswered = false; // in full, and by the handler
  #isClosed = false;
  #hasTimedOut = false;
  #goesOn = false;
  #routes = 0;
  #awaited = 0;
  #timer;

  constructor(calls, request, response, seconds, sequence) {
    this.#calls = calls;
    this.#limit = seconds;
    this.request = request;
    this.response = response;
    this.sequence = sequence; // until it is released
    response[CALL] = this;
    response.on('close', onClose);
    if (seconds) response.setTimeout(seconds * 1000, onSilence);
  }

  /** Runs the handler. `explain` gives the body of the 500 for what it throws. */
  run(work, explain) {
    this.isInvoked = true;
    try {
      const result = this.#calls.invoke(this.request, work);
      if (typeof result?.then === 'function') this.#follow(result, explain);
    } catch (error) {
      this.fail(error, explain);
    }
  }

  fail(error, explain) {
    console.error(error);
    if (this.#isCutOff) this.#releaseSequence();
    if (error?.code === 'ECONNRESET' && !this.request.complete && this.request.destroyed) {
      refuse(this.response, 400, 'request aborted'); // the caller's doing, not the handler's
      return;
    }
    this.noteError(error);
    this.hasThrown = true;
    this.hasFailed ||= !this.response.writableEnded;
    refuse(this.response, 500, explain?.(error, this.response) ?? 'Internal server error');
  }

  noteError(error) {
    this.#calls.noteError(error);
  }

  /** An async route of an application has begun (1) or ended (-1). */
  noteRoute(change) {
    this.#routes += change;
    this.#noteAfterwork();
  }

  /** The handler asks that the call last until `promise` settles. */
  async waitUntil(promise) {
    this.#awaited += 1;
    this.#noteAfterwork();
    try {
      await promise;
    } catch (error) {
      console.error(error);
      this.noteError(error);
    }
    this.#awaited -= 1;
    this.#noteAfterwork();
  }

  #noteAfterwork() {
    if (!this.#isClosed) return;
    const isBusy = this.isRunning || this.#routes > 0;
    const goesOn = this.#awaited > 0 || (this.#isAnswered && isBusy);
    if (goesOn && !this.#goesOn) this.#calls.afterwork.begin(this);
    if (!goesOn && this.#goesOn) this.#calls.afterwork.end(this);
    this.#goesOn = goesOn;
  }

  async #follow(result, explain) {
    this.isRunning = true;
    try {
      await result;
    } catch (error) {
      this.fail(error, explain);
    }
    this.isRunning = false;
    if (this.#isCutOff) this.#releaseSequence();
    if (this.#isOverdue) this.#calls.noteLateEnd(this);
    if (this.#isAbandoned) this.#end();
    this.#noteAfterwork();
  }

  timeOut() {
    // A stream that has gone quiet, or a caller that has, is not the handler's failure.
    if (!this.response.headersSent && this.request.complete) {
      this.hasFailed = true;
      this.#isOverdue = this.isRunning;
      this.#calls.noteTimeout(this);
    }
    const isAnswered = this.response.writableEnded;
    refuse(this.response, 408, 'Request Timeout');
    this.#hasTimedOut ||= !isAnswered;
    if (!isAnswered) this.#cutOff();
    if (this.#isAbandoned) this.#end();
  }

  /** The reply is complete, or the caller has left. A handler that hangs must still be seen to. */
  close() {
    this.#isClosed = true;
    this.#isAnswered = this.response.writableEnded && !this.#hasTimedOut;
    this.#noteAfterwork();
    if (!this.response.writableEnded) this.#cutOff();
    if (!this.#isCutOff) this.#releaseSequence();
    if (this.response.headersSent) return this.#end();
    if (!this.isRunning) return this.#calls.forget(this);
    this.#isAbandoned = true;
    const left = this.started + this.#limit - process.uptime();
    if (this.#limit) this.#timer ??= setTimeout(() => this.timeOut(), Math.max(left, 0) * 1000);
    return undefined;
  }

  /** The reply is over but the handler may not be, so its sequence is held until that ends. */
  #cutOff() {
    if (!this.sequence || !this.isInvoked || this.#isCutOff) return;
    this.#isCutOff = true;
    this.#calls.sequences.holdUntilCollected(this);
    if (this.isRunning) return;
    // With no promise to follow, the sign of its end is that it tries to answer.
    const { end } = this.response;
    this.response.end = (...rest) => {
      this.#releaseSequence();
      return end.apply(this.response, rest);
    };
  }

  #releaseSequence() {
    if (this.sequence) this.#calls.sequences.release(this);
    this.sequence = undefined;
  }

  #end() {
    clearTimeout(this.#timer);
    this.#calls.finish(this);
  }
}

function onClose() {
  this[CALL].close();
}

function onSilence() {
  this[CALL].timeOut();
}

/** Answers with an error or, once a reply is under way, shows the caller that it is cut short. */
export function refuse(response, status, text) {
  if (response.headersSent) {
    if (!response.writableEnded) response.destroy();
    return;
  }
  for (const name of CONTENT_HEADERS) response.removeHeader(`Content-${name}`);
  response.setHeader('Content-Type', 'text/plain; charset=utf-8');
  response.setHeader('Content-Length', Buffer.byteLength(text));
  response.statusCode = status;
  response.end(text);
}
