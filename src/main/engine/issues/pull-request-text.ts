import type { Iteration } from '@shared/model/iteration'
import { pullRequestBody } from './evidence'

/** GitHub's limit, less room for the notes. */
const MAX_DESCRIPTION_CHARS = 62_000
const NOTE = /<!-- nightloop: ([\w -]*) -->/g

/** Each addition to a description ends with an unseen note of what it covers, for a data folder that has no record. */
export function keysIn(description: string): string[] {
  return [...description.matchAll(NOTE)].flatMap(([, keys = '']) => keys.split(' '))
}

/** Text is only ever added, so what people write there stays. Adding the same iterations again changes nothing. */
export function withEvidence(description: string, iterations: Iteration[], handled: string[]): string {
  const noted = keysIn(description)
  const keyOf = ({ repoId, iteration }: Iteration): string => `iteration-${repoId}-${iteration}`
  const fresh = iterations.filter((one) => !noted.includes(keyOf(one)))
  const keys = [...fresh.map(keyOf), ...handled.filter((key) => !noted.includes(key))]
  if (fresh.length === 0) return description
  const evidence = `${noted.length > 0 ? '## Follow-up\n\n' : ''}${pullRequestBody(fresh)}\n`
  const fits = description.length + evidence.length <= MAX_DESCRIPTION_CHARS
  return `${description.trimEnd()}\n\n${fits ? evidence : ''}<!-- nightloop: ${keys.join(' ')} -->\n`
}
