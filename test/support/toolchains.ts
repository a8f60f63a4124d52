import { execFile } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import type { TestContext } from 'vitest'

/** Outside any home, so that an unprivileged user can read what root installed. Safe to delete. */
const CACHE = process.env.NIGHTLOOP_TEST_TOOLCHAINS ?? `/var/tmp/nightloop-toolchains-${process.getuid?.()}`

type Source = { conda: string[] } | { npm: string[] } | { debian: string[] }

const TOOLCHAINS = {
  go: { conda: ['go-nocgo'] },
  pytest: { conda: ['python=3.12', 'pytest', 'pre-commit'] },
  uv: { conda: ['uv'] },
  cargo: { conda: ['rust'] },
  cmake: { conda: ['cmake', 'make'] },
  postgresql: { conda: ['postgresql'] },
  ntfy: { conda: ['ntfy'] },
  gitea: { conda: ['gitea'] },
  actionlint: { conda: ['actionlint'] },
  // Debian's plugins and JUnit come as a repository in /usr/share/maven-repo, so Maven needs no download.
  maven: {
    debian: [
      'maven',
      'default-jdk-headless',
      'junit4',
      'libmaven-compiler-plugin-java',
      'libmaven-resources-plugin-java',
      'libsurefire-java',
    ],
  },
  rspec: { debian: ['ruby-rspec'] },
  jest: { npm: ['jest@29', 'mocha@11'] },
  pnpm: { npm: ['pnpm@10'] },
  commitlint: { npm: ['husky@9', '@commitlint/cli@19', '@commitlint/config-conventional@19'] },
  playwright: { npm: ['@playwright/test@1'] },
} satisfies Record<string, Source>

export type ToolchainName = keyof typeof TOOLCHAINS

/** This machine has no way to get it, as opposed to an install that went wrong. */
export class ToolchainUnavailable extends Error {}

/** The `bin` folder of a real toolchain, installed on first use. Allow a few minutes for that. */
export async function toolchain(name: ToolchainName): Promise<string> {
  const source: Source = TOOLCHAINS[name]
  mkdirSync(CACHE, { recursive: true })
  if ('debian' in source) return fromDebian(name, source.debian)
  const folder = join(CACHE, `${name}-${createHash('sha256').update(JSON.stringify(source)).digest('hex').slice(0, 8)}`)
  const [bin, install] =
    'conda' in source
      ? ['bin', [...CONDA_CREATE, '--root-prefix', join(CACHE, 'micromamba'), '--prefix', folder, ...source.conda]]
      : ['node_modules/.bin', [...NPM_INSTALL, '--prefix', folder, ...source.npm]]
  if (!existsSync(join(folder, '.installed'))) await locked(name, install[0]!, INSTALL_ONCE, folder, ...install)
  return join(folder, bin)
}

/** Skips the test, with the reason, where the toolchain cannot be had. */
export function toolchainOrSkip({ skip }: Pick<TestContext, 'skip'>, name: ToolchainName): Promise<string> {
  return toolchain(name).catch((error: unknown) => {
    if (error instanceof ToolchainUnavailable) skip(error.message)
    throw error
  })
}

const CONDA_CREATE = 'micromamba create --yes --quiet --override-channels --channel conda-forge'.split(' ')
const NPM_INSTALL = 'npm install --no-audit --no-fund --ignore-scripts --loglevel=error'.split(' ')
const INSTALL_ONCE = 'dir=$1; shift; [ -e "$dir/.installed" ] || { rm -rf "$dir" && "$@" && : > "$dir/.installed"; }'
const APT_INSTALL = 'apt-get update; DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"'

const run = (file: string, ...args: string[]) => promisify(execFile)(file, args, { cwd: CACHE, maxBuffer: Infinity })
const output = (file: string, ...args: string[]) =>
  run(file, ...args).then(
    ({ stdout }) => stdout,
    () => '',
  )

async function fromDebian(name: string, packages: string[]) {
  const states = await output('dpkg-query', '--show', '--showformat=${db:Status-Status} ', ...packages)
  if (states === 'installed '.repeat(packages.length)) return '/usr/bin'
  if (process.getuid?.() !== 0) {
    throw new ToolchainUnavailable(`${name} needs Debian's packages. Run: sudo apt-get install ${packages.join(' ')}`)
  }
  await locked(name, 'apt-get', APT_INSTALL, ...packages)
  return '/usr/bin'
}

/** Test files run side by side, and may ask for the same toolchain. */
async function locked(name: string, installer: string, script: string, ...values: string[]) {
  for (const program of [installer, 'flock']) {
    if (await output('sh', '-c', 'command -v "$1"', 'sh', program)) continue
    throw new ToolchainUnavailable(`${name} is installed with ${program}, which is not on PATH.`)
  }
  await run('flock', join(CACHE, `${installer}.lock`), 'sh', '-c', `umask 022; ${script}`, 'sh', ...values)
}
