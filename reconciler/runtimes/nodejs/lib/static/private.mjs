// What a static site never serves, by its name or by what it holds.
const PRIVATE_NAME = /^(\.|node_modules$|function(\.[^/]+)?\.ya?ml(\.|~|$))|\.sops\.\w+$/i;
const OF_THE_PROJECT = new RegExp(
  '^(package(-lock)?\\.json|npm-shrinkwrap\\.json|pnpm-(lock|workspace)\\.yaml|.*\\.lockb?|' +
    '.*\\.env|procfile|dockerfile)$',
  'i',
);
const YAML_NAME = /\.(ya?ml|json5)(\.|~|$)/i;
const JSON_NAME = /\.json[cl]?(\.|~|$)/i;
const PAGE = /\.(html?|md)$/i;

// Patterns, not a parser, so that a manifest is also known in a list, a template or a broken file.
// In JSON, a manifest that is only quoted in a string has its quotes escaped, and matches none.
const KINDS = '(Function|FunctionSet|Secret)(List)?';
const inJson = (key, value) => `"${key}"\\s*:\\s*${value}`;
const inYaml = (key, value) => `(^|[\\s{,\\xbf\\xfe\\xff])["']?${key}["']?\\s*:\\s*${value}`;
const JSON_MANIFEST = [inJson('kind', `"${KINDS}"`), inJson('(apiVersion|spec)', '')];
const YAML_MANIFEST = [
  inYaml('kind', `([!&|>]\\S*\\s+)*["']?${KINDS}\\b`),
  inYaml('(apiVersion|spec)', ''),
];
const SOPS_FILE = [`(${inJson('mac', '"')}|^[ \\t]*(sops_)?mac *[:=] *["']?)ENC\\[AES256_GCM,`];
const LONGEST_MARK = 1024;

/** `names` are the steps of a path within the site. `isProject` if that holds the project too. */
export const hasPrivateName = (names, isProject) =>
  names.some((name) => PRIVATE_NAME.test(name) || (isProject && OF_THE_PROJECT.test(name)));

/** Is given a file piece by piece, and then says what private thing it is, if any. */
export class Screening {
  #unseen = new Map(); // for each kind of private file, the marks that it has and this one has not
  #tail = '';

  constructor(name) {
    const lookFor = (what, marks) =>
      this.#unseen.set(
        what,
        marks.map((mark) => RegExp(mark, 'm')),
      );
    if (!PAGE.test(name)) lookFor('a SOPS file', SOPS_FILE);
    if (YAML_NAME.test(name)) lookFor('a manifest', YAML_MANIFEST);
    else if (JSON_NAME.test(name)) lookFor('a manifest', JSON_MANIFEST);
  }

  update(piece) {
    const text = this.#tail + piece.toString('latin1').replaceAll('\0', ''); // as UTF-16 has
    for (const [what, marks] of this.#unseen) {
      this.#unseen.set(
        what,
        marks.filter((mark) => !mark.test(text)),
      );
    }
    this.#tail = text.slice(-LONGEST_MARK);
  }

  get finding() {
    return [...this.#unseen].find(([, marks]) => marks.length === 0)?.[0];
  }
}
