// Nothing shows the end of a callback that never answers, or of a promise that never settles, but
// that their call is collected. A server with little to do might not collect for hours.
import { library } from './libraries.mjs';

const EVERY_MS = 5000;

let collectedAt = -Infinity;

export function collectGarbage() {
  if (performance.now() - collectedAt < EVERY_MS) return;
  collectedAt = performance.now();
  const session = new (library('node:inspector').Session)();
  session.connect();
  session.post('HeapProfiler.collectGarbage', () => setImmediate(() => session.disconnect()));
}
