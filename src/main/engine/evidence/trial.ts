import type { Iteration } from '@shared/model/iteration'
import type { CheckRun } from '@main/rules/test-results'
import type { Inspection } from '../iteration/inspect'
import type { RunContext } from '../run/context'
import { checkCopy } from './copy'

const BUILDS = /build|compile|generate|codegen/
const ONLY_READS = /lint|format|prettier|typecheck|\btsc\b|\bvet\b|clippy|ruff|mypy/

/** An iteration's work with the checks' results before and after it, and copies to compare other copies with. */
export interface Trial {
  context: RunContext
  found: Inspection
  before: CheckRun[]
  after: CheckRun[]
  /** The checks that run tests or might, with the builds that they may need. */
  testCommands: string[]
  /** Those checks on a copy of the work, and on one of the last accepted state. Each is run at most once. */
  copyOfWork(): Promise<CheckRun[]>
  copyOfBase(): Promise<CheckRun[]>
}

export function openTrial(
  context: RunContext,
  begun: Iteration,
  found: Inspection,
  { before, after }: Pick<Trial, 'before' | 'after'>,
): Trial {
  const reporting = [...before, ...after].flatMap(({ result, tests }) => (tests.length > 0 ? result.command : []))
  const runsTests = (command: string): boolean =>
    reporting.includes(command) || BUILDS.test(command) || !ONLY_READS.test(command)
  const commands = after.map(({ result }) => result.command).filter(runsTests)
  let work: Promise<CheckRun[]> | undefined
  let base: Promise<CheckRun[]> | undefined
  return {
    context,
    found,
    before,
    after,
    testCommands: commands,
    copyOfWork: () =>
      (work ??= checkCopy(context, { doing: 'Checking a copy', commands, tree: found.after.tree, now: found.after })),
    copyOfBase: () => (base ??= checkBase(context, begun, found, commands)),
  }
}

export function checkBase(
  context: RunContext,
  begun: Iteration,
  found: Inspection,
  commands: string[],
): Promise<CheckRun[]> {
  return checkCopy(context, {
    doing: 'Checking the last accepted state',
    commands,
    tree: found.base.tree,
    now: found.after,
    notAfterMs: Date.parse(begun.startedAt),
  })
}
