import type { Finding, Iteration } from '@shared/model/iteration'
import { titleOfTest, type Proof } from '@shared/model/test-results'
import { describeFailures, fenced } from './brief'
import { brokenChecks, type Judgement } from './verdict'

const QUOTED_TESTS = 5

/**
 * What the next attempt at the task is told of this one. An interruption or a question leaves earlier feedback standing.
 * It does not say where the work is, which can still change: the brief adds that.
 */
export function feedbackFor(
  iteration: Iteration,
  { verdict, reason }: Judgement,
  earlier: string | null,
): string | null {
  if (verdict === 'interrupted' || verdict === 'blocked') return earlier ?? 'The last attempt did not finish.'
  if (verdict === 'failed') return reason
  if (verdict === 'no-progress') return `The last iteration made no progress. ${reason}`
  if (verdict !== 'rejected') return null
  const cause =
    iteration.violations.length > 0
      ? ['The last attempt was rejected:', ...iteration.violations.map(describeFinding)].join('\n')
      : `The last attempt was rejected. ${reason}`
  return [cause, ...describeTests(iteration.proof), describeFailures(brokenChecks(iteration))]
    .filter(Boolean)
    .join('\n\n')
}

function describeTests(proof: Proof | undefined): string[] {
  const failing = proof?.changes.find(({ change }) => change === 'newly-failing')?.tests ?? []
  const heldOut = proof?.heldOut?.failed ?? []
  return [
    ...failing
      .slice(0, QUOTED_TESTS)
      .map((test) => `${titleOfTest(test)} (${test.file}) fails:\n\n${fenced(test.output)}`),
    heldOut.length === 0
      ? ''
      : [
          'These tests are kept from you. Make the code right for every input:',
          ...heldOut.map((name) => `- ${name}`),
        ].join('\n'),
  ]
}

export function describeFinding({ file, line, message }: Finding): string {
  return `- ${message}${file ? ` (${file}${line ? `:${line}` : ''})` : ''}`
}
