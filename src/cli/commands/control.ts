import type { Command } from 'commander'
import type { Client } from '@shared/contract'
import { NightloopError } from '@shared/errors'
import { plural } from '@shared/format'
import { findRepo, withEngine } from '../engine'
import { absolutePath } from '../folders'
import { print } from '../output/print'

type Control = 'stop' | 'pause' | 'resume'

const WORDING: Record<Control, { help: string; done: (loops: string) => string; none: string }> = {
  stop: {
    help: 'Stop a loop and every process that it started',
    done: (loops) => `Stopped ${loops}.`,
    none: 'No loop is running.',
  },
  pause: {
    help: 'Pause a loop once its iteration ends',
    done: (loops) => `Pausing ${loops}. An iteration under way finishes first.`,
    none: 'No loop is running.',
  },
  resume: { help: 'Let a paused loop go on', done: (loops) => `Resumed ${loops}.`, none: 'No loop is paused.' },
}

export function addControlCommands(program: Command): void {
  for (const control of ['stop', 'pause', 'resume'] as const) {
    program
      .command(control)
      .argument('[DIR]')
      .description(WORDING[control].help)
      .option('--all', 'In every repository')
      .action(async (dir: string | undefined, { all }: { all?: boolean }) => {
        if (all && dir !== undefined) throw new NightloopError('usage', 'Give either DIR or --all.')
        const path = absolutePath(dir)
        // Even with no engine there may be work to stop: a new one ends what a crashed one left running.
        const reached = await withEngine((client) =>
          all ? client.call(`runs.${control}`, {}) : controlRepo(client, control, path),
        )
        print(reached > 0 ? WORDING[control].done(plural(reached, 'loop')) : WORDING[control].none)
      })
  }
}

/** A repository with no run of its own stands for its worktrees, where `run --worktree` puts its loop. */
async function controlRepo(client: Client, control: Control, path: string): Promise<number> {
  const repo = await findRepo(client, path)
  if (!repo) return 0
  const own = await client.call(`runs.${control}`, { repoId: repo.id })
  if (own > 0 || repo.run) return own
  const { repos } = await client.call('overview.get', {})
  const worktrees = repos.filter(({ parentId }) => parentId === repo.id)
  const counts = await Promise.all(worktrees.map(({ id }) => client.call(`runs.${control}`, { repoId: id })))
  return counts.reduce((sum, count) => sum + count, 0)
}
