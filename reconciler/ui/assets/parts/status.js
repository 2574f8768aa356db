// Why something is as it is: its problem, its conditions and its Events.

import { h } from '../lib/dom.js';
import { card, prose, quoted, note, table, tag, when } from './basics.js';
import { icon } from './icons.js';

/** `evidence` goes between the cause and the remedy. */
export function problemCard({ reason, message, since, isStalled, remedy }, tone, evidence, links) {
  const next = isStalled ? 'Nothing changes until someone acts.' : 'gitfn keeps watching.';
  return h(
    'section.card.problem',
    { class: tone, 'aria-label': 'Problem' },
    h('header', icon('alert'), h('h2', reason), h('span.faint', when(since))),
    h('p.cause', quoted(message)),
    evidence,
    h('footer', h('p', remedy && [h('strong', 'What to do: '), prose(remedy), ' '], h('span.faint', next)), links),
  );
}

export function conditionsCard(conditions) {
  const rows = conditions.map(({ type, status, reason, message, lastTransitionTime }) => {
    const isBad = status === (type === 'Stalled' ? 'True' : 'False');
    const tone = status === 'Unknown' ? 'quiet' : isBad ? 'bad' : 'good';
    const why = [h('div.first', reason), h('div.second.whole', quoted(message))];
    return { key: type, cells: [type, tag(status, tone), why, when(lastTransitionTime)] };
  });
  const none = 'The controller has not answered. Is it running, and does it watch this namespace?';
  return card('Conditions', rows.length ? table(['Type', 'Status', 'Reason', 'Since'], rows) : note(none));
}

/** `events` is null for a user who may not list them. */
export function eventsCard(events) {
  if (!events) return card('Events', note('You may not list Events in this namespace. The role `view` allows it.'));
  if (!events.length) return card('Events', note('Nothing has happened lately. New Events appear here as they come.'));
  const rows = events.map(({ at, type, reason, message }) => ({
    cells: [when(at), tag(reason, type === 'Warning' ? 'warn' : 'quiet'), h('div.whole', quoted(message))],
  }));
  return card('Events', table(['When', 'Reason', 'Message'], rows, 'events'));
}

export function detailsCard(details) {
  const pairs = details.filter(([, value]) => value).map(([label, value]) => [h('dt', label), h('dd', quoted(value))]);
  return card('Details', h('dl.details', pairs));
}
