// Keeps SIGTERM from a program until the drain is over. Its own listeners close its database and
// call process.exit(), which would fail the calls in flight.
const SIGNALS = ['SIGTERM', 'SIGINT'];
const FAREWELL_MS = 5000;

/** Returns a function that passes the signal on, and resolves once the program has dealt with it. */
export function postponeSignals(onSignal) {
  const { emit } = process;
  let heard;
  let onRepeat;
  process.emit = function (event, ...details) {
    if (!SIGNALS.includes(event)) return emit.call(this, event, ...details);
    heard ??= [event, ...details];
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
      if (!heard || process.listenerCount(heard[0]) < 2) return resolve(); // one is the runtime's
      onRepeat = resolve; // Nest sends itself the signal again when it is done
      process.once('beforeExit', resolve).once('exit', () => (process.exitCode = code));
      setTimeout(resolve, FAREWELL_MS).unref();
      return process.nextTick(() => emit.call(process, ...heard));
    });
}
