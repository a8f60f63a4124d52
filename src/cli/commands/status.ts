import type { Command } from 'commander'
import type { EngineKind, EngineProcess } from '@shared/contract/wire'
import { STATE_LABELS } from '@shared/labels'
import { ActiveRun, type LaneStatus, type RepoState, type RepoStatus } from '@shared/model/status'
import { taskName } from '@shared/task-names'
import type { OfflineStatus } from '@main/engine'
import { attachEngine } from '@main/api/host/attach-engine'
import { dataFolder } from '@main/api/host/data-folder'
import { print, printJson, printTable, shortPath } from '../output/print'
import { paint, type Span, type Tone } from '../output/text'

const ENGINE_LABELS: Record<EngineKind, string> = {
  app: 'in the app',
  serve: 'in "nightloop serve"',
  background: 'in the background',
}

const STATE_TONES: Record<RepoState, Tone> = {
  idle: 'dim',
  queued: 'plain',
  running: 'accent',
  waiting: 'plain',
  paused: 'plain',
  'needs-you': 'warning',
}

interface Status {
  engine: EngineProcess | null
  repos: (OfflineStatus & Partial<RepoStatus>)[]
}

export function addStatusCommand(program: Command): void {
  program
    .command('status')
    .description('Show every repository and its loop; starts no engine')
    .option('--json', 'Print JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const status = await readStatus(dataFolder())
      if (!json) return show(status)
      const repos = status.repos.map(({ path, state, done, total, name, machine, run }) => {
        return {
          path,
          state,
          done,
          total,
          name,
          machine: machine ?? null,
          ...(run?.lanes.length ? { lanes: run.lanes } : {}),
        }
      })
      printJson({ engine: status.engine, repos })
    })
}

async function readStatus(home: string): Promise<Status> {
  const engine = await attachEngine(home)
  if (!engine) {
    const { readRepoStatuses } = await import('@main/engine')
    return { engine: null, repos: readRepoStatuses(home) }
  }
  const { repos } = await engine.client.call('overview.get', {}).finally(() => engine.close())
  // An engine of an earlier version says nothing of lanes.
  return {
    engine: engine.process,
    repos: repos.map((repo) => ({ ...repo, run: repo.run && ActiveRun.parse(repo.run) })),
  }
}

function laneRow({ lane, activity, current }: LaneStatus): Span[] {
  const task = current ? `#${current.iteration} ${taskName(current)}` : ''
  return [paint('dim', `· lane ${lane}`), paint(current ? 'accent' : 'dim', activity), '', task]
}

function show({ engine, repos }: Status): void {
  if (repos.length === 0) print('No repositories yet. Add one with "nightloop add DIR", or try "nightloop demo".')
  printTable(
    repos.flatMap(({ name, path, machine, state, done, total, activity, problem, run }) => [
      [
        paint('bold', name),
        paint(STATE_TONES[state], activity ?? STATE_LABELS[state]),
        total > 0 ? `${done}/${total}` : '',
        paint('dim', machine ? `${machine}:${path}` : shortPath(path)),
        paint('warning', problem ?? ''),
      ],
      ...(run?.lanes.map(laneRow) ?? []),
    ]),
  )
  print(
    paint(
      'dim',
      engine ? `The engine runs ${ENGINE_LABELS[engine.kind]} (process ${engine.pid}).` : 'No engine is running.',
    ),
  )
}
