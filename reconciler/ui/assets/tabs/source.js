// The files of one kept revision.

import { ask } from '../lib/api.js';
import { h, render } from '../lib/dom.js';
import { bytes, counted } from '../lib/format.js';
import { revisionChoices } from '../lib/revisions.js';
import { setQuery, functionLink } from '../lib/router.js';
import { card, quoted, note, select } from '../parts/basics.js';
import { placeholder, failure, loading } from '../parts/placeholders.js';
import { listing } from '../parts/code.js';
import { noRevisions } from './history.js';

const MOST_PATHS = 2000;

export function sourceTab(root, { target, fn, query }) {
  const revision = query.revision ?? (fn.history.find(({ state }) => state === 'serving') ?? fn.history[0])?.id;
  if (!revision) return render(root, card('Source', noRevisions()));
  const body = h('div', loading('the files'));
  const choice = select('Revision', revisionChoices(fn.history), revision, (id) => setQuery({ revision: id, line: '' }));
  root.append(card('Source', body, choice));

  ask('files', { ...target, revision, path: query.path ?? '' }).then(
    (found) => {
      const entry = (path) =>
        h('a', { href: functionLink(fn, 'source', { revision, path }), 'aria-current': path === found.path && 'page' }, quoted(path));
      const unlisted = found.paths.length - MOST_PATHS;
      const paths = h('nav.paths', { 'aria-label': 'Files' }, found.paths.slice(0, MOST_PATHS).map(entry), unlisted > 0 && note(`And ${counted(unlisted, 'file')} more`));
      render(body, h('div.browser', paths, h('div.file', fileView(found, Number(query.line)))));
      if (query.path) paths.querySelector('[aria-current]')?.focus();
      body.querySelector('.marked')?.scrollIntoView({ block: 'center' });
    },
    (error) => render(body, failure(error)),
  );
}

function fileView({ path, size, lines }, marked) {
  if (size === null) return placeholder('search', 'This revision has no such file', 'Choose one from the list.');
  return [
    h('div.file-name', h('strong', quoted(path)), h('span.faint', bytes(size))),
    lines ? listing(lines, path, { marked }) : note('It is binary, or too large to show.'),
  ];
}
