import { dotted, plural } from '@shared/format'
import { VERDICT_LABELS } from '@shared/labels'
import type { Iteration } from '@shared/model/iteration'
import { markdownLiteral } from '@shared/text'
import { scrub } from '@main/adapters/process/scrub'

const MAX_BODY_CHARS = 60_000
/** A forge closes the issue that follows one of these words when the pull request is merged. */
const CLOSING_WORD = /\b(?:clos|fix|resolv|reopen)\w*(?=:?\s*\S*[#!]\d)/gi

const words = (text: string): string => markdownLiteral(scrub(text)).replace(CLOSING_WORD, '$&\u200b')
const isReverted = ({ review }: Iteration): boolean => review?.decision === 'rejected'

/** The evidence for the iterations whose commits a pull request holds, oldest first. */
export function pullRequestBody(iterations: Iteration[]): string {
  const verified = iterations.filter((one) => one.verdict === 'verified' && !isReverted(one)).length
  const reverted = iterations.filter(isReverted).length
  let body = `Made in ${plural(iterations.length, 'iteration')} of a Nightloop run, ${verified} verified by checks that Nightloop ran itself${reverted ? `, ${reverted} reverted` : ''}.\n`
  for (const [index, iteration] of iterations.entries()) {
    const { taskId, title, commits } = iteration
    const facts = [
      ...(isReverted(iteration) ? ['**Reverted.** It was rejected in review.'] : evidenceOf(iteration)),
      ...(commits.length > 0 ? [`Commits: ${commits.map((id) => id.slice(0, 10)).join(', ')}`] : []),
    ]
    const heading = dotted(taskId && markdownLiteral(taskId), words(title))
    const part = `\n### ${heading}\n\n${facts.map((fact) => `- ${fact}\n`).join('')}`
    if (body.length + part.length > MAX_BODY_CHARS)
      return `${body}\n${plural(iterations.length - index, 'more iteration')} did not fit.\n`
    body += part
  }
  return body
}

function evidenceOf({ verdict, reason, criteria, checks, tests, flags }: Iteration): string[] {
  return [
    `**${verdict ? VERDICT_LABELS[verdict] : 'Running'}.** ${words(reason)}`,
    ...criteria.map((criterion) => `Criterion: ${words(criterion)}`),
    ...checks.map(({ command, status }) => `Check ${status}: ${words(command)}`),
    ...(tests ? [`Tests: ${tests.passed} passed, ${tests.failed} failed, ${tests.skipped} skipped`] : []),
    ...flags.map(
      ({ message, file, line }) =>
        `Flag: ${words(message)}${file ? ` (${markdownLiteral(file)}${line ? `:${line}` : ''})` : ''}`,
    ),
  ]
}
