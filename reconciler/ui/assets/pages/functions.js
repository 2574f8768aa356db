// All Functions, live.

import { h, render } from '../lib/dom.js';
import { inventory, watchInventory } from '../lib/inventory.js';
import { counted } from '../lib/format.js';
import { setQuery, link } from '../lib/router.js';
import { STATES, heading, select } from '../parts/basics.js';
import { placeholder, failure, loading } from '../parts/placeholders.js';
import { functionTable } from '../parts/function-table.js';
import { icon } from '../parts/icons.js';

const GROUPS = [
  ['', 'All', 'plain'],
  ['problems', 'Problems', 'bad'],
  ['progressing', 'Rolling out', 'busy'],
  ['held', 'Held or off', 'held'],
  ['serving', 'Serving', 'good'],
  ['asleep', 'Asleep', 'quiet'],
];
const SEARCHED = ['name', 'namespace', 'set', 'subject', 'commit', 'url', 'reason', 'runtime'];

export function functionsPage(root, { query }, signal) {
  document.title = 'Functions · gitfn';
  const search = h('input', {
    type: 'search',
    'aria-label': 'Search',
    placeholder: 'Search names, commits, reasons',
    oninput: () => setQuery({ q: search.value, page: '' }, { replace: true }),
  });
  const [head, tiles, filters, list] = [h('div'), h('nav.tiles', { 'aria-label': 'States' }), h('div.filters'), h('div')];
  const toolbar = h('div.toolbar', h('div.search', icon('search'), search, h('kbd', '/')), filters);
  root.append(head, tiles, h('section.card', toolbar, list));

  function draw() {
    const all = [...inventory.functions.values()];
    const found = all.filter(matcher(query));
    tiles.hidden = toolbar.hidden = !all.length;
    const create = h('a.button.primary', { href: link(['new'], { namespace: query.namespace }) }, icon('plus'), 'New Function');
    render(head, heading('Functions', { below: inventory.isLoaded && scopeOf(all), actions: create }));
    render(tiles, GROUPS.map((group) => tile(group, found, query)));
    render(filters, filter('namespace', all, query), filter('set', all, query));
    render(list, body(all, inGroup(found, query.state), query));
  }

  watchInventory(draw, signal);
  return (route) => {
    query = route.query;
    if (search.value !== (query.q ?? '')) search.value = query.q ?? '';
    draw();
  };
}

function body(all, shown, query) {
  if (!inventory.isLoaded) return inventory.error ? failure(inventory.error) : loading('the Functions');
  if (!all.length) {
    const advice = 'Create one from a git URL, or run `gitfn deploy NAME` in a checkout. It appears here at once.';
    return placeholder('commit', 'No Functions yet', advice, h('a.button', { href: link(['new']) }, 'Create a Function'));
  }
  if (shown.length) return functionTable(shown, query);
  const showAll = h('a.button', { href: link() }, 'Show all Functions');
  if (query.state === 'problems') return placeholder('ok', 'No problems', 'None of these Functions needs anyone.', showAll);
  return placeholder('search', 'No Function matches', 'Try other words, or fewer filters.', showAll);
}

function scopeOf(all) {
  const namespaces = new Set(all.map(({ namespace }) => namespace)).size;
  const where = inventory.onlyIn ? `the namespace ${inventory.onlyIn}` : namespaces ? counted(namespaces, 'namespace') : 'any namespace';
  return `${counted(all.length, 'Function')} in ${where}`;
}

function matcher({ q = '', namespace, set }) {
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  return (each) => {
    if ((namespace && each.namespace !== namespace) || (set && each.set !== set)) return false;
    const text = words.length ? SEARCHED.map((key) => each[key]).join(' ').toLowerCase() : '';
    return words.every((word) => text.includes(word));
  };
}

function inGroup(functions, group) {
  return group ? functions.filter(({ state }) => STATES[state].group === group) : functions;
}

function tile([group, label, tone], found, query) {
  const count = inGroup(found, group).length;
  const attributes = {
    href: link([], { ...query, state: group, page: '' }),
    class: count ? tone : 'none',
    'aria-current': (query.state ?? '') === group && 'true',
  };
  return h('a.tile', attributes, h('span', label), h('b', count.toLocaleString('en')));
}

function filter(key, all, query) {
  const names = [...new Set([...all.map((each) => each[key]), query[key]])].filter(Boolean).sort();
  const options = [['', `All ${key}s`], ...names.map((name) => [name, name])];
  return names.length > 0 && select(`Filter by ${key}`, options, query[key] ?? '', (name) => setQuery({ [key]: name, page: '' }));
}
