export type Files = Record<string, string>

/** One turn of the scripted agent. */
export interface Move {
  thought: string
  write: Files
  /** Its final message. */
  says: string
  /** It stops to ask, so it neither ticks nor commits. */
  asks?: boolean
}

export interface SampleTask {
  title: string
  criteria: string[]
  /** Position, from 1, of the task that must be done first. */
  after?: number
  first: Move
  /** Played once the first move has been rejected or its question answered. */
  second?: Move
}

export interface Sample {
  name: string
  format: 'agent' | 'prd' | 'checklist'
  summary: string
  lanes?: number
  files: Files
  tasks: SampleTask[]
}

export const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`

/** A test file for Node's own runner. Each case is a name and an `actual, expected` pair. */
function testFile(module: string, imports: string, cases: Record<string, string>): string {
  const tests = Object.entries(cases).map(
    ([name, pair]) => `test('${name}', () => {\n  assert.deepEqual(${pair})\n})\n`,
  )
  const head = `import assert from 'node:assert/strict'\nimport { test } from 'node:test'\nimport { ${imports} } from '../src/${module}.js'\n`
  return [head, ...tests].join('\n')
}

/** A module that exports one function, with its tests. */
export function feature(module: string, source: string, cases: Record<string, string>): Files {
  const name = /export function (\w+)/.exec(source)?.[1] ?? module
  return { [`src/${module}.js`]: `${source.trim()}\n`, [`test/${module}.test.js`]: testFile(module, name, cases) }
}
