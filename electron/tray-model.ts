import { dotted, formatTime, formatUsage, plural } from '@shared/format'
import { INBOX_LABELS, STATE_LABELS, WAIT_LABELS } from '@shared/labels'
import { iterationsInHand } from '@shared/lanes'
import type { InboxItem } from '@shared/model/inbox'
import type { Overview, RepoState, RepoStatus } from '@shared/model/status'
import { routes } from '@shared/routes'
import { taskName } from '@shared/task-names'
import { SEPARATOR, type Item } from './actions'

const MAX_REPO_LINES = 15
const MAX_NAME_CHARS = 28
const MAX_TEXT_CHARS = 48

/** In the order in which repositories are listed. */
const MARKS: Record<RepoState, string> = {
  'needs-you': '◆',
  running: '●',
  waiting: '◔',
  queued: '◔',
  paused: '‖',
  idle: '○',
}

export type TrayState = 'idle' | 'running' | 'needs-you'

export interface TrayModel {
  state: TrayState
  /** What needs the user or, when nothing does, the loops or the lanes at work. */
  count: number
  summary: string
  items: Item[]
}

export function trayModel({ repos, inbox, usage, machines }: Overview): TrayModel {
  const active = repos.filter((repo) => repo.run)
  const working = active.filter((repo) => !isPaused(repo)).length
  const needing = inbox.length > 0 && `${inbox.length} ${inbox.length === 1 ? 'needs' : 'need'} you`
  const paused = active.length - working
  const agents = active.flatMap(({ run }) => iterationsInHand(run)).length
  const inLanes = active.some(({ run }) => iterationsInHand(run).length > 1)
  const summary =
    dotted(
      needing,
      working > 0 && `${working} running`,
      inLanes && `${agents} tasks at once`,
      paused > 0 && `${paused} paused`,
    ) || 'Idle'
  const order = Object.keys(MARKS)
  const lines = [...repos]
    .sort((a, b) => order.indexOf(a.state) - order.indexOf(b.state))
    .map((repo) => repoLine(repo, inbox))
  const more = lines.splice(MAX_REPO_LINES)
  const canResume = active.some((repo) => isPaused(repo) || repo.run?.pausing)

  const groups: (Item | false)[][] = [
    [
      note(summary),
      (usage.costUsd ?? usage.tokens) !== null && note(`Spent tonight: ${formatUsage(usage)}`),
      ...machines.map(({ host, connected }) => !connected && note(`${clip(host, MAX_NAME_CHARS)} is not connected`)),
    ],
    [
      ...lines,
      more.length > 0 && { label: plural(more.length, 'more repository', 'more repositories'), submenu: more },
    ],
    [
      repos.length === 0 && link('Add a repository…', routes.add),
      repos.length > active.length && { label: 'Start all…', action: { type: 'command', command: 'start-all' } },
      working > 0 && { label: 'Pause all', action: { type: 'pause' } },
      canResume && { label: 'Resume all', action: { type: 'resume' } },
      active.length > 0 && { label: 'Stop all', action: { type: 'stop' } },
    ],
    [
      inbox.length > 0 && link(`Inbox (${inbox.length})`, routes.inbox),
      { label: 'Open Nightloop', action: { type: 'open' } },
      { label: 'Quit Nightloop', action: { type: 'quit' } },
    ],
  ]
  const state = needing ? 'needs-you' : working > 0 ? 'running' : 'idle'
  return { state, count: inbox.length || Math.max(working, agents), summary, items: separated(groups) }
}

function repoLine(repo: RepoStatus, inbox: InboxItem[]): Item {
  const { id: repoId, run } = repo
  const question = inbox.find((item) => item.repoId === repoId)
  const name = clip(repo.name, MAX_NAME_CHARS) + (repo.machine ? ` on ${clip(repo.machine, MAX_NAME_CHARS)}` : '')
  const progress = repo.total > 0 && `${repo.done}/${repo.total}`
  const resumable = isPaused(repo) || run?.pausing
  const submenu = separated([
    [
      question !== undefined && note(clip(question.text, 2 * MAX_TEXT_CHARS)),
      run !== null && note(`Iteration ${run.used} of ${run.maxIterations}`),
      ...(run?.lanes ?? []).map(
        ({ lane, current }) => current !== null && note(`Lane ${lane}: ${clip(taskName(current), MAX_TEXT_CHARS)}`),
      ),
      (repo.usage.costUsd ?? repo.usage.tokens) !== null && note(`Spent tonight: ${formatUsage(repo.usage)}`),
    ],
    [
      question !== undefined && link('Answer…', routes.inbox),
      link('Open', routes.repo(repoId)),
      run ? link('Watch live', routes.repo(repoId, 'live')) : link('History', routes.repo(repoId, 'history')),
    ],
    run
      ? [
          {
            label: resumable
              ? 'Resume'
              : `Pause after ${iterationsInHand(run).length > 1 ? 'these iterations' : 'this iteration'}`,
            action: { type: resumable ? 'resume' : 'pause', repoId },
          },
          { label: 'Stop', enabled: !run.stopping, action: { type: 'stop', repoId } },
        ]
      : // Through the start dialog, which asks before a run that is metered or has no sandbox.
        [{ label: 'Start…', enabled: !repo.problem, action: { type: 'command', command: 'start-all', repoId } }],
  ])
  return {
    label: `${MARKS[repo.state]}  ${dotted(name, progress, clip(doing(repo, question), MAX_TEXT_CHARS))}`,
    submenu,
  }
}

/** Not the agent's activity, which changes by the second: replacing the menu closes it under the pointer. */
function doing(
  { run, state, problem, activity, lastEnding, nextScheduledAt, done, total }: RepoStatus,
  question?: InboxItem,
): string {
  if (run?.stopping) return 'Stopping'
  if (run?.wait) return WAIT_LABELS[run.wait.reason] + (run.wait.until ? ` until ${formatTime(run.wait.until)}` : '')
  const inHand = iterationsInHand(run).length
  if (inHand > 1) return `Working in ${inHand} lanes`
  if (run?.current) return taskName(run.current)
  if (run) return STATE_LABELS[state]
  if (question) return INBOX_LABELS[question.kind]
  if (problem) return activity
  if (nextScheduledAt) return `Starts ${formatTime(nextScheduledAt)}`
  if (lastEnding?.outcome === 'complete' && lastEnding.unverified > 0 && done === total)
    return `Complete, ${lastEnding.unverified} unverified`
  return lastEnding ? activity : STATE_LABELS[state]
}

function isPaused({ run }: RepoStatus): boolean {
  return run?.wait?.reason === 'paused'
}

function separated(groups: (Item | false)[][]): Item[] {
  const filled = groups.map((group) => group.filter((item) => item !== false)).filter((group) => group.length > 0)
  return filled.flatMap((group) => [SEPARATOR, ...group]).slice(1)
}

function note(label: string): Item {
  return { label, enabled: false }
}

function link(label: string, route: string): Item {
  return { label, action: { type: 'open', route } }
}

function clip(text: string, length: number): string {
  const characters = [
    ...text
      .slice(0, 4 * length)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim(),
  ]
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : characters.join('')
}
