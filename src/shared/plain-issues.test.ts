import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { z } from 'zod'
import { calls } from './contract'
import { GlobalSettings, RepoSettings } from './model/settings'
import { explainIssues, parsePlainly } from './plain-issues'

function explain(schema: z.ZodType, input: unknown) {
  const { error } = parsePlainly(schema, input)
  return error ? explainIssues(error, (path) => path.findLast((part) => typeof part === 'string')) : ''
}

test.each([
  [{ model: 'm'.repeat(201) }, 'Check “model”: use at most 200 characters.'],
  [{ fallbacks: Array(11).fill({ agent: 'codex', model: null }) }, 'Check “fallbacks”: use at most 10 entries.'],
  [{ plan: '' }, 'Check “plan”: this cannot be empty.'],
  [{ until: '25:00' }, 'Check “until”: use HH:MM, such as 06:30.'],
])('a refusal names the field and the fix: %#', (settings, message) => {
  expect(explain(RepoSettings.partial(), settings)).toBe(message)
})

test('no input to any call or setting is answered in zod’s words', () => {
  const objects = [...Object.values(calls).map(({ input }) => input), RepoSettings, GlobalSettings] as z.ZodObject[]
  const fields = objects.flatMap(({ shape }) => Object.values(shape ?? {}) as z.ZodType[])
  for (const input of fc.sample(fc.jsonValue({ maxDepth: 2 }), { seed: 1, numRuns: 40 })) {
    const said = [...objects, ...fields].map((schema) => explain(schema, input)).join('\n')
    expect(said).not.toMatch(/Invalid |Too (big|small)|Unrecognized|expected \w+, received/)
  }
})
