// One FunctionSet: its members and its previews.

import { follow } from '../lib/api.js';
import { h, render } from '../lib/dom.js';
import { rightsIn, watchInventory } from '../lib/inventory.js';
import { link } from '../lib/router.js';
import { button, card, commit, heading, quoted, note, table } from '../parts/basics.js';
import { placeholder, failure, loading } from '../parts/placeholders.js';
import { functionTable, gitStatus } from '../parts/function-table.js';
import { conditionsCard, eventsCard, detailsCard, problemCard } from '../parts/status.js';
import { act } from '../parts/toasts.js';
import { functionsOf, setBadge } from './sets.js';

export function setPage(root, { steps: [, namespace, name], query }, signal) {
  document.title = `${name} · gitfn`;
  let [set, error, rights] = [null, null, { patchSets: true }];

  function draw() {
    const crumbs = [['Sets', link(['sets'])], [namespace, link([], { namespace })]];
    if (!set || set.missing) {
      const gone = placeholder('search', `There is no set ${name} in ${namespace}`, h('a.button', { href: link(['sets']) }, 'All sets'));
      render(root, heading(name, { crumbs }), h('section.card', set ? gone : error ? failure(error) : loading(name)));
      return;
    }
    const below = set.commit ? ['Applied', commit(set.commit), gitStatus(set)] : 'No commit has been applied yet';
    const { members, previews } = functionsOf(set);
    render(
      root,
      heading(name, { crumbs, beside: setBadge(set), below, actions: actionButtons(set, rights) }),
      set.problem && problemCard(set.problem, 'warn'),
      refusedFolders(set),
      card('Members', members.length ? functionTable(members, query) : note('None yet. Commit a folder with a `function.yaml`.')),
      previewsCard(set, previews, query),
      h('div.columns', h('div.stack', conditionsCard(set.conditions), eventsCard(set.events)), details(set)),
    );
  }

  const redrawing = (change) => (data) => {
    change(data);
    draw();
  };
  rightsIn(namespace).then(redrawing((data) => (rights = data)));
  follow('function-set', { namespace, name }, {
    signal,
    onMessage: redrawing((data) => (set = data)),
    onError: redrawing((data) => (error = data)),
  });
  watchInventory(draw, signal);
  return redrawing((route) => (query = route.query));
}

function actionButtons({ namespace, name, isSuspended }, rights) {
  const disabledReason = !rights.patchSets && 'You may not change sets in this namespace';
  const steering = (label, symbol) => {
    const values = { namespace, name, verb: label.toLowerCase() };
    return button(label, { symbol, disabledReason, onclick: () => act(`${label} set/${name}`, 'steer-set', values) });
  };
  return [steering('Sync', 'sync'), isSuspended ? steering('Resume', 'play') : steering('Suspend', 'pause')];
}

function refusedFolders({ members }) {
  const rows = members
    .filter(({ refused, passedOver }) => refused || passedOver)
    .map(({ path, message }) => ({ key: path, cells: [h('code', quoted(path)), h('div.whole', quoted(message))] }));
  return rows.length > 0 && card('Folders that were not applied', table(['Folder', 'Why'], rows));
}

function previewsCard({ previewLabel, requests }, previews, query) {
  if (previewLabel === null && !previews.length) {
    return card('Previews', note('With `spec.previews`, each pull request gets a copy of the Functions that it changes.'));
  }
  const labelled = previewLabel ? ` with the label \`${previewLabel}\`` : '';
  const notes = requests.filter(({ message }) => message).map(({ number, message }) => h('p.note', `Pull request ${number}: `, quoted(message)));
  return card('Previews', [
    previews.length ? functionTable(previews, query, 'previews') : note(`None now. Open a pull request${labelled}.`),
    notes,
  ]);
}

function details({ repository, reference, paths, prunes }) {
  return detailsCard([
    ['Repository', repository],
    ['Follows', reference],
    ['Folders', paths.join(', ') || 'all with a function.yaml'],
    ['Pruning', prunes ? 'A Function goes with its folder' : 'Off'],
  ]);
}
