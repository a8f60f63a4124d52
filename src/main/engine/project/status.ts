import { existsSync } from 'node:fs'
import { endingLabel, INBOX_LABELS, STATE_LABELS } from '@shared/labels'
import { AgentId } from '@shared/model/agent'
import type { InboxItem } from '@shared/model/inbox'
import type { RunEnding } from '@shared/model/run'
import type { Board, Overview, RepoStatus } from '@shared/model/status'
import { currentBranch } from '@main/adapters/git'
import { planWarnings } from '@main/adapters/plans'
import type { RunRecord } from '@main/adapters/storage/runs'
import type { Engine } from '../engine'
import { uncountedBy } from '../run/conditions'
import { extensionOf } from '../run/extend'
import { countsOf } from './counts'
import { holdsUp, isQuestion } from './inbox'
import { situationOf } from './situation'
import { countTasks } from '../plan/plan-reading'
import type { Checkout } from '../checkout/checkout'
import { unconfirmedBy, windowOf } from '../fleet/scheduler'

export function statusOf(checkout: Checkout): RepoStatus {
  const { store, night } = checkout.services
  const plan = checkout.plan.shown
  const latest = store.runs.latest(checkout.id)
  const deadline = (checkout.run && latest?.request.deadline) ?? null
  const extension = extensionOf(checkout, latest)
  const totals = night.totals().find(({ repoId }) => repoId === checkout.id)
  const opensAt = windowOf(checkout, Date.now())?.opensAt
  const { agent, sandbox } = checkout.settings()
  return {
    id: checkout.id,
    name: checkout.name,
    path: checkout.path,
    parentId: checkout.parent?.id ?? null,
    machine: null,
    demo: checkout.record.demo,
    ...stateOf(checkout, latest),
    problem: problemOf(checkout),
    missing: checkout.plan.reading.problem !== null && !existsSync(checkout.path),
    format: plan?.format ?? null,
    ...countsOf(checkout),
    steering: checkout.project.steering.waiting(),
    ...(deadline !== null && { deadline: new Date(deadline).toISOString() }),
    ...(extension && { extension: extension.label }),
    ...(opensAt !== undefined && unconfirmedBy(checkout) && { unconfirmed: true }),
    unpriced: uncountedBy(checkout.settings()).dollars,
    branch: currentBranch(checkout.location),
    agent,
    sandbox,
    lastEnding: latest?.ending && latest.endedAt ? { ...latest.ending, at: latest.endedAt } : null,
    nextScheduledAt: opensAt === undefined ? null : new Date(opensAt).toISOString(),
    usage: { tokens: totals?.tokens ?? null, costUsd: totals?.costUsd ?? null },
    msPerTask: totals?.workedMs && totals.tasksFinished ? totals.workedMs / totals.tasksFinished : null,
    revision: checkout.project.revision,
  }
}

function stateOf(checkout: Checkout, latest: RunRecord | null): Pick<RepoStatus, 'state' | 'activity' | 'run'> {
  const going = checkout.run?.status()
  const item = checkout.services.inbox.items.find((open) => open.repoId === checkout.id && holdsUp(open))
  if (going?.run.wait?.reason === 'login') return { ...going, state: 'needs-you' }
  if (going && !(going.state === 'paused' && item?.kind === 'held-up')) return going
  const run = going?.run ?? null
  if (checkout.recovering) return { state: 'running', activity: 'Recovering', run }
  if (item) return { state: 'needs-you', activity: INBOX_LABELS[item.kind], run }
  if (latest && !latest.ending) return { state: 'paused', activity: 'Interrupted', run }
  return { state: 'idle', activity: idleActivity(checkout, latest?.ending), run }
}

/** How the last run ended stops being the news once the repository cannot start, or has open tasks again. */
function idleActivity(checkout: Checkout, ending?: RunEnding | null): string {
  if (problemOf(checkout)) return existsSync(checkout.path) ? 'No usable plan' : 'Folder missing'
  if (!ending) return 'Not started'
  const { done, total } = countTasks(checkout.plan.shown)
  return ending.outcome === 'complete' && done < total ? STATE_LABELS.idle : endingLabel(ending)
}

function problemOf(checkout: Checkout): string | null {
  return checkout.facts.value.needsSetUp ? null : (checkout.plan.reading.problem?.message ?? null)
}

export function overviewOf({ checkouts, inbox, settings, night, fleet, store }: Engine): Overview {
  return {
    repos: checkouts.all().map(statusOf),
    inbox: inbox.items.map((item) => (isParked(checkouts, item) ? { ...item, parked: true } : item)),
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

function isParked(checkouts: Engine['checkouts'], item: InboxItem): boolean {
  const project = isQuestion(item) && item.taskId !== null && checkouts.projectOf(item.repoId ?? '')
  const plan = project && project.checkouts.find(({ id }) => id === item.repoId)?.plan.shown
  return !!plan && project.tasks.get(plan, item.taskId).parked !== null
}

export function boardOf(checkout: Checkout): Board {
  const plan = checkout.plan.shown
  const { problem, candidates } = checkout.plan.reading
  const situation = plan && situationOf(checkout, plan)
  return {
    plan,
    problem,
    candidates,
    chosen: checkout.settings().plan !== null || checkout.plan.reading.byBranch,
    warnings: plan ? planWarnings(plan) : [],
    records: Object.fromEntries(situation?.records ?? []),
    next: situation?.next?.id ?? null,
  }
}
