import { createHash } from 'node:crypto'
import { existsSync, lstatSync, readlinkSync } from 'node:fs'
import { join, relative, resolve, sep } from 'node:path'
import { entriesOf, isWithin } from '../process/paths'
import { readPlainFile } from '../process/plain-file'
import { readOwnSettings } from './own-settings'
import type { GitReader, Hazards, RepoLocation } from './types'

const RUNS_A_PROGRAM = new RegExp(
  `^(${[
    'core\\.(hookspath|fsmonitor|pager|editor|sshcommand|gitproxy|askpass|alternaterefscommand|worktree)',
    '(hook|filter|pager|alias|include|includeif|protocol)\\..+',
    'diff\\.(external|.+\\.(command|textconv))',
    'merge\\..+\\.driver',
    '(difftool|mergetool|browser|man|guitool|trailer)\\..+\\.(cmd|path|command)',
    'gpg\\.(.+\\.)?(program|defaultkeycommand)',
    'credential\\.(.+\\.)?helper',
    'remote\\..+\\.(uploadpack|receivepack|vcs)',
    'submodule\\..+\\.update',
    'sequence\\.editor|interactive\\.difffilter',
  ].join('|')})$`,
)

/** Git for Windows also runs a hook by its name plus .exe. Other names with a dot are samples and helpers. */
const HOOK_NAME = /^[^.]+(\.exe)?$/i

type Report = (kind: string, name: string, content: string | Buffer, file: string, message: string) => void

/** What would make the user's own git, in a terminal or an editor, run a program. */
export async function findHazards(location: RepoLocation, tree: string, reader: GitReader): Promise<Hazards> {
  const hazards: Hazards = {}
  const shown = (file: string): string => relative(location.topDir, file).split(sep).join('/')
  const report: Report = (kind, name, content, file, message) => {
    const digest = createHash('sha256').update(content).digest('hex')
    hazards[`${kind}:${name}`] = { digest, finding: { kind, message, file: shown(file), line: null } }
  }
  const [settings, folders] = await Promise.all([readOwnSettings(location), reader.listFolders(tree)])

  for (const [key, values] of settings) {
    if (!RUNS_A_PROGRAM.test(key)) continue
    const message = `The git setting ${key} can run a program when you use git here.`
    report('git-setting', key, values.join('\0'), join(location.commonGitDir, 'config'), message)
  }

  const hookDirs = (settings.get('core.hookspath') ?? []).map((dir) => resolve(location.topDir, dir))
  const writable = hookDirs.filter((dir) => isWithin(dir, location.topDir))
  for (const hook of [join(location.commonGitDir, 'hooks'), ...writable].flatMap(hooksIn)) {
    report('git-hook', shown(hook), contentOf(hook), hook, `The hook ${shown(hook)} runs when you use git here.`)
  }

  for (const pointer of [join(location.gitDir, 'commondir'), join(location.topDir, '.git')]) {
    if (lstatSync(pointer, { throwIfNoEntry: false })?.isDirectory() !== false) continue
    const message = `${shown(pointer)} points git at another folder, whose settings and hooks then apply.`
    report('git-pointer', shown(pointer), contentOf(pointer), pointer, message)
  }

  for (const folder of folders) {
    const dotGit = join(location.topDir, folder, '.git')
    if (!existsSync(dotGit)) continue
    const message = `${folder} is a repository of its own: its settings can run a program, and checkpoints do not cover its files.`
    report('nested-repository', folder, nestedContent(dotGit), join(location.topDir, folder), message)
  }
  return hazards
}

function hooksIn(dir: string): string[] {
  return entriesOf(dir)
    .filter((entry) => !entry.isDirectory() && HOOK_NAME.test(entry.name))
    .map((entry) => join(dir, entry.name))
}

function contentOf(file: string): Buffer {
  const plain = readPlainFile(file)
  if (plain) return plain.content
  return existsSync(file) && lstatSync(file).isSymbolicLink() ? readlinkSync(file, 'buffer') : Buffer.alloc(0)
}

/** A submodule's `.git` is a file that names its real folder. */
function nestedContent(dotGit: string): Buffer {
  const pointer = contentOf(dotGit)
  const named = /^gitdir: (.+)/.exec(pointer.toString())?.[1]
  const gitDir = named === undefined ? dotGit : resolve(dotGit, '..', named)
  return Buffer.concat([pointer, ...[join(gitDir, 'config'), ...hooksIn(join(gitDir, 'hooks'))].map(contentOf)])
}
