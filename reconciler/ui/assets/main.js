// The frame around every page, and which page an address means.

import { takeToken } from './lib/api.js';
import { h, render } from './lib/dom.js';
import { inventory, loadInventory, watchInventory } from './lib/inventory.js';
import { currentRoute, link, startRouter } from './lib/router.js';
import { createPage } from './pages/create.js';
import { functionPage } from './pages/function.js';
import { functionsPage } from './pages/functions.js';
import { setPage } from './pages/set.js';
import { setsPage } from './pages/sets.js';
import { prose, refreshTimes } from './parts/basics.js';
import { placeholder, failure, loading } from './parts/placeholders.js';
import { icon } from './parts/icons.js';

const THEME = 'gitfn.theme';
const TIMES_MS = 15_000;
const [bar, banner, main] = ['bar', 'banner', 'main'].map((id) => document.getElementById(id));

// A page fills `root`, and returns what to call with each address that stays on it.
let open = { key: null, leaving: new AbortController(), update: null };

function pageFor([section, namespace, name]) {
  if (!section) return functionsPage;
  if (name) return { functions: functionPage, sets: setPage }[section] ?? notFoundPage;
  return (!namespace && { new: createPage, sets: setsPage }[section]) || notFoundPage;
}

function notFoundPage(root) {
  render(root, placeholder('search', 'There is no such page', h('a.button', { href: link() }, 'All Functions')));
}

function show(route, { isNew = false } = {}) {
  const isLocked = !inventory.session || inventory.error?.kind === 'locked';
  const key = isLocked ? null : route.steps.slice(0, 3).join('/');
  if (key !== open.key) {
    open.leaving.abort();
    const root = h('div.page');
    main.replaceChildren(root);
    open = { key, leaving: new AbortController() };
    if (!isLocked) open.update = pageFor(route.steps)(root, route, open.leaving.signal);
    if (isNew) {
      main.focus({ preventScroll: true });
      scrollTo(0, 0);
    }
  }
  if (isLocked) render(main, inventory.error ? failure(inventory.error) : loading('the dashboard'));
  else open.update?.(route);
  drawFrame();
}

function drawFrame() {
  const { session, error, isLoaded } = inventory;
  const isOnSets = currentRoute().steps[0] === 'sets';
  const place = (text, href, isHere) => h('a', { href, 'aria-current': isHere && 'page' }, text);
  const isStale = Boolean(error && isLoaded && error.kind !== 'locked');
  const [tone, word] = error ? ['bad', 'Not live'] : isLoaded ? ['good', 'Live'] : ['quiet', 'Connecting'];
  const other = isDark() ? 'light' : 'dark';
  render(
    bar,
    h('a.brand', { href: link() }, h('img', { src: '/ui/assets/icon.svg', alt: '' }), h('span', 'gitfn')),
    h('nav', { 'aria-label': 'Sections' }, place('Functions', link(), !isOnSets), place('Sets', link(['sets']), isOnSets)),
    h('span.site', { title: session && `gitfn ${session.version}` }, session?.title),
    h('span.pulse', { class: tone }, word),
    h('button.bare', { 'aria-label': `Use the ${other} theme`, onclick: () => setTheme(other) }, icon(isDark() ? 'sun' : 'moon')),
  );
  const advice = error?.kind === 'disconnected' ? ' Start `gitfn ui` or `gitfn run` again.' : '';
  render(banner, isStale && h('p.banner', icon('alert'), h('span', error.message, prose(advice), ' This is the last that was seen; the page reconnects by itself.')));
  main.classList.toggle('stale', isStale);
}

function isDark() {
  const chosen = document.documentElement.dataset.theme;
  return chosen ? chosen === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
}

function setTheme(theme) {
  localStorage.setItem(THEME, theme);
  document.documentElement.dataset.theme = theme;
  drawFrame();
}

addEventListener('keydown', (event) => {
  const search = document.querySelector('input[type=search]');
  if (event.key === '/' && search && !event.target.closest('input, textarea, select, dialog')) {
    event.preventDefault();
    search.focus();
  }
});

takeToken();
document.documentElement.dataset.theme = localStorage.getItem(THEME) ?? '';
startRouter(show);
watchInventory(() => (open.key === null || inventory.error?.kind === 'locked' ? show(currentRoute()) : drawFrame()));
loadInventory();
setInterval(refreshTimes, TIMES_MS);
