// Finds the folder that a `static` Function serves.
import fs from 'node:fs';
import path from 'node:path';
import { HANDLER_DID_NOT_LOAD, giveUp } from '../termination.mjs';

const USUAL_FOLDERS = ['dist', 'build', 'out', '_site', 'public'];

export const isInside = (file, folder) => `${file}/`.startsWith(`${folder}/`);

/** What stands for both the project and its handler. Paths are real ones. */
export function findSite({ source: given, handlerFile, staticFolder }) {
  const source = fs.realpathSync(given);
  const home = path.join(source, path.relative(given, path.dirname(handlerFile)));
  const refuse = (place, why) => giveUp(HANDLER_DID_NOT_LOAD, `${place}: Error: ${why}`);

  // Beside a build, the page at the top is most likely its input, among the project's source.
  const isBuilt = fs.existsSync(path.join(source, '.function/build'));
  const usual = isBuilt ? USUAL_FOLDERS : [...USUAL_FOLDERS, '.'];
  const name =
    staticFolder ||
    usual.find((folder) => fs.existsSync(path.join(home, folder, 'index.html'))) ||
    refuse(
      'index.html',
      `it is in none of ${USUAL_FOLDERS.join(', ')}` +
        (isBuilt ? '; ' : " and the Function's own folder; ") +
        "name the site's folder in spec.handler, and check baseDir and the build",
    );
  const folder = path.join(home, name);
  if (!fs.existsSync(`${folder}/`)) {
    refuse(name, 'the source has no such folder; check baseDir, spec.handler and the build');
  }
  const root = fs.realpathSync(folder);
  if (!isInside(root, source) || path.relative(source, root).split('/').includes('node_modules')) {
    refuse(name, 'it leads out of the source or into node_modules; copy the files in a build');
  }
  const main = { root, isProject: isInside(home, root) };
  return { source, shown: name, signature: 'static', name: path.join(name, '/'), main };
}
