import type { Command } from 'commander'
import type { Client } from '@shared/contract'
import type { Outcome } from '@shared/model/run'
import type { RepoStatus } from '@shared/model/status'
import { follow, withEngine } from '../engine'
import { EXIT_CODES } from '../exit-codes'
import { watchInterrupts } from '../interrupts'
import { print, shortPath } from '../output/print'
import { describeEvent } from '../output/run-events'
import { paint } from '../output/text'
import { showUi } from '../show-ui'

/** The scripted agent finishes its plans, apart from the question that it means to raise. */
const AS_SCRIPTED: Outcome[] = ['complete', 'decide', 'blocked']

export function addDemoCommand(program: Command): void {
  program
    .command('demo')
    .description('Run sample repositories with a scripted agent; needs no account')
    .option('--headless', 'Show it here instead of in the app')
    .action(({ headless }: { headless?: boolean }) =>
      headless ? runHeadless() : showUi({ onReady: (client) => client.call('demo.start', {}) }),
    )
}

async function runHeadless(): Promise<void> {
  const interrupted = watchInterrupts()
  print('A scripted agent works on sample repositories. No model is called; the edits, checks and commits are real.\n')
  const repos = await withEngine(async (client) => {
    const ids = await client.call('demo.start', {})
    // If the engine is gone, the subscription reports it.
    void interrupted.then(() => Promise.all(ids.map((repoId) => client.call('runs.stop', { repoId })))).catch(() => {})
    return watchRuns(client, ids)
  })

  print()
  for (const { path } of repos) print(paint('dim', shortPath(path)))
  print('Look through the work with "nightloop report", or in the app with "nightloop".')
  const surprise = repos
    .map(({ lastEnding }) => lastEnding?.outcome ?? 'internal')
    .find((one) => !AS_SCRIPTED.includes(one))
  if (surprise) process.exitCode = EXIT_CODES[surprise]
}

async function watchRuns(client: Client, ids: string[]): Promise<RepoStatus[]> {
  const names = new Map<string, string>()
  const ended = follow(client, 'overview', {}, ({ repos }) => {
    const samples = repos.filter(({ id }) => ids.includes(id))
    const width = Math.max(...samples.map(({ name }) => name.length))
    for (const { id, name } of samples) names.set(id, name.padEnd(width))
    return samples.some(({ run }) => run) ? undefined : samples
  })
  for (const repoId of ids) {
    client.subscribe('runs.events', { repoId }, (event) => {
      for (const line of describeEvent(event)) print(paint('dim', `${names.get(repoId) ?? ''} │ `), ...line)
    })
  }
  return ended
}
