// Keeps SIGTERM from a program until the drain is over. Its own listeners close its database and
// call process.exit(), which would fail the calls in flight.
const SIGNALS = ['SIGTERM', 'SIGINT'];
const LEAST_SECONDS = 5; // even if the calls have used up the drain limit

/**
 * Returns a function that passes the signal on. It resolves once the program has dealt with that,
 * or else at the drain limit, to a line that says so.
 */
export function postponeSignals(onSignal, { timeout }) {
  const { emit } = process;
  let heard;
  let heardAt;
  let onRepeat;
  process.emit = function (event, ...details) {
    if (!SIGNALS.includes(event)) return emit.call(this, event, ...details);
    heard ??= [event, ...details];
    heardAt ??= process.uptime();
    (onRepeat ?? onSignal)();
    return true;
  };
  // Node.js binds `emit` when a signal gets its first listener.
  for (const signal of SIGNALS) {
    const listeners = process.rawListeners(signal);
    process.removeAllListeners(signal);
    listeners.forEach((listener) => process.on(signal, listener));
  }

  return (code) =>
    new Promise((resolve) => {
      if (!heard || !hasOwnListener(heard[0])) return resolve();
      const done = () => resolve();
      onRepeat = done; // Nest sends itself the signal again when it is done
      const keepCode = () => (process.exitCode = code);
      process.once('beforeExit', done).once('exit', keepCode);
      if (!hasOwnListener('uncaughtException')) process.once('uncaughtException', done);
      const left = Math.max(heardAt + timeout - process.uptime(), LEAST_SECONDS);
      const cutOff = () => {
        process.off('exit', keepCode);
        resolve(stillStopping(heard[0], Math.round(left)));
      };
      if (timeout) setTimeout(cutOff, left * 1000).unref();
      hideRuntimesListeners();
      return process.nextTick(() => emit.call(process, ...heard));
    });
}

/** The runtime has one listener for each signal, and one for uncaught errors. */
export const hasOwnListener = (event) => process.listenerCount(event) > 1;

/** signal-exit, which many packages use, ends the process only if nothing else listens. */
function hideRuntimesListeners() {
  const { listeners } = process;
  process.listeners = (event) =>
    listeners.call(process, event).slice(SIGNALS.includes(event) ? 1 : 0);
}

const stillStopping = (signal, seconds) =>
  `work was cut off: the program was still running ${seconds} s after it heard ${signal}; ` +
  'have its listener call process.exit() when it is done, or raise FUNC_TIMEOUT';
