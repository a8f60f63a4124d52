import { once } from 'node:events'
import type { Command } from 'commander'
import { NightloopError } from '@shared/errors'
import { holdsCheckout } from '@shared/lanes'
import { registeredRepo, withEngine } from '../engine'
import { folderAndRest } from '../folders'
import { print, printAside } from '../output/print'
import { textOf } from '../output/text'

export function addIterationCommands(program: Command): void {
  program
    .command('log')
    .arguments('[DIR] [N]')
    .description("Print iteration N's transcript, or the latest one's")
    .action((_dir, _number, _flags, command: Command) => log(...folderAndIteration(command)))
  program
    .command('undo')
    .arguments('[DIR] [N]')
    .description("Revert iteration N's work in a new commit, and reopen its task")
    .option('--note <TEXT>', 'What the next attempt should do differently', '')
    .action((_dir, _number, { note }: { note: string }, command: Command) => undo(...folderAndIteration(command), note))
}

function folderAndIteration(command: Command): [path: string, iteration: number | undefined] {
  const [path, [typed]] = folderAndRest(command.args)
  if (typed === undefined) return [path, undefined]
  const number = /^#?([1-9]\d{0,8})$/.exec(typed)?.[1]
  if (number) return [path, Number(number)]
  const what = command.args.length === 1 ? 'neither a folder nor' : 'not'
  throw new NightloopError('usage', `“${typed}” is ${what} the number of an iteration. "nightloop history" lists them.`)
}

async function log(path: string, number: number | undefined): Promise<void> {
  await withEngine(async (client) => {
    const { id: repoId } = await registeredRepo(client, path)
    let page = await client.call('transcript.text', { repoId, iteration: number })
    for (;;) {
      if (!process.stdout.write(textOf(page.text))) await once(process.stdout, 'drain')
      if (page.next === null) return
      page = await client.call('transcript.text', { repoId, iteration: page.iteration, from: page.next })
    }
  })
}

async function undo(path: string, iteration: number | undefined, note: string): Promise<void> {
  if (iteration === undefined) throw new NightloopError('usage', 'Name the iteration: nightloop undo DIR N')
  await withEngine(async (client) => {
    const repo = await registeredRepo(client, path)
    if (holdsCheckout(repo.run)) printAside('Waiting for the iteration under way to end…')
    print((await client.call('review.reject', { repoId: repo.id, iteration, note })).message)
  })
}
