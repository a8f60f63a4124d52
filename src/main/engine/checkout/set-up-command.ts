import { basename, join, relative, sep } from 'node:path'
import type { RepoSettings } from '@shared/model/settings'
import { childrenOf, lstatOf } from '@main/adapters/process/paths'
import type { Checkout } from './checkout'

interface Installer {
  lockfile: string
  /** What the checkout holds if the user has installed from it. With none, the packages live in the home. */
  installed: string[]
  command: string
}

const NODE = ['node_modules']

/** Of each row, the first that fits is taken. None rewrites its lockfile. */
const INSTALLERS: Installer[][] = [
  [
    { lockfile: 'pnpm-lock.yaml', installed: NODE, command: 'pnpm install --frozen-lockfile' },
    { lockfile: 'yarn.lock', installed: ['.pnp.cjs', '.yarn/install-state.gz'], command: 'yarn install --immutable' },
    { lockfile: 'yarn.lock', installed: NODE, command: 'yarn install --frozen-lockfile' },
    { lockfile: 'bun.lock', installed: NODE, command: 'bun install --frozen-lockfile' },
    { lockfile: 'bun.lockb', installed: NODE, command: 'bun install --frozen-lockfile' },
    { lockfile: 'package-lock.json', installed: NODE, command: 'npm ci --no-audit' },
    { lockfile: 'npm-shrinkwrap.json', installed: NODE, command: 'npm ci --no-audit' },
    { lockfile: 'package.json', installed: NODE, command: 'npm install --no-package-lock --no-audit' },
  ],
  [
    // The virtualenv is a copy of the checkout's, and may hold extras that the lockfile leaves optional.
    { lockfile: 'uv.lock', installed: ['.venv/CACHEDIR.TAG'], command: 'uv sync --frozen --inexact' },
    { lockfile: 'poetry.lock', installed: [], command: 'poetry install --no-interaction' },
    { lockfile: 'Pipfile.lock', installed: [], command: 'pipenv sync --dev' },
    {
      lockfile: 'requirements.txt',
      installed: ['.venv/bin/pip'],
      command: '.venv/bin/pip install -r requirements.txt',
    },
    { lockfile: 'requirements.txt', installed: ['venv/bin/pip'], command: 'venv/bin/pip install -r requirements.txt' },
  ],
  [
    {
      lockfile: 'Gemfile.lock',
      installed: ['vendor/bundle'],
      command: 'bundle config set --local path vendor/bundle && bundle install',
    },
  ],
  [{ lockfile: 'composer.lock', installed: ['vendor/autoload.php'], command: 'composer install --no-interaction' }],
  [{ lockfile: 'mix.lock', installed: ['deps'], command: 'mix deps.get' }],
]

/** Go and Cargo fetch by themselves, but the user's own command may depend on these. */
const LOCKFILE =
  /\.lock[b]?$|-lock\.(json|yaml)$|^(npm-shrinkwrap\.json|go\.sum|requirements.*\.txt|Package\.resolved)$/
/** It goes into a command line unquoted. */
const PLAIN_NAME = /^(?!node_modules$|vendor$)\w[\w.@-]*$/

/** Where packages may be installed, relative to the project: the repository's top, the project, and its subfolders. */
export function packageFolders({ path, location }: Checkout): string[] {
  const top = location.prefix.replace(/[^/]+\//g, '../').slice(0, -1)
  const inner = childrenOf(path).filter(
    (child) => PLAIN_NAME.test(basename(child)) && lstatOf(child)?.isDirectory() && !lstatOf(join(child, '.git')),
  )
  return [...(top ? [top] : []), '.', ...inner.map((child) => relative(path, child).replaceAll(sep, '/')).sort()]
}

function installersOf(checkout: Checkout): (Installer & { folder: string })[] {
  const home = (checkout.parent ?? checkout).path
  const found: (Installer & { folder: string })[] = []
  for (const folder of packageFolders(checkout)) {
    const fits = ({ lockfile, installed }: Installer): boolean =>
      !!lstatOf(join(checkout.path, folder, lockfile)) &&
      (installed.length === 0 || installed.some((name) => lstatOf(join(home, folder, name))))
    for (const installer of INSTALLERS.flatMap((row) => row.find(fits) ?? [])) {
      // A workspace's member has no lockfile, and is installed from the root.
      const isMember =
        installer.lockfile === 'package.json' &&
        found.some((outer) => INSTALLERS[0]?.some(({ command }) => command === outer.command))
      if (!isMember) found.push({ ...installer, folder })
    }
  }
  return found
}

/** What would install in a worktree the packages that the user has installed in the checkout. */
export function proposeSetUp(checkout: Checkout): string | null {
  const steps = installersOf(checkout).map(({ folder, command }) =>
    folder === '.' ? command : `(cd ${folder} && ${command})`,
  )
  return steps.join(' && ') || null
}

export function setUpCommandOf(checkout: Checkout, settings: RepoSettings): string | null {
  return settings.setupCommand ?? proposeSetUp(checkout)
}

/** By time and not by content: after a rollback the lockfile is as it was, and the installed packages are not. */
export function lockfileStamp(checkout: Checkout): string {
  const lockfiles = packageFolders(checkout)
    .flatMap((folder) => childrenOf(join(checkout.path, folder)))
    .filter((file) => LOCKFILE.test(basename(file)))
  const manifests = installersOf(checkout).map(({ folder, lockfile }) => join(checkout.path, folder, lockfile))
  return [...new Set([...lockfiles, ...manifests])].map((file) => `${file} ${lstatOf(file)?.mtimeMs}`).join('\n')
}
