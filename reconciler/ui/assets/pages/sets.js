// All FunctionSets, live.

import { h, render } from '../lib/dom.js';
import { inventory, watchInventory } from '../lib/inventory.js';
import { counted } from '../lib/format.js';
import { setLink } from '../lib/router.js';
import { STATES, commit, heading, quoted, stateBadge, table, tag } from '../parts/basics.js';
import { placeholder, failure, loading } from '../parts/placeholders.js';
import { byUrgency, gitStatus } from '../parts/function-table.js';

export function setsPage(root, _route, signal) {
  document.title = 'Sets · gitfn';
  const below = 'Each keeps a Function for every folder of a repository that has a function.yaml.';
  watchInventory(() => render(root, heading('Sets', { below }), h('section.card', body())), signal);
}

export function setBadge({ state }) {
  return stateBadge(state, state === 'serving' ? 'Ready' : undefined);
}

/** A set's Functions, as its members and its previews. */
export function functionsOf({ namespace, name }) {
  const own = [...inventory.functions.values()].filter((each) => each.set === name && each.namespace === namespace);
  return { members: own.filter((each) => !each.preview), previews: own.filter((each) => each.preview) };
}

function body() {
  if (!inventory.isLoaded) return inventory.error ? failure(inventory.error) : loading('the sets');
  if (inventory.setsRefusal === 403) return failure({ kind: 'forbidden', message: 'You may not list FunctionSets.' });
  if (inventory.setsRefusal) return placeholder('layers', 'This cluster has no FunctionSets', 'Upgrade the chart of gitfn, which installs their CRD.');
  if (!inventory.sets.size) {
    const how = inventory.session.isLocal ? 'Add a FunctionSet to the manifests of `gitfn run`.' : 'Run `gitfn deploy --all` in a checkout.';
    return placeholder('layers', 'No sets yet', `${how} A commit then adds, changes and removes Functions.`);
  }
  const rows = [...inventory.sets.values()].sort(byUrgency).map(rowOf);
  return table(['Set', 'State', 'Functions', 'Applied', 'Repository'], rows, 'sets');
}

function rowOf(set) {
  const { members, previews } = functionsOf(set);
  const problems = members.filter(({ state }) => STATES[state].group === 'problems').length;
  const cells = [
    [h('div.first', h('a.name', { href: setLink(set) }, set.name)), h('div.second', set.namespace)],
    [h('div.first', setBadge(set)), set.state === 'failing' && h('div.second', { title: set.cause }, set.reason)],
    [
      h('div.first', counted(members.length, 'member'), problems > 0 && tag(counted(problems, 'problem'), 'bad')),
      previews.length > 0 && h('div.second', counted(previews.length, 'preview')),
    ],
    h('div.first', set.commit && commit(set.commit), gitStatus(set)),
    [h('div.first', h('span.clipped', { title: set.repository }, quoted(set.repository))), h('div.second', quoted(set.reference))],
  ];
  return { key: `${set.namespace}/${set.name}`, cells };
}
