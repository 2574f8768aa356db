// The files that a static site may serve, and their validators.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { LINK } from '../kyma-paths.mjs';
import { Screening, hasPrivateName } from './private.mjs';
import { isInside } from './site.mjs';

const NOT_THERE = ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP'];

/** Stands for a path that is answered with 404, whatever else the site would do for it. */
export const PRIVATE = Symbol('private');

export class Files {
  #root;
  #isProject;
  #known = new Map();

  constructor({ root, isProject }) {
    this.#root = root;
    this.#isProject = isProject;
  }

  /** Resolves to `{file, etag}`, to PRIVATE, or to undefined if there is no such file. */
  async find(names) {
    if (hasPrivateName(names, this.#isProject)) return PRIVATE;
    const file = realPath(path.join(this.#root, ...names));
    if (!file) return undefined;
    if (!isInside(file, this.#root) || this.#passesKymasLink(names)) return PRIVATE;
    const shown = path.relative(this.#root, file);
    if (hasPrivateName(shown.split('/'), this.#isProject)) return PRIVATE;
    const stats = fs.statSync(file);
    if (!stats.isFile()) return undefined;

    // The date is no validator, but it does tell when a file on a volume must be read again.
    const stamp = `${stats.ctimeMs} ${stats.size}`;
    if (this.#known.get(file)?.stamp !== stamp) {
      const found = examine(file, shown);
      this.#known.set(file, { stamp, found });
      found.catch(() => this.#known.delete(file));
    }
    return this.#known.get(file).found;
  }

  #passesKymasLink(names) {
    const isLink = (end) =>
      fs.lstatSync(path.join(this.#root, ...names.slice(0, end))).isSymbolicLink();
    return names.some((name, index) => name.toLowerCase() === LINK && isLink(index + 1));
  }
}

function realPath(file) {
  try {
    return fs.realpathSync.native(file);
  } catch (error) {
    if (NOT_THERE.includes(error.code)) return undefined;
    throw error;
  }
}

/** The ETag comes from the bytes alone, so every replica and revision agrees on it. */
async function examine(file, shown) {
  const hash = createHash('sha256');
  const screening = new Screening(path.basename(file));
  for await (const piece of fs.createReadStream(file)) {
    hash.update(piece);
    screening.update(piece);
  }
  if (!screening.finding) return { file, etag: `"${hash.digest('base64url').slice(0, 27)}"` };
  console.error(`${shown} is not served, since it is ${screening.finding}`);
  return PRIVATE;
}
