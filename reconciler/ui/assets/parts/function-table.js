// Functions as rows, with problems first, a page at a time.

import { h } from '../lib/dom.js';
import { inventory } from '../lib/inventory.js';
import { short } from '../lib/format.js';
import { setQuery, functionLink } from '../lib/router.js';
import { STATES, button, commit, externalLink, quoted, stateBadge, table, tag, when } from './basics.js';
import { icon } from './icons.js';

const PAGE_SIZE = 50;
const HEADINGS = ['Function', 'State', 'Serving', 'Git', 'URL'];
const RANKS = Object.fromEntries(Object.keys(STATES).map((state, rank) => [state, rank]));
RANKS.asleep = RANKS.serving; // or a row would jump whenever its Function falls asleep

const alphabet = new Intl.Collator('en', { numeric: true });

export function byUrgency(one, other) {
  return (
    RANKS[one.state] - RANKS[other.state] ||
    alphabet.compare(one.name, other.name) ||
    alphabet.compare(one.namespace, other.namespace)
  );
}

/** `parameter` is the one in `query` that holds the page's number. */
export function functionTable(functions, query, parameter = 'page') {
  const pages = Math.ceil(functions.length / PAGE_SIZE);
  const page = Math.max(1, Math.min(Number.parseInt(query[parameter]) || 1, pages));
  const start = (page - 1) * PAGE_SIZE;
  const shown = functions.toSorted(byUrgency).slice(start, start + PAGE_SIZE);
  const turn = (label, to) =>
    button(label, {
      disabledReason: (to < 1 || to > pages) && 'There is no such page',
      onclick: () => setQuery({ [parameter]: to }),
    });
  const place = `${start + 1}–${start + shown.length} of ${functions.length.toLocaleString('en')}`;
  return [
    table(HEADINGS, shown.map(rowOf), 'functions'),
    pages > 1 && h('nav.pager', { 'aria-label': 'Pages' }, place, turn('Previous', page - 1), turn('Next', page + 1)),
  ];
}

/** Of a Function or a set. A member asks git nothing, so it knows only as much as its set. */
export function gitStatus({ namespace, name, set, preview, reference, ahead, commit: serving, isGitFailing }) {
  if (!reference) return null;
  const owner = set && inventory.sets.get(`${namespace}/${set}`);
  if (isGitFailing || owner?.isGitFailing) return tag('not readable', 'warn');
  if (owner?.refused?.includes(name)) return tag('manifest refused', 'warn');
  if (ahead) return h('span.tag.warn', icon('up'), `${short(ahead)} is ahead`);
  if (set && (preview || !owner || owner.state === 'suspended')) return h('span.faint', 'as its set left it');
  return serving && h('span.faint', 'up to date');
}

export function functionBadge({ state, phase }) {
  return stateBadge(state, phase === 'RollingBack' ? 'Rolling back' : undefined);
}

export function sleepTag({ asleep, sleeps, state }) {
  if (state === 'asleep' || state === 'off' || state === 'down' || !sleeps) return null;
  return tag(asleep ? 'asleep' : 'awake');
}

function rowOf(each) {
  const home = [each.namespace, each.set && `set ${each.set}`].filter(Boolean).join(' · ');
  const hasProblem = STATES[each.state].group === 'problems';
  const cells = [
    [
      h('div.first', h('a.name', { href: functionLink(each) }, each.name), each.preview && tag(`PR ${each.preview}`, 'busy')),
      h('div.second', home),
    ],
    [
      h('div.first', functionBadge(each), sleepTag(each)),
      h('div.second', { title: each.cause }, hasProblem ? each.reason : each.proof),
    ],
    each.commit
      ? [h('div.first', commit(each.commit), h('span.clipped', { title: each.subject }, quoted(each.subject))), h('div.second', when(each.servedAt))]
      : h('span.faint', 'Nothing yet'),
    each.reference ? [h('div.first', gitStatus(each)), h('div.second', quoted(each.reference))] : h('span.faint', 'Not from git'),
    each.url && externalLink(each.url),
  ];
  return { key: `${each.namespace}/${each.name}`, cells };
}
