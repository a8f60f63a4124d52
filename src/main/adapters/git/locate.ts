import { existsSync } from 'node:fs'
import { realpath, stat } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { NightloopError } from '@shared/errors'
import { FATAL } from './git'
import { hostGitIn } from './host-git'
import type { RepoLocation } from './types'

export async function locateRepository(dir: string): Promise<RepoLocation> {
  const folder = await realFolder(dir)
  const asked = ['--show-toplevel', '--absolute-git-dir', '--git-common-dir', '--show-prefix']
  const { code, stdout, stderr } = await hostGitIn(folder).attempt(['rev-parse', ...asked], [FATAL])
  if (code !== 0) throw new NightloopError('usage', explain(folder, stderr))

  const answers = stdout.toString().split('\n').slice(0, -1)
  if (answers.length !== asked.length) {
    throw new NightloopError('usage', `The path ${JSON.stringify(folder)} holds a line break. Rename that folder.`)
  }
  const [top = '', own = '', common = '', prefix = ''] = answers
  const real = (path: string): Promise<string> => realpath(resolve(folder, path))
  const [topDir, gitDir, commonGitDir] = await Promise.all([real(top), real(own), real(common)])
  // The sandbox opens the work tree for writing, so a setting must not be able to widen it.
  if (!existsSync(join(topDir, '.git'))) {
    throw new NightloopError(
      'usage',
      `core.worktree points ${folder} at ${topDir}. Run "git config --unset core.worktree".`,
    )
  }
  return { topDir, gitDir, commonGitDir, prefix }
}

export async function initRepository(dir: string): Promise<void> {
  await hostGitIn(await realFolder(dir)).bytes(['init'])
}

async function realFolder(dir: string): Promise<string> {
  const found = await stat(dir).catch(() => null)
  if (!found?.isDirectory()) throw new NightloopError('usage', `${dir} is not a folder. Choose a project's folder.`)
  return realpath(dir)
}

function explain(folder: string, stderr: string): string {
  const refused = /dubious ownership in repository at '(.*)'/.exec(stderr)
  if (refused) {
    return `Git refuses ${folder} because another user owns it. If you trust it, run: git config --global --add safe.directory "${refused[1]}"`
  }
  if (/must be run in a work tree|cannot use bare repository/.test(stderr)) {
    return `${folder} is a bare repository or git's own folder, with no files to work on. Choose a checkout of it.`
  }
  if (stderr.includes('not a git repository'))
    return `${folder} is not in a git repository. Run "git init" there first.`
  return `Git cannot open ${folder}: ${stderr.trim()}`
}
