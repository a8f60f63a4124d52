import { listed } from '@shared/format'
import type { CheckResult, Finding, Snapshot } from '@shared/model/iteration'
import { fenced } from '@main/rules/brief'
import { judge } from '@main/rules/verdict'
import { checkCommands, runChecksInSandbox } from '../checkout/checks'
import { changedPaths } from '../checkout/git-queries'
import { retakeSnapshot, takeSnapshot } from '../checkout/sandboxed'
import { setUpWorktree } from '../checkout/worktrees'
import { gatherEvidence } from '../iteration/gather-evidence'
import { inspectSnapshot } from '../iteration/inspect'
import type { Decision } from '../iteration/record-verdict'
import { commonPlanOf, copyOnDisk, copyWith, mergeCopies, planTextsAt, type PlanCopy } from '../project/worktree-plan'
import type { RunContext } from '../run/context'
import { acceptLanePlan, byPath, moveLane, snapshotAt } from './move-lane'
import type { Tip } from './target'

const MAX_CONFLICT_CHARS = 12_000

/** The plan as the lane's agent left it. Its work has been accepted, so the plan can be read. */
export function lanePlan({ checkout }: RunContext, { found }: Decision): PlanCopy {
  const copy = copyOnDisk(checkout, found.planBefore.file)
  if (!copy) throw new Error('The plan in the lane cannot be read.')
  return copy
}

/** The lane's work copied onto `onto`, or the files that conflict. The plan is merged by meaning. Nothing is moved. */
export async function replayOnto(
  context: RunContext,
  decision: Decision,
  onto: Tip,
): Promise<Tip | { conflicts: string[] }> {
  const { checkout, workspace } = context
  const { prefix } = checkout.location
  const [from, to] = [decision.found.base.head ?? onto.commit, decision.found.after.head ?? onto.commit]
  const mine = lanePlan(context, decision)
  const start = commonPlanOf(checkout).load() ?? {}
  const copy = copyWith(onto.copy.plan, await mergeCopies(start, onto.copy, mine.texts))
  if (from === to) return { commit: onto.commit, copy }
  if (from === onto.commit && (await checkout.reader.isAncestor(from, to))) return { commit: to, copy }

  const [changed, committed] = await Promise.all([
    changedPaths(checkout, from, to),
    planTextsAt(checkout, onto.commit, mine.plan),
  ])
  const planFiles = new Set(
    [start, mine.texts, copy.texts].flatMap((texts) => Object.keys(texts)).map((file) => prefix + file),
  )
  // The commit gets the agent's changes to the plan, and none of the user's that are uncommitted.
  const merged = await mergeCopies(start, { plan: mine.plan, texts: { ...start, ...committed } }, mine.texts)
  const touched = changed.filter((path) => planFiles.has(path)).map((path) => path.slice(prefix.length))
  const renamed =
    touched.length === 0 ? [] : Object.keys(merged).filter((file) => !(file in start || file in mine.texts))
  const texts = byPath(
    context,
    Object.fromEntries([...touched, ...renamed].map((file) => [file, merged[file] ?? null])),
  )
  const { tip, conflicts } = await workspace.rebase({
    from,
    to,
    onto: onto.commit,
    skip: (path) => planFiles.has(path),
    texts,
  })
  return conflicts.length > 0 ? { conflicts } : { commit: tip, copy }
}

/**
 * Moves the lane to the replayed work and judges it there, against `onto`. A second opinion is not bought again.
 * `checksOf` gives the results of the checks on `onto`, and may ask for them to be run.
 */
export async function judgeOnTip(
  context: RunContext,
  first: Decision,
  onto: Tip,
  replayed: Tip,
  checksOf: (runThere: () => Promise<CheckResult[]>) => Promise<CheckResult[]>,
): Promise<Decision> {
  const { checkout, signal } = context
  const now = first.evidence.checked ?? first.found.after
  const [base, work] = await Promise.all([snapshotAt(context, onto, now), snapshotAt(context, replayed, now)])
  const moveTo = async (snapshot: Snapshot): Promise<void> => {
    await moveLane(context, await retakeSnapshot(context, 'before-move', now), snapshot)
    await setUpWorktree(context, signal)
  }
  const checks = await checksOf(async () => {
    await moveTo(base)
    return runChecksInSandbox(context, checkCommands(checkout, context.settings), 'Checking the tip')
  })
  const begun = { ...first.begun, base, before: base }
  checkout.services.store.transaction(() => {
    checkout.history.save(begun)
    checkout.state.apply({ type: 'landing', accepted: { snapshot: base, checks }, work })
    acceptLanePlan(context, onto.copy)
  })
  await moveTo(work)

  const again = { ...context, settings: { ...context.settings, secondOpinion: null, proveTests: false } }
  const found = await inspectSnapshot(again, begun, { ...first.found, after: await takeSnapshot(context, 'replayed') })
  const evidence = await gatherEvidence(again, begun, found, { kind: 'finished' })
  const flags = distinct([...first.evidence.flags, ...evidence.flags])
  return {
    begun,
    found,
    evidence: { ...evidence, flags, usage: first.evidence.usage },
    judgement: judge(evidence.facts),
  }
}

/** The work is set aside, and the next attempt starts from the new tip with what it needs to do it again. */
export async function conflictDecision(
  { checkout }: RunContext,
  decision: Decision,
  files: string[],
): Promise<Decision> {
  const { base, after } = decision.found
  const reason = `The work conflicts with what has landed since, in ${listed(files)}.`
  const patch = await checkout.reader.patch(base.commit, after.commit, files)
  const feedback = [
    `The last attempt passed its checks. ${reason} You are on the new tip, without that work.`,
    `Bring it back with \`git cherry-pick ${base.head}..${after.head}\`, and resolve the conflict so that both sides keep working. It changed those files like this:`,
    fenced(patch.slice(0, MAX_CONFLICT_CHARS)),
  ].join('\n\n')
  const uncommittable = files.map((file): Finding => ({
    kind: 'merge-conflict',
    file,
    line: null,
    message: `${file} conflicts with the tip.`,
  }))
  return {
    ...decision,
    evidence: { ...decision.evidence, facts: { ...decision.evidence.facts, uncommittable } },
    judgement: {
      verdict: 'rejected',
      reason,
      feedback,
      action: 'set-aside',
      credits: false,
      usesAttempt: true,
      progress: 'neutral',
    },
  }
}

function distinct(findings: Finding[]): Finding[] {
  return [
    ...new Map(findings.map((finding) => [[finding.kind, finding.file, finding.message].join('\n'), finding])).values(),
  ]
}
