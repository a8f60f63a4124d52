import { mkdtemp, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { UNKNOWN_USAGE, type Usage } from '@shared/model/agent'
import type { CheckResult, Finding, Iteration, Snapshot } from '@shared/model/iteration'
import { proveTests } from '@main/adapters/checks'
import { failingChecks, judge, judgeBeforeChecks, type Facts, type Judgement, type TurnEnd } from '@main/rules/verdict'
import { retakeSnapshot } from '../checkout/sandboxed'
import { checkCommands, noteMadeByChecks, runChecksInSandbox } from './checking'
import { inspect, type Inspection } from './inspect'
import { askSecondOpinion } from './second-opinion'
import type { RunContext } from '../run/context'

export interface Weighing {
  judgement: Judgement
  checks: CheckResult[]
  failedBefore: string[]
  violations: Finding[]
  flags: Finding[]
  /** The checkout after the checks, where any ran. */
  checked: Snapshot | null
  /** Of the second opinion. */
  usage: Usage
}

/** Gathers as much evidence as the verdict needs, the cheapest first, and gives the verdict. */
export async function weigh(context: RunContext, begun: Iteration, found: Inspection, end: TurnEnd): Promise<Weighing> {
  const { checkout, settings, signal } = context
  const facts: Facts = {
    end,
    violations: found.violations,
    // The first iteration of a feature list is there to write the plan.
    realChanges: found.changes.length > 0 || (found.planBefore.needsInitializer && !found.planAfter?.needsInitializer),
    worked: found.ownChanges.length > 0,
    ticked: found.ticked,
    bareTicksAreWork: found.planBefore.format === 'features',
    checks: [],
    failedBefore: failingChecks(checkout.ledger.value.accepted?.checks ?? []).map(({ command }) => command),
    objections: null,
  }
  const flags = [...found.flags]
  let usage = UNKNOWN_USAGE
  let checked: Snapshot | null = null

  if (!judgeBeforeChecks(facts)) {
    facts.checks = await runChecksInSandbox(context, checkCommands(checkout, settings), 'Running checks')
    if (settings.proveTests && found.newTests.length > 0 && judge(facts).verdict === 'verified' && !signal.aborted) {
      flags.push(...(await proveNewTests(context, found)))
    }
    const finished = found.planBefore.tasks.filter(({ id }) => found.ticked.includes(id))
    if (settings.secondOpinion && finished.length > 0 && judge(facts).credits && !signal.aborted) {
      const opinion = await askSecondOpinion(context, settings.secondOpinion, finished, found)
      facts.objections = opinion.objections
      flags.push(...opinion.flags)
      usage = opinion.usage
    }
    if (facts.checks.length > 0) {
      // The checks run the agent's code, so what they change is held to the same rules.
      checked = await retakeSnapshot(context, 'checked', found.after)
      await noteMadeByChecks(checkout, found.after, checked)
      if (checked.tree !== found.after.tree) facts.violations = (await inspect(context, begun, checked)).violations
    }
    if (signal.aborted)
      facts.end = { kind: 'interrupted', reason: 'You stopped the run while this work was being checked.' }
  }
  return {
    judgement: judge(facts),
    checks: signal.aborted ? [] : facts.checks,
    failedBefore: facts.failedBefore,
    violations: facts.violations,
    flags,
    checked,
    usage,
  }
}

async function proveNewTests(context: RunContext, found: Inspection): Promise<Finding[]> {
  const { checkout, settings, session, workspace, signal } = context
  context.show('Trying the new tests on the old code')
  const scratchDir = await mkdtemp(join(session.tmpDir, 'proof-'))
  try {
    return await proveTests({
      ...checkout.record.location,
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
