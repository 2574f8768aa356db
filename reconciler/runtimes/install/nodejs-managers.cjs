// Fetches and configures npm, pnpm and Yarn.
const fs = require('node:fs');
const path = require('node:path');
const { env, exists, isPinned, job, kit, must, read, run, scratch } = require('./nodejs-job.cjs');

// npm's own retries would keep a failure out of status for over a minute.
const NPM = [
  '--no-audit',
  '--no-fund',
  '--no-update-notifier',
  '--fetch-retry-mintimeout=1000',
  '--fetch-retry-maxtimeout=4000',
];

// Manifests are edited, and a workspace is there only in part, so no install can be frozen as such.
// `Project` checks the locks of pnpm and Yarn 2+. npm and Yarn 1 accept one that lags, as Kyma does.
const MANAGERS = {
  npm: {
    name: 'npm',
    locks: ['npm-shrinkwrap.json', 'package-lock.json'],
    // A committed lock may be all that says where a package lives. Ours can follow the registry.
    options: (dev, isLocked) => [
      dev ? '--include=dev' : '--omit=dev',
      '--package-lock',
      ...(job.stage === 'served' && isPinned ? ['--prefer-offline'] : []),
      `--omit-lockfile-registry-resolved=${!isLocked}`,
      ...NPM,
    ],
  },
  pnpm: {
    name: 'pnpm',
    locks: ['pnpm-lock.yaml'],
    options: (dev) => [
      ...(dev ? [] : ['--prod']),
      '--no-frozen-lockfile',
      // A build may edit the files of `tools`, which must not be those of `served`.
      ...(job.stage ? ['--package-import-method=clone-or-copy'] : []),
      `--store-dir=${scratch('pnpm')}`,
      '--reporter=append-only',
    ],
  },
  yarn: {
    name: 'yarn',
    locks: ['yarn.lock'],
    options: (dev) => [
      `--production=${!dev}`,
      '--non-interactive',
      ...(job.isLenient ? ['--ignore-engines'] : []),
      `--cache-folder=${scratch('yarn')}`,
    ],
  },
  berry: { name: 'yarn', package: '@yarnpkg/cli-dist', locks: ['yarn.lock'], options: () => [] },
};

// The manager comes from the Function's own registry, at the version that the project names.
function fetchManager() {
  const settings = path.join(env.INSTALL_REGISTRY, '.npmrc');
  if (exists(settings)) env.NPM_CONFIG_USERCONFIG = settings;
  const [name, version] = (job.installer ?? 'npm').split('@');
  const manager = MANAGERS[name === 'yarn' && !version.startsWith('1.') ? 'berry' : name];
  if (!version) return manager;
  const wanted = `${manager.package ?? name}@${version}`;
  if (job.stage !== 'build' && !exists(kit('node_modules/.bin', name))) {
    const install = ['npm', 'install', '--prefix', kit(), wanted, ...NPM];
    must(run(`fetching ${wanted}`, install, env.TMPDIR) || (job.isLenient && name === 'npm'));
  }
  env.PATH = kit('node_modules/.bin') + path.delimiter + env.PATH;
  if (name !== 'npm') configureOthers(manager);
  return manager;
}

function configureOthers(manager) {
  const npmrc =
    env.NPM_CONFIG_USERCONFIG && exists(env.NPM_CONFIG_USERCONFIG)
      ? read(env.NPM_CONFIG_USERCONFIG)
      : '';
  Object.assign(env, { CI: 'true', YARN_IGNORE_PATH: '1' });
  if (npmrc) {
    env.HOME = env.TMPDIR;
    env.NPM_CONFIG_USERCONFIG = scratch('.npmrc');
    // Unless told, Yarn 1 signs in to its registry for scoped packages only.
    fs.writeFileSync(
      scratch('.npmrc'),
      manager === MANAGERS.yarn ? `always-auth=true\n${npmrc}` : npmrc,
    );
  }
  const registry = env.NPM_CONFIG_REGISTRY ?? env.npm_config_registry;
  if (manager === MANAGERS.pnpm && registry) env.pnpm_config_registry = registry;
  if (manager === MANAGERS.pnpm) {
    env.npm_config_verify_deps_before_run = env.pnpm_config_verify_deps_before_run = 'false';
  }
  if (manager !== MANAGERS.berry) return;
  if (job.stage)
    env.YARN_INSTALL_STATE_PATH = job.stage === 'served' ? scratch('state') : kit('state');
  if (npmrc || registry) {
    env.HOME = env.TMPDIR;
    const settings = yarnSettings(registry ? `${npmrc}\nregistry=${registry}` : npmrc);
    fs.writeFileSync(scratch('.yarnrc.yml'), JSON.stringify(settings));
  }
  Object.assign(env, {
    YARN_NODE_LINKER: 'node-modules',
    YARN_GLOBAL_FOLDER: scratch('yarn'),
    YARN_ENABLE_GLOBAL_CACHE: '1',
    YARN_ENABLE_IMMUTABLE_INSTALLS: '0',
    YARN_ENABLE_INLINE_BUILDS: '1',
    YARN_ENABLE_TELEMETRY: '0',
    YARN_ENABLE_COLORS: '0',
  });
}

// Yarn 2 and later read no .npmrc.
function yarnSettings(npmrc) {
  const settings = { npmScopes: {}, npmRegistries: {}, unsafeHttpWhitelist: [] };
  for (const [, key, quoted] of npmrc.matchAll(/^\s*([^#;\s=]+)\s*=\s*(.*?)\s*$/gm)) {
    const value = quoted.replace(/^(["'])(.*)\1$/, '$2');
    const [, place, name] = key.match(/^(?:(.*):)?(.*)$/);
    const login = { _authToken: 'npmAuthToken', _auth: 'npmAuthIdent' }[name];
    if (name === 'registry') {
      const scope = place ? (settings.npmScopes[place.slice(1)] = {}) : settings;
      scope.npmRegistryServer = value.replace(/\/$/, '');
      if (value.startsWith('http:')) settings.unsafeHttpWhitelist.push(new URL(value).hostname);
    } else if (login && place) {
      settings.npmRegistries[place.replace(/\/$/, '')] = { [login]: value, npmAlwaysAuth: true };
    }
  }
  return settings;
}

module.exports = { MANAGERS, fetchManager };
