import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, mkdtempSync, readFileSync, realpathSync, existsSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'

export const PROJECT_ROOT = resolve(import.meta.dirname, '../..')

const NOBODY = { uid: 65534, gid: 65534 }

/** The user that a command under test runs as. */
export interface TestUser {
  /** Options for `spawn`. */
  ids: { uid?: number; gid?: number }
  /** Gives a folder and all in it to the user. */
  own(folder: string): void
  /** The same file or folder, or a copy of it where the user cannot read the original. */
  readable(path: string): string
  /** The built package, likewise. */
  packageRoot(): string
}

/** Root ignores file permissions, so `unprivileged` becomes nobody. Any other user is unprivileged already. */
export function testUser(unprivileged: boolean, scratch: string): TestUser {
  if (!unprivileged || process.getuid?.() !== 0) {
    return { ids: {}, own: () => {}, readable: (path) => path, packageRoot: () => PROJECT_ROOT }
  }
  const canRead = (path: string) => spawnSync('test', ['-r', realpathSync(path)], NOBODY).status === 0
  const own = (folder: string) => void execFileSync('chown', ['-R', `${NOBODY.uid}:${NOBODY.gid}`, folder])

  function copy(from: string, names: string[]) {
    const to = mkdtempSync(join(scratch, 'copy-'))
    for (const name of names) cpSync(join(from, name), join(to, name), { recursive: true, dereference: true })
    own(to)
    return to
  }

  return {
    ids: NOBODY,
    own,
    readable: (path) => (canRead(path) ? path : join(copy(resolve(path, '..'), [basename(path)]), basename(path))),
    packageRoot: () =>
      ['out/main/cli.js', 'node_modules/node-pty/package.json'].every((file) => canRead(join(PROJECT_ROOT, file)))
        ? PROJECT_ROOT
        : copy(PROJECT_ROOT, ['package.json', 'out', 'resources', ...runtimePackages()]),
  }
}

function runtimePackages() {
  const lock = JSON.parse(readFileSync(join(PROJECT_ROOT, 'package-lock.json'), 'utf8'))
  return Object.keys(lock.packages).filter(
    (path) => path && !lock.packages[path].dev && existsSync(join(PROJECT_ROOT, path)),
  )
}
