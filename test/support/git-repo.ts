import { execFileSync, spawnSync } from 'node:child_process'
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { locateRepository, openReader, openWorkspace, type RepoLocation } from '@main/adapters/git'
import { hostExec } from '@main/adapters/process/exec'

export type Files = Record<string, string | Buffer>

/** A real repository in a scratch folder, with its reader and workspace. With null files it has no commit. */
export async function gitRepo(files: Files | null = { 'a.txt': 'a\n' }, ...initFlags: string[]) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'nightloop-git-')))
  onTestFinished(() => rmSync(root, { recursive: true, force: true }))
  const dir = join(root, 'repo')
  const tmpDir = join(root, 'tmp')
  for (const folder of [dir, tmpDir]) mkdirSync(folder)
  const env = { PATH: process.env.PATH ?? '', HOME: root, GIT_CONFIG_NOSYSTEM: '1' }

  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: dir, env, encoding: 'utf8', stdio: 'pipe' }).trimEnd()
  const tryGit = (...args: string[]) => spawnSync('git', args, { cwd: dir, env }).status
  const write = (contents: Files) => {
    for (const [path, content] of Object.entries(contents)) {
      mkdirSync(dirname(join(dir, path)), { recursive: true })
      writeFileSync(join(dir, path), content)
    }
  }
  const commit = (contents: Files, message = 'Work') => {
    write(contents)
    git('add', '-A')
    git('commit', '-qm', message)
    return git('rev-parse', 'HEAD')
  }
  const script = (file: string, body: string) => {
    writeFileSync(file, `#!/bin/sh\n${body}\n`)
    chmodSync(file, 0o755)
    return file
  }

  git('init', '-qb', 'main', '--template=', ...initFlags)
  write({
    '.git/config': `${readFileSync(join(dir, '.git/config'), 'utf8')}[user]\nname = Test\nemail = test@example.com\n`,
  })
  if (files) commit(files, 'Start')
  const location = await locateRepository(dir)
  const exec = hostExec({ cwd: dir, env, keepLeftovers: true })
  const workspaceAt = (at: RepoLocation) => openWorkspace({ location: at, exec, tmpDir })
  const workspace = workspaceAt(location)
  let count = 0
  return {
    ...{ root, dir, tmpDir, env, exec, location, workspace, workspaceAt, git, tryGit, write, commit, script },
    reader: openReader(location),
    read: (path: string) => (existsSync(join(dir, path)) ? readFileSync(join(dir, path), 'utf8') : null),
    remove: (path: string) => rmSync(join(dir, path), { recursive: true }),
    status: () => git('status', '--porcelain', '-uall').split('\n').filter(Boolean),
    snapshot: (...alsoIgnored: string[]) => workspace.snapshot(`refs/nightloop/test/${++count}`, alsoIgnored),
  }
}

export type GitRepo = Awaited<ReturnType<typeof gitRepo>>

/** Twenty numbered lines, some of them replaced. */
export function numbered(replaced: Record<number, string> = {}) {
  return Array.from({ length: 20 }, (_, index) => `${replaced[index + 1] ?? `line ${index + 1}`}\n`).join('')
}
