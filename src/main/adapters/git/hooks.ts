import { mkdir, rm, symlink, utimes, writeFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import type { CheckResult, Snapshot } from '@shared/model/iteration'
import type { Command } from '../process/command'
import { isWithin, linksOnTheWay, lstatOf, statOf } from '../process/paths'
import { readPlainFile } from '../process/plain-file'
import { shell } from '../process/shell'
import { fromRaw, type Git } from './git'
import { editTree } from './tree-edits'
import { differences } from './trees'
import type { Scratch, WorkTree } from './work-tree'

const HOOK_NAMES = ['pre-commit', 'prepare-commit-msg', 'commit-msg'] as const
const EXECUTABLE = 0o111
/** Many hooks do nothing on a CI server. */
const AS_AT_A_DESK = 'unset CI; exec "$@"'

export interface Hook {
  name: (typeof HOOK_NAMES)[number]
  argv: string[]
}

/** Those that a commit runs, in their order. */
export async function findHooks({ git, location }: WorkTree): Promise<Hook[]> {
  const fields = await git.fields(['config', '--list', '--show-scope', '-z'])
  // Our own command line turns hooks off.
  const settings = fields
    .filter((_, at) => at % 2 === 1 && fields[at - 1] !== 'command')
    .map((entry) => entry.split('\n'))
  const folder = settings.findLast(([key]) => key === 'core.hookspath')?.[1]
  const dir = folder === undefined ? join(location.commonGitDir, 'hooks') : resolve(location.topDir, folder)
  return HOOK_NAMES.flatMap((name) => {
    // Since git 2.54 the config can define hooks. Only git can run those, and it runs the file as well.
    if (
      folder?.startsWith('~') ||
      settings.some(([key = '', event]) => /^hook\..+\.event$/.test(key) && event === name)
    )
      return { name, argv: ['git', 'hook', 'run', '--ignore-missing', name, '--'] }
    const stats = statOf(join(dir, name))
    const runs = stats?.isFile() && (process.platform === 'win32' || (stats.mode & EXECUTABLE) !== 0)
    return runs ? { name, argv: [join(dir, name)] } : []
  })
}

export interface Proposal extends Pick<Snapshot, 'head' | 'branch'> {
  tree: string
  message: string
  /** Hooks stash and rewrite files. Where the work tree holds anyone's uncommitted work, they get a copy of the commit. */
  inCopy: boolean
  /** Files that are no part of the commit, whatever a hook does to them. */
  apart: string[]
}

export interface HookOutcome {
  /** As the hooks left them. */
  tree: string
  message: string
  refusal: CheckResult | null
}

type Run = (command: Command) => Promise<Omit<CheckResult, 'command'>>

interface Stage {
  topDir: string
  gitDir: string
  /** Paths that stand for the work tree's ignored files. */
  links: string[]
}

/** Runs the hooks as `git commit` would, on an index of their own. Makes no commit. */
export function runHooks(workTree: WorkTree, hooks: Hook[], proposal: Proposal, run: Run): Promise<HookOutcome> {
  return workTree.withScratch(async (scratch) => {
    const { git } = scratch
    const { topDir, gitDir, links } = await (proposal.inCopy ? stageCopy : stageInPlace)(workTree, scratch, proposal)
    const messageFile = join(gitDir, 'COMMIT_EDITMSG')
    await rm(messageFile, { force: true })
    await writeFile(messageFile, `${proposal.message.replaceAll('\0', '')}\n`, { flag: 'wx' })

    const env = { GIT_INDEX_FILE: scratch.indexFile, GIT_EDITOR: ':', GIT_REFLOG_ACTION: `${workTree.mark}: hook` }
    const args = { 'pre-commit': [], 'prepare-commit-msg': [messageFile, 'message'], 'commit-msg': [messageFile] }
    const runHook = async ({ name, argv }: Hook): Promise<CheckResult> => ({
      command: `${name} hook`,
      ...(await run({ argv: shell(AS_AT_A_DESK, ...argv, ...args[name]), cwd: topDir, env })),
    })
    const apart = new Set([...proposal.apart, ...links])
    const stageChanges = async (): Promise<string> => {
      await git.bytes(['add', '--update'], { env: { GIT_WORK_TREE: topDir } })
      const changed = await differences(workTree.objects, proposal.tree, await git.text(['write-tree']))
      const edits = new Map([...changed].flatMap(([path, { to }]) => (apart.has(fromRaw(path)) ? [] : [[path, to]])))
      return edits.size === 0 ? proposal.tree : editTree(workTree, proposal.tree, edits)
    }

    let { tree } = proposal
    for (const hook of hooks) {
      let result = await runHook(hook)
      if (hook.name === 'pre-commit') {
        tree = await stageChanges()
        // The pre-commit framework fails whenever it has reformatted a file, and expects a second try.
        if (result.status === 'failed' && tree !== proposal.tree) {
          result = await runHook(hook)
          tree = await stageChanges()
        }
      }
      if (result.status !== 'passed') return { tree, message: proposal.message, refusal: result }
    }
    return { tree, message: readPlainFile(messageFile)?.content.toString().trim() || proposal.message, refusal: null }
  })
}

async function stageInPlace({ location }: WorkTree, { git, indexFile }: Scratch, { tree }: Proposal): Promise<Stage> {
  // The real index knows which files are unchanged, and which a sparse checkout leaves out.
  const index = readPlainFile(join(location.gitDir, 'index'))
  if (index) {
    await writeFile(indexFile, index.content, { flag: 'wx' })
    await utimes(indexFile, index.modified, index.modified)
  }
  await git.bytes(['read-tree', '--reset', tree])
  await git.bytes(['update-index', '-q', '--refresh'])
  return { ...location, links: [] }
}

/** To git the copy is one more worktree on the same branch, though it is in no list. */
async function stageCopy(workTree: WorkTree, { git, dir }: Scratch, { tree, head, branch }: Proposal): Promise<Stage> {
  const topDir = join(dir, 'commit')
  const gitDir = join(topDir, '.git')
  await mkdir(gitDir, { recursive: true })
  await writeFile(join(gitDir, 'commondir'), `${workTree.location.commonGitDir}\n`)
  await writeFile(join(gitDir, 'HEAD'), branch === null ? `${head}\n` : `ref: refs/heads/${branch}\n`)
  await git.bytes(['read-tree', '--reset', '-u', tree], { env: { GIT_WORK_TREE: topDir } })
  return { topDir, gitDir, links: await linkIgnored(workTree.git, workTree.location.topDir, topDir) }
}

/** Hooks need the installed packages, and whatever else git ignores. */
async function linkIgnored(git: Git, from: string, to: string): Promise<string[]> {
  const ignored = await git.fields(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'])
  const links: string[] = []
  for (const path of ignored.map((entry) => entry.replace(/\/$/, ''))) {
    const link = join(to, path)
    if (lstatOf(link) || linksOnTheWay(dirname(link)).some((each) => isWithin(each.path, to))) continue
    await mkdir(dirname(link), { recursive: true })
    await symlink(join(from, path), link, 'junction')
    links.push(path)
  }
  return links
}
