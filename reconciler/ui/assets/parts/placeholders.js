// What stands where there is nothing to show. Each says what to do.

import { h } from '../lib/dom.js';
import { prose } from './basics.js';
import { icon } from './icons.js';

export function placeholder(symbol, title, ...more) {
  const parts = more.map((part) => (typeof part === 'string' ? h('p', prose(part)) : part));
  return h('div.placeholder', icon(symbol), h('h2', title), parts);
}

export function loading(what) {
  return placeholder('spinner', `Loading ${what}`, h('p.late', 'This is slow. Check the connection to the cluster; the page goes on trying.'));
}

export function failure({ kind, message }) {
  const said = h('p.said', message);
  if (kind === 'locked') {
    const advice = 'Open the address that `gitfn ui` or `gitfn run` printed. It holds the token, and this page then goes on by itself.';
    return placeholder('lock', 'This dashboard needs its token', advice);
  }
  if (kind === 'forbidden') {
    const advice = 'The dashboard has only your own rights. Ask for this one, or start it in a namespace of yours: `gitfn ui -n NAMESPACE`';
    return placeholder('lock', 'You may not see this', said, advice);
  }
  if (kind === 'disconnected') {
    return placeholder('off', 'gitfn does not answer', 'Start `gitfn ui` or `gitfn run` again. This page reconnects by itself.');
  }
  if (kind === 'unreachable') {
    return placeholder('off', 'The cluster cannot be reached', said, 'Check your network and your sign-in. This page reconnects by itself.');
  }
  return placeholder('alert', 'This cannot be shown', said);
}
