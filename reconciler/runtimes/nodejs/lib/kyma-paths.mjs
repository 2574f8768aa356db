// Lets a handler name its files as on Kyma, which starts it above the source: `function/data.json`.
// The working folder gets a link of that name to the source. Listings leave the link out, since a
// walk that followed it would find every file many times over.
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { library } from './libraries.mjs';

const fs = library('node:fs');
const { readdir, readdirSync } = fs;

export const LINK = 'function';

export function linkSource({ folder, source }) {
  const link = path.join(folder, LINK);
  const isLink = () => fs.lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink();
  try {
    fs.symlinkSync(path.relative(folder, source) || '.', link);
  } catch {
    // The project has its own of that name, or the folder is read-only and its image has the link.
  }
  const holders = [folder, path.join(link, path.relative(source, folder))];
  if (isLink()) hideLink((listed) => holders.includes(path.resolve(textOf(listed))) && isLink());
}

const textOf = (listed) => (listed instanceof URL ? fileURLToPath(listed) : String(listed));

function hideLink(holdsLink) {
  const plainly = fs.promises.readdir;
  const without = async (folder, options) => {
    const lists = partsOf(folder, options).map(async ([part, how, fit]) =>
      fit(await plainly(part, how)),
    );
    return (await Promise.all(lists)).flat();
  };
  fs.promises.readdir = (folder, options) =>
    (holdsLink(folder) ? without : plainly)(folder, options);
  fs.readdir = (folder, ...rest) =>
    (holdsLink(folder) ? library('node:util').callbackify(without) : readdir)(folder, ...rest);
  fs.readdirSync = (folder, options) =>
    holdsLink(folder)
      ? partsOf(folder, options).flatMap(([part, how, fit]) => fit(readdirSync(part, how)))
      : readdirSync(folder, options);
  syncBuiltinESMExports();
}

/** The listings that make up the folder's, each as its path, its options and what to make of it. */
function partsOf(folder, options) {
  const visible = (entries) => entries.filter((entry) => String(entry.name ?? entry) !== LINK);
  if (!options?.recursive) return [[folder, options, visible]];
  const below = visible(readdirSync(folder))
    .map((name) => [name, path.join(textOf(folder), name)])
    .filter(([, inner]) => fs.statSync(inner, { throwIfNoEntry: false })?.isDirectory())
    .map(([name, inner]) => {
      const fit = (entry) => (typeof entry === 'string' ? path.join(name, entry) : entry);
      return [inner, options, (entries) => entries.map(fit)];
    });
  return [[folder, { ...options, recursive: false }, visible], ...below];
}
