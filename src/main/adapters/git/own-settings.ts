import { join } from 'node:path'
import { readPlainFile } from '../process/plain-file'
import { hostGit } from './host-git'
import type { RepoLocation } from './types'

/** The values of each key, in order. */
type Settings = ReadonlyMap<string, string[]>

const lastRead = new WeakMap<RepoLocation, { file: Buffer; settings: Settings }>()

/** The repository's own settings, with all that they include. Git is asked unless their one file is as it was. */
export async function readOwnSettings(location: RepoLocation): Promise<Settings> {
  const readFile = (): Buffer | undefined => readPlainFile(join(location.commonGitDir, 'config'))?.content
  const file = readFile()
  const last = lastRead.get(location)
  if (last && file?.equals(last.file)) return last.settings

  const fields = await hostGit(location).fields(['config', '--list', '--show-scope', '-z'])
  const settings = new Map<string, string[]>()
  for (let at = 0; at < fields.length; at += 2) {
    if (fields[at] !== 'local' && fields[at] !== 'worktree') continue
    const [key = '', ...value] = (fields[at + 1] ?? '').split('\n')
    settings.set(key, [...(settings.get(key) ?? []), value.join('\n')])
  }
  const readsOtherFiles = [...settings.keys()].some((key) => /^include|^extensions\.worktreeconfig$/.test(key))
  if (file && !readsOtherFiles && readFile()?.equals(file)) lastRead.set(location, { file, settings })
  return settings
}
