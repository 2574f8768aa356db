// The kept revisions.

import { h, render } from '../lib/dom.js';
import { short } from '../lib/format.js';
import { functionLink } from '../lib/router.js';
import { READ_ONLY, rollBack } from '../parts/actions.js';
import { button, card, commit, quoted, table, tag, when } from '../parts/basics.js';
import { placeholder } from '../parts/placeholders.js';

const TONES = { serving: 'good', failed: 'bad', testing: 'busy', wanted: 'busy', kept: 'quiet' };

export function historyTab(root) {
  return (fn, rights) => {
    const rows = fn.history.map((revision, index) => rowOf(fn, revision, fn.history[index + 1], rights));
    render(root, card('Kept revisions', rows.length ? table(['Revision', 'State', 'Served', ''], rows, 'history') : noRevisions()));
  };
}

export function noRevisions() {
  return placeholder('commit', 'No revision yet', 'The overview says what it is waiting for.');
}

/** For a `select`. */
export function revisionChoices(history) {
  return history.map(({ id, subject, state }) => [id, `${short(id)} · ${state}${subject ? ` · ${subject}` : ''}`]);
}

function rowOf(fn, { id, subject, signer, state, isUnproven, servedAt, hasFiles }, earlier, rights) {
  const open = (label, tab, query) => h('a.button', { href: functionLink(fn, tab, query) }, label);
  const cells = [
    [h('div.first', commit(id), h('span.clipped', quoted(subject))), signer && h('div.second', 'Signed by ', quoted(signer))],
    h('div.first', tag(state, TONES[state]), isUnproven && tag('unproven', 'warn')),
    when(servedAt),
    h(
      'div.actions',
      state === 'kept' && button('Roll back to this', { disabledReason: !rights.patch && READ_ONLY, onclick: () => rollBack(fn, id) }),
      hasFiles && earlier?.hasFiles && open('Changes', 'changes', { from: earlier.id, to: id }),
      hasFiles && open('Files', 'source', { revision: id }),
    ),
  ];
  return { key: `${state} ${id}`, cells };
}
