// Asks before something is done that is hard to undo.

import { h } from '../lib/dom.js';
import { prose } from './basics.js';

/** Resolves to the values of the `fields` if the user agrees, and otherwise to null. */
export function confirm({ title, text, verb, fields, isDestructive = true }) {
  return new Promise((resolve) => {
    let values = null;
    const onsubmit = (event) => {
      event.preventDefault();
      values = Object.fromEntries(new FormData(event.target));
      dialog.close();
    };
    const onclose = () => {
      dialog.remove();
      resolve(values);
    };
    const dialog = h(
      'dialog',
      { 'aria-label': title, onclose },
      h(
        'form',
        { onsubmit },
        h('h2', title),
        [text].flat().filter(Boolean).map((paragraph) => h('p', prose(paragraph))),
        fields,
        h(
          'footer',
          h('button.button', { type: 'button', onclick: () => dialog.close() }, 'Cancel'),
          h('button.button', { class: isDestructive ? 'danger' : 'primary' }, verb),
        ),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
}
