// Finds the line of an error that a program catches by itself. The runtime never sees the object,
// but Express, Koa, Hono, Nest and Next all print its trace.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { library } from '../libraries.mjs';

const fs = library('node:fs');

const LONGEST = 16_384; // characters of one write that are read
const FRAME = /^ {4,}at (?:async )?(?:[^(]* \()?(.+):(\d+):\d+\)?(?: \{)?$/;
const TYPE = /\b(?:[A-Z][A-Za-z]{0,40})?(?:Error|Exception)\b/;

/** `onError` gets what `outline` gives. Returns a function that ends it. */
export function overhearErrors(stream, source, onError) {
  const { write } = stream;
  function overheard(text, ...rest) {
    if (typeof text === 'string' && text.includes('    at ')) onError(outlineOf(text, source));
    return write.call(this, text, ...rest);
  }
  stream.write = overheard;
  return () => {
    if (stream.write === overheard) stream.write = write;
  };
}

function outlineOf(written, source) {
  const text = library('node:util').stripVTControlCharacters(written.slice(0, LONGEST));
  const [type] = TYPE.exec(text) ?? ['Error'];
  for (const [, name, line] of text.split('\n').map((each) => FRAME.exec(each) ?? [])) {
    const file = name && ownFile(name, source);
    if (file) return { type, file, line: Number(line) };
  }
  return { type, file: null, line: null };
}

/** It must exist, since an error's text may look like a frame and hold a caller's data. */
function ownFile(name, source) {
  try {
    const file = path.relative(source, name.startsWith('file:') ? fileURLToPath(name) : name);
    const isOwn = !file.startsWith('../') && !file.includes('node_modules/');
    return isOwn && fs.existsSync(path.join(source, file)) ? file : undefined;
  } catch {
    return undefined;
  }
}
