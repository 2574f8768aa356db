// The kept revisions, and the last commits, edits, verdicts and rollbacks.

import { h, render } from '../lib/dom.js';
import { functionLink } from '../lib/router.js';
import { READ_ONLY, rollBack } from '../parts/actions.js';
import { button, card, commit, phaseTag, quoted, table, tag, when } from '../parts/basics.js';
import { placeholder } from '../parts/placeholders.js';

const TONES = { serving: 'good', failed: 'bad', testing: 'busy', wanted: 'busy', undone: 'held' };

export function historyTab(root) {
  return (fn, rights) => {
    const rows = fn.history.map((revision, index) => rowOf(fn, revision, fn.history[index + 1], rights));
    const revisions = rows.length ? table(['Revision', 'State', 'Served', ''], rows, 'history') : noRevisions();
    render(root, card('Kept revisions', revisions), timelineCard(fn.timeline));
  };
}

export function noRevisions() {
  return placeholder('commit', 'No revision yet', 'The overview says what it is waiting for.');
}

function rowOf(fn, revision, earlier, rights) {
  const { id, key, subject, author, edit, isEditOnly, signer, state, phase, servedAt, hasFiles, mayReturnTo } = revision;
  const open = (label, tab, query) => h('a.button', { href: functionLink(fn, tab, query) }, label);
  const by = [!isEditOnly && author && `by ${author}`, !isEditOnly && edit && `with the ${edit}`, signer && `signed by ${signer}`];
  const cells = [
    [h('div.first', commit(id), h('span.clipped', quoted(isEditOnly ? edit : subject))), h('div.second', quoted(by.filter(Boolean).join(', ')))],
    h('div.first', tag(state, TONES[state]), phase.toLowerCase() !== state && phaseTag(phase)),
    when(servedAt),
    h(
      'div.actions',
      mayReturnTo && button('Roll back to this', { disabledReason: !rights.patch && READ_ONLY, onclick: () => rollBack(fn, id) }),
      hasFiles && earlier?.hasFiles && earlier.id !== id && open('Changes', 'changes', { from: earlier.id, to: id }),
      hasFiles && open('Files', 'source', { revision: id }),
    ),
  ];
  return { key, cells };
}

function timelineCard(timeline) {
  const rows = timeline.map(({ at, kind, message, by }) => ({
    cells: [when(at), tag(kind), [h('div.whole', quoted(message)), by && h('div.second', 'by ', quoted(by))]],
  }));
  return rows.length > 0 && card('Timeline', table(['When', 'Kind', 'What happened'], rows, 'events'));
}
