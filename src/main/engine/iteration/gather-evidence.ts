import { mkdtemp, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { UNKNOWN_USAGE, type Usage } from '@shared/model/agent'
import { isClean, type Finding, type Iteration, type Snapshot } from '@shared/model/iteration'
import { proveTests } from '@main/adapters/checks'
import { failingChecks, judge, judgeBeforeChecks, type Facts, type TurnEnd } from '@main/rules/verdict'
import { checkCommands, checkOutputsOf, noteCheckOutputs, runChecksInSandbox } from '../checkout/checks'
import { changedPaths, pathsOf, type PathTest } from '../checkout/git-queries'
import { retakeSnapshot } from '../checkout/sandboxed'
import type { RunContext } from '../run/context'
import { checkCommit } from './check-commit'
import { inspectSnapshot, type Inspection } from './inspect'
import { askSecondOpinion } from './second-opinion'

export interface Evidence {
  facts: Facts
  flags: Finding[]
  /** The checkout after the checks, where any ran. */
  checked: Snapshot | null
  /** Of the second opinion. */
  usage: Usage
}

/** Gathers as much evidence as the verdict needs, the cheapest first. */
export async function gatherEvidence(
  context: RunContext,
  begun: Iteration,
  found: Inspection,
  end: TurnEnd,
): Promise<Evidence> {
  const { checkout, settings, signal } = context
  const facts: Facts = {
    end,
    violations: found.violations,
    uncommittable: found.uncommittable,
    ...countWork(found, () => false),
    ticked: found.ticked,
    bareTicksAreWork: found.planBefore.format === 'features',
    checks: found.hookRefusal ? [found.hookRefusal] : [],
    failedBefore: failingChecks(checkout.state.value.accepted?.checks ?? []).map(({ command }) => command),
    notInCommit: null,
    objections: null,
  }
  const evidence: Evidence = { facts, flags: [...found.flags], checked: null, usage: UNKNOWN_USAGE }
  if (judgeBeforeChecks(facts)) return evidence
  const leadsTo = (verdict: string): boolean => !signal.aborted && judge(facts).verdict === verdict

  const commands = checkCommands(checkout, settings)
  const startedAt = Date.now()
  facts.checks = await runChecksInSandbox(context, commands, 'Running checks')
  if (facts.checks.length > 0) {
    // The checks run the agent's code, so what they change is held to the same rules.
    const checked = (evidence.checked = await retakeSnapshot(context, 'checked', found.after))
    await noteCheckOutputs(checkout, found.after, checked, pathsOf(found.changes))
    if (checked.tree !== found.after.tree) {
      facts.violations = (await inspectSnapshot(context, begun, { ...found, after: checked })).violations
    }
  }
  const isOutput = checkOutputsOf(checkout, startedAt)
  const leftUnclaimed = await unclaimedAndUncommitted(context, found)
  Object.assign(
    facts,
    countWork(found, (path) => isOutput(path) || leftUnclaimed.includes(path)),
  )

  if (leadsTo('verified')) {
    const { notInCommit, flags } = await checkCommit(context, found, commands)
    facts.notInCommit = notInCommit
    evidence.flags.push(...flags)
  }
  if (settings.proveTests && found.newTests.length > 0 && leadsTo('verified')) {
    evidence.flags.push(...(await proveNewTests(context, found)))
  }
  const finished = found.planBefore.tasks.filter(({ id }) => found.ticked.includes(id))
  if (settings.secondOpinion && finished.length > 0 && judge(facts).credits && !signal.aborted) {
    const opinion = await askSecondOpinion(context, settings.secondOpinion, finished, found)
    facts.objections = opinion.objections
    evidence.flags.push(...opinion.flags)
    evidence.usage = opinion.usage
  }
  if (signal.aborted) {
    facts.end = { kind: 'interrupted', reason: 'You stopped the run while this work was being checked.' }
    facts.checks = []
  }
  return evidence
}

function countWork(found: Inspection, isNoWork: PathTest): Pick<Facts, 'realChanges' | 'worked'> {
  // The first iteration of a feature list is there to write the plan.
  const initialized = found.planBefore.needsInitializer && !found.planAfter?.needsInitializer
  return {
    realChanges: initialized || found.changes.some(({ path }) => !isNoWork(path)),
    worked: found.ownChanges.some(({ path }) => !isNoWork(path)),
  }
}

async function unclaimedAndUncommitted({ checkout }: RunContext, { unclaimed, after }: Inspection): Promise<string[]> {
  if (unclaimed.length === 0 || isClean(after)) return []
  return (await changedPaths(checkout, after.head, after.tree)).filter((path) => unclaimed.includes(path))
}

async function proveNewTests(context: RunContext, found: Inspection): Promise<Finding[]> {
  const { checkout, settings, session, workspace, signal } = context
  context.activity.show('Trying the new tests on the old code')
  const scratchDir = await mkdtemp(join(session.tmpDir, 'proof-'))
  try {
    return await proveTests({
      ...checkout.location,
      newTests: found.newTests,
      changes: found.changes,
      checks: checkCommands(checkout, settings),
      exec: session.exec,
      exportTree: (tree, dir) => workspace.exportTree(tree, dir),
      reader: checkout.reader,
      before: found.base.tree,
      after: found.after.tree,
      scratchDir,
      timeoutMs: settings.checkTimeoutMs,
      signal,
    })
  } finally {
    await rm(scratchDir, { recursive: true, force: true })
  }
}
