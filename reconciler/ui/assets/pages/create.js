// A new Function from a git URL.

import { h, render } from '../lib/dom.js';
import { inventory } from '../lib/inventory.js';
import { functionLink, go, link } from '../lib/router.js';
import { localEditNote } from '../parts/actions.js';
import { field, heading, notice, prose } from '../parts/basics.js';
import { act } from '../parts/toasts.js';

const SIGN_INS = [
  ['', 'None: it is public'],
  ['basic', 'User name and password'],
  ['bearer', 'Bearer token'],
  ['key', 'SSH key'],
  ['githubApp', 'GitHub App'],
];

export function createPage(root, { query }) {
  document.title = 'New Function · gitfn';
  const { namespace, runtimes } = inventory.session;
  const input = (name, more) => h('input', { name, autocomplete: 'off', spellcheck: 'false', ...more });
  const secret = input('secretName', { disabled: true, required: true });
  const signIn = h(
    'select',
    { name: 'auth', onchange: () => (secret.disabled = !signIn.value) },
    SIGN_INS.map(([value, text]) => h('option', { value }, text)),
  );
  const [refusal, submit] = [h('div', { role: 'alert' }), h('button.button.primary', 'Create')];

  async function onsubmit(event) {
    event.preventDefault();
    const given = Object.fromEntries([...new FormData(event.target)].map(([key, value]) => [key, value.trim()]));
    submit.disabled = true;
    const onRefusal = (message) => render(refusal, notice(message, 'bad'));
    if (await act(`Create ${given.name}`, 'create', requestFor(given), { onRefusal })) go(functionLink(given));
    submit.disabled = false;
  }

  root.append(
    heading('New Function', { crumbs: [['Functions', link()]], below: 'It follows a git repository, and serves each commit that works.' }),
    h(
      'form.card.form',
      { onsubmit },
      h('div.pair', field('Name', input('name', { required: true, placeholder: 'orders' })), field('Namespace', input('namespace', { required: true, value: query.namespace ?? namespace }))),
      field('Repository', input('url', { required: true, placeholder: 'https://git.example.com/shop/functions.git' })),
      h(
        'div.pair',
        field('Reference', input('reference', { placeholder: 'HEAD' }), 'A branch, a tag, a commit or `semver:^1.2`'),
        field('Folder', input('baseDir', { placeholder: '/' }), 'From the root of the repository'),
      ),
      h(
        'div.pair',
        field('Runtime', input('runtime', { required: true, list: 'runtimes', placeholder: runtimes[0] }), 'A built-in one, or an Environment'),
        field('Handler', input('handler', { placeholder: 'handler.main' }), 'As `module.function`'),
      ),
      h('datalist', { id: 'runtimes' }, runtimes.map((value) => h('option', { value }))),
      h('div.pair', field('Sign-in', signIn), field('Secret', secret, 'The name of one in that namespace')),
      refusal,
      h('footer', h('span.hint', prose(localEditNote() || '')), h('a.button', { href: link() }, 'Cancel'), submit),
    ),
  );
}

function requestFor({ namespace, name, url, reference, baseDir, runtime, handler, auth, secretName }) {
  const git = {
    url,
    reference: reference || undefined,
    baseDir: baseDir || undefined,
    auth: auth ? { type: auth, secretName } : undefined,
  };
  return { namespace, name, git, runtime, handler };
}
