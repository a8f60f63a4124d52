import { existsSync } from 'node:fs'
import { INBOX_LABELS, OUTCOME_LABELS, STATE_LABELS } from '@shared/labels'
import { AgentId } from '@shared/model/agent'
import type { Outcome } from '@shared/model/run'
import type { Board, Overview, RepoStatus } from '@shared/model/status'
import { currentBranch } from '../git'
import { planWarnings } from '../plans'
import type { RunRecord } from '../storage/runs'
import type { Engine } from './engine'
import { holdsUp } from './inbox'
import { situationOf } from './iteration/look-ahead'
import { countTasks } from './repo/plan-reading'
import type { Repo } from './repo/repo'
import { windowOf } from './scheduler'

export function statusOf(repo: Repo): RepoStatus {
  const { store, night } = repo.services
  const plan = repo.plan.shown
  const records = plan && repo.tasks.of(plan)
  const latest = store.runs.latest(repo.id)
  const totals = night.totals().find(({ repoId }) => repoId === repo.id)
  const opensAt = windowOf(repo, Date.now())?.opensAt
  const { agent, sandbox } = repo.settings()
  return {
    id: repo.id,
    name: repo.name,
    path: repo.path,
    parentId: repo.parent?.id ?? null,
    machine: null,
    demo: repo.record.demo,
    ...stateOf(repo, latest),
    problem: problemOf(repo),
    missing: repo.plan.reading.problem !== null && !existsSync(repo.path),
    format: plan?.format ?? null,
    ...countTasks(plan),
    verified: plan?.tasks.filter(({ id, optional }) => !optional && records?.get(id)?.verified).length ?? 0,
    branch: currentBranch(repo.record.location),
    agent,
    sandbox,
    lastEnding: latest?.ending && latest.endedAt ? { ...latest.ending, at: latest.endedAt } : null,
    nextScheduledAt: opensAt === undefined ? null : new Date(opensAt).toISOString(),
    usage: { tokens: totals?.tokens ?? null, costUsd: totals?.costUsd ?? null },
    msPerTask: totals?.workedMs && totals.tasksFinished ? totals.workedMs / totals.tasksFinished : null,
    revision: repo.revision,
  }
}

function stateOf(repo: Repo, latest: RunRecord | null): Pick<RepoStatus, 'state' | 'activity' | 'run'> {
  const going = repo.run?.status()
  const item = repo.services.inbox.items.find((open) => open.repoId === repo.id && holdsUp(open))
  if (going?.run.wait?.reason === 'login') return { ...going, state: 'needs-you' }
  if (going && !(going.state === 'paused' && item?.kind === 'held-up')) return going
  const run = going?.run ?? null
  if (repo.recovering) return { state: 'running', activity: 'Recovering', run }
  if (item) return { state: 'needs-you', activity: INBOX_LABELS[item.kind], run }
  if (latest && !latest.ending) return { state: 'paused', activity: 'Interrupted', run }
  return { state: 'idle', activity: idleActivity(repo, latest?.ending?.outcome), run }
}

/** How the last run ended stops being the news once the repository cannot start, or has open tasks again. */
function idleActivity(repo: Repo, outcome: Outcome | undefined): string {
  if (problemOf(repo)) return existsSync(repo.path) ? 'No usable plan' : 'Folder missing'
  if (!outcome) return 'Not started'
  const { done, total } = countTasks(repo.plan.shown)
  return outcome === 'complete' && done < total ? STATE_LABELS.idle : OUTCOME_LABELS[outcome]
}

function problemOf(repo: Repo): string | null {
  return repo.ledger.value.needsSetUp ? null : (repo.plan.reading.problem?.message ?? null)
}

export function overviewOf({ repos, inbox, settings, night, fleet, store }: Engine): Overview {
  return {
    repos: repos.all().map(statusOf),
    inbox: [...inbox.items],
    settings: settings.value,
    nightStartedAt: night.startedAt,
    usage: night.spent(),
    quotas: AgentId.options.flatMap((agent) => {
      const { quota } = fleet.gate(agent)
      if (!quota || quota.until < Date.now()) return []
      return {
        agent,
        used: quota.used,
        resetsAt: quota.resetsAt === null ? null : new Date(quota.resetsAt).toISOString(),
      }
    }),
    unreviewed: store.iterations.countUnreviewed(),
    machines: [],
  }
}

export function boardOf(repo: Repo): Board {
  const plan = repo.plan.shown
  const { problem, candidates } = repo.plan.reading
  const situation = plan && situationOf(repo, plan)
  return {
    plan,
    problem,
    candidates,
    chosen: repo.settings().plan !== null,
    warnings: plan ? planWarnings(plan) : [],
    records: Object.fromEntries(situation?.records ?? []),
    next: situation?.next?.id ?? null,
  }
}
