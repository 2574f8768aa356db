// One request to the Function, and its reply as text.

import { ask } from '../lib/api.js';
import { h, render } from '../lib/dom.js';
import { bytes, duration, printable } from '../lib/format.js';
import { card, field, notice, quoted, note, tag } from '../parts/basics.js';
import { placeholder } from '../parts/placeholders.js';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'];

// Kept out of the address and of storage, since a header may hold a credential.
const lastRequests = new Map();

export function callTab(root, { target }) {
  const key = `${target.namespace}/${target.name}`;
  const last = lastRequests.get(key) ?? { method: 'GET', path: '/', headers: '', body: '' };
  const reply = h('div', { 'aria-live': 'polite' }, placeholder('play', 'No call yet', 'A call from here is a real one, and wakes a Function that is asleep.'));
  const text = (name, rows, hint) => h('textarea', { name, rows, placeholder: hint, spellcheck: 'false' }, last[name]);
  let calls = 0;

  async function onsubmit(event) {
    event.preventDefault();
    const call = ++calls;
    render(reply, placeholder('spinner', 'Waiting for the reply'));
    const shown = await ask('call', { ...target, ...valuesOf(form) }).then(replyView, (error) => notice(error.message, 'bad'));
    if (call === calls) render(reply, shown);
  }

  const form = h(
    'form.form',
    {
      onsubmit,
      oninput: () => lastRequests.set(key, valuesOf(form)),
      onkeydown: (event) => void (event.key === 'Enter' && (event.ctrlKey || event.metaKey) && form.requestSubmit()),
    },
    h(
      'div.request-line',
      field('Method', h('select', { name: 'method' }, METHODS.map((method) => h('option', { selected: method === last.method }, method)))),
      field('Path', h('input', { name: 'path', value: last.path, autocomplete: 'off', spellcheck: 'false' })),
    ),
    field('Headers', text('headers', 3, 'Name: value, one on each line')),
    field('Body', text('body', 8, '{"item": "tea"}'), 'JSON goes as `application/json`, and anything else as text.'),
    h('footer', h('span.hint', h('kbd', 'Ctrl'), ' ', h('kbd', 'Enter'), ' sends'), h('button.button.primary', 'Send')),
  );
  root.append(h('div.halves', card('Request', form), card('Reply', reply)));
}

function valuesOf(form) {
  return Object.fromEntries(new FormData(form));
}

function replyView({ status, reason, headers, seconds, size, isCut, body }) {
  const tone = status >= 500 ? 'bad' : status >= 400 ? 'warn' : 'good';
  return [
    h('div.file-name', tag(quoted(`${status} ${reason}`), tone), h('span.faint', `${duration(seconds)} · ${bytes(size)}`)),
    h('dl.details.headers', headers.map(([name, value]) => [h('dt', quoted(name)), h('dd', quoted(value))])),
    body === null ? note('The body is binary. `gitfn call` writes it to a file.') : body && h('pre.body', { tabindex: 0 }, printable(body.replaceAll('\r\n', '\n'))),
    isCut && notice('The reply went on, and was cut here. gitfn call prints all of it.', 'warn'),
  ];
}
