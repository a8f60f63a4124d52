import { mkdtemp, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { listed } from '@shared/format'
import { UNKNOWN_USAGE, type Usage } from '@shared/model/agent'
import { isClean, type Finding, type Iteration, type Snapshot } from '@shared/model/iteration'
import { titleOfTest, type Proof } from '@shared/model/test-results'
import { proveTests } from '@main/adapters/checks'
import {
  hasOnlyOldFailures,
  ignoredFailures,
  isBetter,
  isRed,
  isWorse,
  newFailures,
  runOf,
} from '@main/rules/test-results'
import { failingChecks, judge, judgeBeforeChecks, type Facts, type TurnEnd } from '@main/rules/verdict'
import { checkOutputsOf, noteCheckOutputs } from '../checkout/check-outputs'
import { checkCommands, runTests } from '../checkout/checks'
import { changedPaths, pathsOf, type PathTest } from '../checkout/git-queries'
import { retakeSnapshot } from '../checkout/sandboxed'
import { tryHeldOut } from '../evidence/held-out'
import { ignoredWrites, noteIgnoredWrites } from '../evidence/ignored-writes'
import { findLostTests } from '../evidence/lost-tests'
import { findBrokenEnvironment, rerunFailures } from '../evidence/new-failures'
import { tryOldTests } from '../evidence/old-tests'
import { describeChanges } from '../evidence/proof'
import { firmViolations } from '../evidence/suspicions'
import { loadTests } from '../evidence/test-lists'
import { openTrial, type Trial } from '../evidence/trial'
import type { RunContext } from '../run/context'
import { checkCommit } from './check-commit'
import { inspectSnapshot, type Inspection } from './inspect'
import { askSecondOpinion, describeEvidence } from './second-opinion'

export interface Evidence {
  facts: Facts
  flags: Finding[]
  proof: Proof
  /** The checkout after the checks, where any ran. */
  checked: Snapshot | null
  /** Of the second opinion. */
  usage: Usage
}

/** In a lane, work is not blamed for a check that fails only beside another lane's. */
export function gatherEvidence(
  context: RunContext,
  begun: Iteration,
  found: Inspection,
  end: TurnEnd,
): Promise<Evidence> {
  const gather = (): Promise<Evidence> => gatherOnce(context, begun, found, end)
  const failed = ({ facts }: Evidence): boolean => judge(facts).action !== 'accept' && facts.objections === null
  return context.lane?.turns.retryAlone(context, gather, failed) ?? gather()
}

/** Gathers as much evidence as the verdict needs, the cheapest first. */
async function gatherOnce(context: RunContext, begun: Iteration, found: Inspection, end: TurnEnd): Promise<Evidence> {
  const { checkout, settings, signal } = context
  const facts: Facts = {
    end,
    violations: found.violations,
    uncommittable: found.uncommittable,
    ...countWork(found, () => false),
    ticked: found.ticked,
    bareTicksAreWork: ['features', 'issues'].includes(found.planBefore.format),
    checks: found.hookRefusal ? [found.hookRefusal] : [],
    failedBefore:
      found.failedBefore ?? failingChecks(checkout.state.value.accepted?.checks ?? []).map(({ command }) => command),
    newlyFailing: [],
    onlyOldFailures: [],
    brokenEnvironment: null,
    heldOutFailures: [],
    repairFailed: false,
    notInCommit: null,
    objections: null,
  }
  const proof: Proof = { changes: [], oldTests: [], heldOut: null }
  const evidence: Evidence = { facts, flags: [...found.flags], proof, checked: null, usage: UNKNOWN_USAGE }
  const canRun = end.kind === 'finished' && found.uncommittable.length === 0
  if (judgeBeforeChecks({ ...facts, violations: canRun ? firmViolations(checkout, found) : found.violations })) {
    await noteIgnoredWrites(context, begun, found)
    return evidence
  }
  const leadsTo = (verdict: string): boolean => !signal.aborted && judge(facts).verdict === verdict
  const isKept = (): boolean => leadsTo('verified') || leadsTo('unverified')

  const startedAt = Date.now()
  const [before, first] = await Promise.all([
    loadTests(checkout.services.folders, checkout.state.value.accepted?.checks ?? []),
    runTests(context, checkCommands(checkout, settings), 'Running checks'),
    noteIgnoredWrites(context, begun, found),
  ])
  const { after, flaky, flags: flakes } = await rerunFailures(context, before, first)
  facts.checks = after.map(({ result }) => result)
  proof.changes = describeChanges(before, after, flaky)
  evidence.flags.push(...flakes)
  if (after.length > 0) {
    // The checks run the agent's code, so what they change is held to the same rules.
    const checked = (evidence.checked = await retakeSnapshot(context, 'checked', found.after))
    await noteCheckOutputs(checkout, found.after, checked, pathsOf(found.changes))
    if (checked.tree !== found.after.tree) {
      const { violations } = await inspectSnapshot(context, begun, { ...found, after: checked })
      const known = new Set(found.violations.map(({ message }) => message))
      facts.violations = [...found.violations, ...violations.filter(({ message }) => !known.has(message))]
    }
  }
  const isOutput = checkOutputsOf(checkout, startedAt)
  const leftUnclaimed = await unclaimedAndUncommitted(context, found)
  Object.assign(
    facts,
    countWork(found, (path) => isOutput(path) || leftUnclaimed.includes(path)),
  )

  const trial = openTrial(context, begun, found, { before, after })
  await compareResults(trial, begun, facts)
  await examineTests(trial, begun, evidence)
  if (settings.heldOut !== null && isKept()) {
    const { shown, unproven } = await tryHeldOut(trial)
    proof.heldOut = shown
    facts.heldOutFailures = shown?.failed ?? []
    facts.notInCommit = unproven
  }
  // Other lanes and pull requests get only the commits, so in a lane a commit that fails alone is rejected.
  const willLand = context.lane !== undefined && isKept() && facts.realChanges && after.length > 0
  if (leadsTo('verified') || willLand) {
    const { notInCommit, flags } = await checkCommit(trial, isOutput)
    if (!willLand) facts.notInCommit = notInCommit
    else if (notInCommit)
      facts.uncommittable = [{ kind: 'not-in-commit', file: null, line: null, message: notInCommit }]
    evidence.flags.push(...flags)
  }
  if (settings.proveTests && found.newTests.length > 0 && leadsTo('verified')) {
    evidence.flags.push(...(await proveNewTests(context, found)))
  }
  const finished = found.planBefore.tasks.filter(({ id }) => found.ticked.includes(id))
  if (settings.secondOpinion && finished.length > 0 && judge(facts).credits && !signal.aborted) {
    const opinion = await askSecondOpinion(
      context,
      settings.secondOpinion,
      finished,
      found,
      describeEvidence(facts.checks, proof, evidence.flags),
    )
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

async function compareResults(trial: Trial, begun: Iteration, facts: Facts): Promise<void> {
  const pairs = trial.after.map((now) => ({ now, old: runOf(trial.before, now.result.command) }))
  const commandsWhere = (holds: typeof isWorse): string[] =>
    pairs.flatMap(({ old, now }) => (holds(old, now) ? now.result.command : []))
  // A red check that has got worse counts as one that broke.
  const worse = commandsWhere(isWorse)
  facts.failedBefore = facts.failedBefore.filter((command) => !worse.includes(command))
  facts.newlyFailing = pairs.flatMap(({ old, now }) => newFailures(old, now)).map(titleOfTest)
  facts.onlyOldFailures = commandsWhere(hasOnlyOldFailures)
  facts.repairFailed = begun.purpose === 'repair' && trial.after.some(isRed) && commandsWhere(isBetter).length === 0
  if (worse.length === 0) return
  const written = ignoredWrites(trial.context.checkout).map(({ path }) => path)
  facts.brokenEnvironment = await findBrokenEnvironment(trial, begun, written)
}

/** Settles by running what became of the old tests. Work that broke a check is spared it, unless a rollback is at stake. */
async function examineTests(trial: Trial, begun: Iteration, evidence: Evidence): Promise<void> {
  const { context, found, before, after } = trial
  const { checkout, settings } = context
  const { facts, proof } = evidence
  const isBroken = after.some((run) => isWorse(runOf(before, run.result.command), run))
  if (found.testChanges && after.length > 0 && (!isBroken || facts.violations.length > 0)) {
    const { overruled, flags, failures } = await tryOldTests(trial, found.testChanges)
    const stands = (finding: Finding): boolean => !overruled.includes(finding)
    facts.violations = facts.violations.filter(stands)
    evidence.flags = [...evidence.flags.filter(stands), ...flags]
    proof.oldTests = failures
  }
  const ignored = after.flatMap((run) => ignoredFailures(runOf(before, run.result.command), run))
  if (ignored[0]) {
    const message = `\`${ignored[0].command}\` now passes although tests fail: ${listed(ignored.map(titleOfTest))}.`
    facts.violations = [...facts.violations, { kind: 'check-disabled', message, file: null, line: null }]
  }
  if (isBroken || facts.violations.length > 0) return

  const lost = await findLostTests(trial, evidence.flags)
  const isAllowed =
    settings.allowTestChanges || checkout.project.tasks.get(found.planBefore, begun.taskId).allowTestChanges
  evidence.flags.push(...lost.flags, ...(isAllowed ? lost.violations : []))
  if (isAllowed) return
  facts.violations = lost.violations
  facts.newlyFailing = lost.cutShort.map(titleOfTest)
  facts.failedBefore = facts.failedBefore.filter((failed) => !lost.cutShort.some(({ command }) => command === failed))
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
