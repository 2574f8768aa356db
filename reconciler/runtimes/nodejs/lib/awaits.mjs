// Remembers where a loading module awaits. A module that waits is on no stack, so nothing else can
// name its line.
import { library } from './libraries.mjs';
import { placeIn } from './places.mjs';

const AT_TOP_LEVEL = /^ {4}at (<anonymous> \(|file:|\/)/;

export function watchAwaits({ source }) {
  const pending = new Map(); // each unsettled promise, with the frames that made it

  function onInit(promise) {
    const origin = {};
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 1;
    Error.captureStackTrace(origin, onInit);
    Error.stackTraceLimit = stackTraceLimit;
    pending.set(promise, origin);
  }

  function place() {
    const newestFirst = [...pending.values()]
      .reverse()
      .map(({ stack }) => String(stack).split('\n')[1])
      .filter((frame) => placeIn(frame, source));
    return placeIn(newestFirst.find((frame) => AT_TOP_LEVEL.test(frame)) ?? newestFirst[0], source);
  }

  const hooks = { init: onInit, settled: (promise) => pending.delete(promise) };
  const unhook = library('node:v8').promiseHooks.createHook(hooks);
  return {
    place,
    stop() {
      unhook();
      pending.clear();
    },
  };
}
