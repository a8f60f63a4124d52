import type { Command } from 'commander'
import { NightloopError } from '@shared/errors'
import type { InboxItem } from '@shared/model/inbox'
import { registeredRepo, withEngine } from '../engine'
import { folderAndRest } from '../folders'
import { print, shortPath } from '../output/print'
import { oneLine } from '../output/text'

const ANSWERABLE: InboxItem['kind'][] = ['decide', 'blocked', 'parked']
const QUESTION_CHARS = 100

interface AnswerFlags {
  task?: string
  allowTestChanges?: boolean
}

export function addReplyCommands(program: Command): void {
  program
    .command('steer')
    .arguments('[DIR] [TEXT...]')
    .description('Tell the next iteration what to do before any task')
    .action((_dir, _text, _flags, command: Command) => steer(...folderAndText(command)))
  program
    .command('answer')
    .arguments('[DIR] [TEXT...]')
    .description('Answer the open question, and let the loop go on')
    .option('--task <ID>', 'Whose question, where there are several')
    .option('--allow-test-changes', 'Let the agent delete or skip existing tests for that task')
    .action((_dir, _text, flags: AnswerFlags, command: Command) => answer(...folderAndText(command), flags))
}

function folderAndText(command: Command): [path: string, text: string] {
  const [path, words] = folderAndRest(command.args)
  const text = words.join(' ').trim()
  if (!text) throw new NightloopError('usage', `The text is missing: nightloop ${command.name()} DIR "your text"`)
  return [path, text]
}

async function steer(path: string, text: string): Promise<void> {
  await withEngine(async (client) => {
    const repo = await registeredRepo(client, path)
    const { repos } = await client.call('overview.get', {})
    const looping = repo.run ? [] : repos.filter(({ parentId, run }) => parentId === repo.id && run)
    if (looping.length > 1) {
      const paths = looping.map((worktree) => worktree.path).join(', ')
      throw new NightloopError('usage', `Several of its worktrees have a loop. Name one of them: ${paths}`)
    }
    const target = looping[0] ?? repo
    await client.call('runs.steer', { repoId: target.id, text })
    print(`The next iteration in ${shortPath(target.path)} takes this up first.`)
  })
}

async function answer(path: string, text: string, { task, allowTestChanges }: AnswerFlags): Promise<void> {
  await withEngine(async (client) => {
    const repo = await registeredRepo(client, path)
    const { repos, inbox } = await client.call('overview.get', {})
    const open = inbox.filter(({ kind }) => ANSWERABLE.includes(kind))
    const worktrees = repos.filter(({ parentId }) => parentId === repo.id).map(({ id }) => id)
    const own = open.filter(({ repoId }) => repoId === repo.id)
    const item = chooseQuestion(
      own.length > 0 ? own : open.filter(({ repoId }) => worktrees.includes(repoId ?? '')),
      task,
    )

    const { resumed, problem } = await client.call('inbox.answer', { id: item.id, text, allowTestChanges })
    const stored = `Your answer is stored${item.taskId ? ` with ${item.taskId}` : ''}`
    if (problem) print(`${stored}, but the loop could not go on: ${problem}`)
    else print(resumed ? `${stored}, and the loop goes on.` : `${stored}.`)
  })
}

function chooseQuestion(open: InboxItem[], task?: string): InboxItem {
  const matching = open.filter(({ taskId }) => task === undefined || taskId?.toLowerCase() === task.toLowerCase())
  const [first] = matching
  if (first && matching.every(({ repoId, taskId }) => repoId === first.repoId && taskId === first.taskId)) return first
  if (open.length === 0) {
    throw new NightloopError(
      'not-found',
      'No question is open here. To tell the agent something, use "nightloop steer".',
    )
  }
  const cause = first ? 'Several questions are open' : `${task} has no open question`
  const fix = first && task ? "Name the worktree's folder as DIR" : 'Choose one with --task ID'
  const list = open.map(({ taskId, text }) => `\n  ${taskId ?? '(no task)'}  ${oneLine(text, QUESTION_CHARS)}`)
  throw new NightloopError('usage', `${cause}. ${fix}:${list.join('')}`)
}
