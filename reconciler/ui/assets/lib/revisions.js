// A Function's revisions, as choices of files.

import { short } from './format.js';

/** Edits of one commit have the same files. The one that serves stands for them, or else the newest. */
export function onePerCommit(history) {
  const byId = new Map();
  for (const each of history) {
    if (!byId.has(each.id) || each.state === 'serving') byId.set(each.id, each);
  }
  return [...byId.values()];
}

/** For a `select`. */
export function revisionChoices(history) {
  return onePerCommit(history).map(({ id, subject, state }) => [id, `${short(id)} · ${state}${subject ? ` · ${subject}` : ''}`]);
}
