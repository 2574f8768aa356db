// All that a page shows is in its address, so links can be shared and Back works.

const ROOT = '/ui/';
let onRoute = () => {};

/** `link(['functions', 'shop', 'orders'], {tab: ''})`. Empty values are left out. */
export function link(steps = [], query = {}) {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  return ROOT + steps.map(encodeURIComponent).join('/') + (search.size ? `?${search}` : '');
}

export function functionLink({ namespace, name }, tab, query) {
  return link(['functions', namespace, name, ...(tab ? [tab] : [])], query);
}

export function setLink({ namespace, name }) {
  return link(['sets', namespace, name]);
}

export function currentRoute() {
  return {
    steps: location.pathname.slice(ROOT.length).split('/').filter(Boolean),
    query: Object.fromEntries(new URLSearchParams(location.search)),
  };
}

export function go(address, { replace = false } = {}) {
  const isHere = address === location.pathname + location.search;
  history[replace || isHere ? 'replaceState' : 'pushState'](null, '', address);
  onRoute(currentRoute(), { isNew: true });
}

/** Stays on the page, with some of its query changed. */
export function setQuery(changes, options) {
  const { steps, query } = currentRoute();
  go(link(steps, { ...query, ...changes }), options);
}

export function startRouter(listener) {
  onRoute = listener;
  addEventListener('popstate', () => onRoute(currentRoute(), { isNew: false }));
  addEventListener('click', (event) => {
    const address = event.target.closest('a')?.getAttribute('href');
    const isPlain = !(event.button || event.ctrlKey || event.metaKey || event.shiftKey);
    if (address?.startsWith(ROOT) && isPlain) {
      event.preventDefault();
      go(address);
    }
  });
  onRoute(currentRoute(), { isNew: false });
}
