// Edits the source of an inline Function.

import { ask } from '../lib/api.js';
import { h, render } from '../lib/dom.js';
import { READ_ONLY, localEditNote } from '../parts/actions.js';
import { button, card, field, notice, prose } from '../parts/basics.js';
import { failure, loading } from '../parts/placeholders.js';
import { act } from '../parts/toasts.js';

// Unsaved work, by Function. It outlasts a look at another tab.
const drafts = new Map();

addEventListener('beforeunload', (event) => {
  if (drafts.size) event.preventDefault();
});

export function editTab(root, { target }) {
  const key = `${target.namespace}/${target.name}`;
  const [body, refusal, footer] = [h('div.form', loading('the source')), h('div', { role: 'alert' }), h('footer')];
  root.append(card('Inline source', body));
  let [draft, mayPatch] = [null, true];

  async function load() {
    try {
      draft = drafts.get(key) ?? draftOf(await ask('inline-source', target));
      body.replaceChildren(...draft.files.map(editor), refusal, footer);
      render(refusal);
      drawFooter();
    } catch (error) {
      body.replaceChildren(failure(error));
    }
  }

  function editor(file) {
    const rows = Math.min(Math.max(file.text.split('\n').length + 2, file.place === 'source' ? 14 : 4), 32);
    const oninput = ({ target: { value } }) => {
      // A text area gives line feeds, whatever it was given.
      file.text = file.saved.includes('\r\n') ? value.replaceAll('\n', '\r\n') : value;
      drawFooter();
    };
    return field(file.name, h('textarea', { rows, wrap: 'off', spellcheck: 'false', oninput }, file.text));
  }

  function drawFooter() {
    const isChanged = draft.files.some(({ text, saved }) => text !== saved);
    if (isChanged) drafts.set(key, draft);
    else drafts.delete(key);
    const unchanged = !isChanged && 'Nothing has changed';
    render(
      footer,
      h('span.hint', prose(localEditNote() || 'Saving rolls it out. If it does not load, what serves now goes on.')),
      button('Discard', { disabledReason: unchanged, onclick: () => drafts.delete(key) && load() }),
      button('Save', { tone: 'primary', disabledReason: (!mayPatch && READ_ONLY) || unchanged, onclick: save }),
    );
  }

  async function save() {
    const sent = draft.files.map((file) => ({ ...file }));
    const onRefusal = (message) => render(refusal, notice(message, 'bad'));
    const values = { ...target, version: draft.version, changes: changesIn(sent) };
    const answer = await act(`Save ${target.name}`, 'save', values, { onRefusal });
    if (!answer) return;
    draft.version = answer.version;
    draft.files.forEach((file, index) => (file.saved = sent[index].text));
    render(refusal);
    drawFooter();
  }

  body.onkeydown = (event) => {
    if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    footer.lastChild?.click();
  };
  load();
  return (_, rights) => {
    mayPatch = rights.patch;
    if (draft) drawFooter();
  };
}

function draftOf({ version, source, sourceName, dependencies, dependenciesName, files }) {
  const file = (place, name, text) => ({ place, name, text, saved: text });
  return {
    version,
    files: [
      file('source', sourceName, source),
      file('dependencies', dependenciesName, dependencies),
      ...Object.entries(files).map(([path, text]) => file('files', path, text)),
    ],
  };
}

function changesIn(files) {
  const changes = {};
  for (const { place, name, text } of files.filter((file) => file.text !== file.saved)) {
    changes[place] = place === 'files' ? { ...changes.files, [name]: text } : text;
  }
  return changes;
}
