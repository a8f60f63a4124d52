import type { Command } from 'commander'
import type { Client } from '@shared/contract'
import { NightloopError } from '@shared/errors'
import type { RepoStatus } from '@shared/model/status'
import { findRepo, withEngine } from '../engine'
import { existingFolder, folderAndRest } from '../folders'
import { print, printJson, printTable, shortPath } from '../output/print'
import { paint } from '../output/text'

interface Options {
  json?: boolean
  discard?: boolean
}

export function addWorktreesCommand(program: Command): void {
  program
    .command('worktrees')
    .usage('[options] [list|merge|remove] [DIR] [NAME]')
    .argument('[WORDS...]')
    .description("List a repository's worktrees, or merge or remove one by its name, branch or folder")
    .option('--discard', 'With remove: also delete what no branch or checkpoint keeps')
    .option('--json', 'Print JSON')
    .action(async (words: string[], options: Options) => {
      const [action, ...rest] = words
      if (action === 'merge' || action === 'remove') return act(action, rest, options)
      const [dir, extra] = action === 'list' ? rest : words
      if (extra !== undefined) throw tooMany()
      const path = existingFolder(dir)
      const { worktrees } = await withEngine((client) => worktreesAt(client, path))
      if (options.json) printJson(worktrees.map(rowOf))
      else show(worktrees)
    })
}

const tooMany = (): NightloopError =>
  new NightloopError('usage', 'too many arguments\nSee "nightloop worktrees --help".')

function rowOf({ name, path, branch, state, done, verified, total, missing }: RepoStatus): Partial<RepoStatus> {
  return { name, path, branch, state, done, verified, total, missing }
}

/** `here` is the worktree that the path is in, if it is in one. */
async function worktreesAt(client: Client, path: string): Promise<{ worktrees: RepoStatus[]; here?: RepoStatus }> {
  const repo = await findRepo(client, path)
  const { repos } = await client.call('overview.get', {})
  const worktrees = repo ? repos.filter(({ parentId }) => parentId === (repo.parentId ?? repo.id)) : []
  return { worktrees, here: worktrees.find(({ id }) => id === repo?.id) }
}

async function act(action: 'merge' | 'remove', words: string[], { json, discard }: Options): Promise<void> {
  const [path, [name, extra]] = folderAndRest(words)
  if (extra !== undefined) throw tooMany()
  await withEngine(async (client) => {
    const { worktrees, here } = await worktreesAt(client, path)
    const named = worktrees.filter((each) => name === undefined || [each.name, each.branch, each.path].includes(name))
    const worktree = (name === undefined ? here : undefined) ?? (named.length === 1 ? named[0] : undefined)
    if (!worktree) throw whichOne(path, name, worktrees)
    const repoId = worktree.id
    const unsaved = discard && action === 'remove' ? await client.call('worktrees.unsaved', { repoId }) : []
    const { message } = await (action === 'merge'
      ? client.call('worktrees.merge', { repoId })
      : client.call('worktrees.remove', { repoId, discard: unsaved.map((each) => each.path) }))
    if (json) printJson({ name: worktree.name, path: worktree.path, branch: worktree.branch, message })
    else print(message)
  })
}

function whichOne(path: string, name: string | undefined, worktrees: RepoStatus[]): NightloopError {
  if (worktrees.length === 0)
    return new NightloopError('not-found', `${path} has no worktrees. "run --worktree" makes one.`)
  const choices = worktrees.map((each) => each.branch ?? each.path).join(', ')
  const cause = name === undefined ? 'There are several worktrees' : `"${name}" is not the name of one worktree`
  return new NightloopError('usage', `${cause}. Name one of: ${choices}`)
}

function show(worktrees: RepoStatus[]): void {
  if (worktrees.length === 0) print('No worktrees. "nightloop run --worktree" makes one.')
  printTable(
    worktrees.map(({ name, branch, activity, done, total, problem }) => [
      paint('bold', name),
      branch ?? 'no branch',
      activity,
      total > 0 ? `${done}/${total}` : '',
      paint('warning', problem ?? ''),
    ]),
  )
  // A table would cut a path short.
  for (const { path } of worktrees) print(paint('dim', shortPath(path)))
}
