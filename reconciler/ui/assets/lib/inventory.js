// Every Function and set, kept current for as long as the tab is open, and who is looking at them.

import { ask, follow } from './api.js';

const listeners = new Set();
const rightsByNamespace = new Map();

export const inventory = {
  session: null,
  isLoaded: false,
  error: null,
  functions: new Map(),
  sets: new Map(),
  onlyIn: null,
  setsRefusal: null,
};

/** Calls `listener` now and after each change, until `signal` ends it. */
export function watchInventory(listener, signal) {
  listeners.add(listener);
  signal?.addEventListener('abort', () => listeners.delete(listener));
  listener();
}

export async function loadInventory() {
  await loadSession({ is_new_page: true });
  follow('overview', {}, {
    onMessage: take,
    onError: (error) => change({ error }),
  });
}

/** What the user may do there. If that cannot be told, all is offered, and the site decides. */
export function rightsIn(namespace) {
  if (!rightsByNamespace.has(namespace)) {
    const rights = ask('rights', { namespace }).catch(() => {
      rightsByNamespace.delete(namespace);
      return { create: true, patch: true, delete: true, patchSets: true };
    });
    rightsByNamespace.set(namespace, rights);
  }
  return rightsByNamespace.get(namespace);
}

function loadSession(values) {
  return ask('session', values).then(
    (session) => change({ session }),
    (error) => change({ error }),
  );
}

function take({ whole, functions, sets, onlyIn, setsRefusal }) {
  for (const [known, data] of [[inventory.functions, functions], [inventory.sets, sets]]) {
    if (whole) known.clear();
    for (const [key, row] of Object.entries(data)) {
      if (row) known.set(key, row);
      else known.delete(key);
    }
  }
  // Another gitfn, on another cluster, may have taken the port meanwhile.
  if (inventory.error) {
    rightsByNamespace.clear();
    loadSession();
  }
  change({ isLoaded: true, error: null, onlyIn, setsRefusal });
}

function change(data) {
  Object.assign(inventory, data);
  for (const listener of [...listeners]) listener();
}
