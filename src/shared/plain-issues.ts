import type { z } from 'zod'

type Issue = z.core.$ZodRawIssue

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
}
const MAX_NAMED = 3

function sized(origin: string, size: number | bigint): string {
  const figure = size.toLocaleString('en-US')
  if (origin === 'string') return `${figure} ${size === 1 ? 'character' : 'characters'}`
  return origin === 'array' ? `${figure} ${size === 1 ? 'entry' : 'entries'}` : figure
}

/** What to do about it, as a clause. A schema's own message is written the same way, and wins. */
function adviceOn(issue: Issue): string {
  switch (issue.code) {
    case 'too_big':
      return `use ${issue.inclusive === false ? 'less than' : 'at most'} ${sized(issue.origin, issue.maximum)}`
    case 'too_small':
      if (issue.origin === 'string' && issue.minimum === 1) return 'this cannot be empty'
      return `use ${issue.inclusive === false ? 'more than' : 'at least'} ${sized(issue.origin, issue.minimum)}`
    case 'invalid_type':
      if (issue.input === undefined) return 'this is missing'
      return issue.input === null ? 'this cannot be empty' : `use ${TYPES[issue.expected] ?? 'another kind of value'}`
    case 'invalid_value':
      return `use one of ${issue.values.map(String).join(', ')}`
    case 'invalid_format':
      return issue.format === 'url'
        ? 'use an address that starts with https:// or http://'
        : 'write it in the usual form'
    case 'unrecognized_keys':
      return `leave out ${issue.keys.join(', ')}, which this version does not know`
    default:
      return 'use another value'
  }
}

/** `safeParse` with our words in place of zod's. For whatever a user, a script or an agent wrote. */
export function parsePlainly<T>(schema: z.ZodType<T>, input: unknown): z.ZodSafeParseResult<T> {
  return schema.safeParse(input, { error: adviceOn })
}

export function asSentence(clause: string): string {
  return `${clause.replace(/^./, (first) => first.toUpperCase()).replace(/\.$/, '')}.`
}

/** A sentence for each of the first few issues of `parsePlainly`. `nameOf` names the field at a path. */
export function explainIssues({ issues }: z.ZodError, nameOf: (path: PropertyKey[]) => string | undefined): string {
  const sentences = issues.map(({ path, message }) => {
    const name = nameOf(path)
    return asSentence(name ? `check “${name}”: ${message}` : message)
  })
  return [...new Set(sentences)].slice(0, MAX_NAMED).join(' ')
}
