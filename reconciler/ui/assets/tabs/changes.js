// The difference between two kept revisions.

import { ask } from '../lib/api.js';
import { h, render } from '../lib/dom.js';
import { onePerCommit, revisionChoices } from '../lib/revisions.js';
import { setQuery } from '../lib/router.js';
import { quoted, note, select, tag } from '../parts/basics.js';
import { placeholder, failure, loading } from '../parts/placeholders.js';
import { codeBlock, coloured } from '../parts/code.js';

const KINDS = { '+': 'added', '-': 'removed' };
const TONES = { added: 'good', removed: 'bad' };

export function changesTab(root, { target, fn: { history }, query }) {
  const [newest, before] = onePerCommit(history);
  const [to, from] = [query.to ?? newest?.id, query.from ?? before?.id];
  if (!(from && to)) {
    const none = placeholder('commit', 'Nothing to compare yet', 'With a second commit, this shows how the two differ.');
    return render(root, h('section.card', none));
  }
  const choices = revisionChoices(history);
  const body = h('div.stack', h('section.card', loading('the changes')));
  root.append(
    h(
      'div.compared',
      h('span', 'From'),
      select('From', choices, from, (id) => setQuery({ from: id, to })),
      h('span', 'to'),
      select('To', choices, to, (id) => setQuery({ from, to: id })),
    ),
    body,
  );
  const same = h('section.card', placeholder('ok', 'They have the same files', 'The commits between them changed other folders.'));
  ask('changes', { ...target, old: from, new: to }).then(
    (files) => render(body, files.length ? files.map(fileChange) : same),
    (error) => render(body, h('section.card', failure(error))),
  );
}

function fileChange({ path, change, lines, note: whyNoLines }) {
  const count = (sign) => lines.filter(([mark]) => mark === sign).length;
  const line = ([mark, before, after, text]) =>
    mark === '@'
      ? h('div.line.gap', '⋯')
      : h(
          'div.line',
          { class: KINDS[mark] },
          h('span.number-of-line', before),
          h('span.number-of-line', after),
          h('span.sign', mark),
          h('span.text', coloured(text, path)),
        );
  return h(
    'section.card',
    h('div.file-name', h('strong', quoted(path)), tag(change, TONES[change]), !whyNoLines && h('span.faint', `+${count('+')} −${count('-')}`)),
    whyNoLines ? note(whyNoLines) : codeBlock(path, lines.map(line)),
  );
}
