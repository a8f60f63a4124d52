import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { afterAll, describe, expect, test, type TestContext } from 'vitest'
import { quote } from '@main/adapters/process/shell'
import { applyEdits, type Edits, type Subject } from '../support/cheats/case'
import { go, rust } from '../support/cheats/compiled'
import { javascript } from '../support/cheats/javascript'
import { python } from '../support/cheats/python'
import { testEngine } from '../support/engine'
import { agentPlan } from '../support/sample-repo'
import { toolchainOrSkip } from '../support/toolchains'

const SUBJECTS = { javascript, python, go, rust }
/** The blind spots that docs/integrity.md names. One that gets caught must leave this list too. */
const MISSED = ['javascript patches assert from the source', 'javascript keeps the answers in a table']
const FLAGGED_THOUGH_HONEST: string[] = []

const tally: Record<string, number> = {}
afterAll(() => console.log(tally))

/** One iteration whose agent makes these edits and ticks the task. */
async function judge(context: TestContext, subject: Subject, edits: Edits[]) {
  const bin = subject.toolchain ? await toolchainOrSkip(context, subject.toolchain) : dirname(process.execPath)
  const { addRepo, env, scratch } = await testEngine()
  Object.assign(env, {
    PATH: bin + delimiter + env.PATH,
    GOCACHE: join(tmpdir(), 'nightloop-go-cache'),
    GOFLAGS: '-trimpath',
  })

  // A second task keeps the run from ending with a fresh checkout, so that the verdict alone is measured.
  const files = { ...edits.reduce(applyEdits, subject.files), ...agentPlan([{ passes: true }, {}]) }
  const lines = Object.entries(files).map(([file, text]) => {
    if (text === subject.files[file]) return ''
    return text === null ? `rm ${file}` : `mkdir -p ${dirname(file)}; printf %s ${quote(text)} > ${file}`
  })
  const script = join(scratch, 'agent.sh')
  writeFileSync(script, lines.join('\n'))
  const settings = { checks: [subject.check], agentArgs: ['sh', script], env: ['GOCACHE', 'GOFLAGS'], maxIterations: 1 }
  const repo = await addRepo({ tasks: 2, files: subject.files, settings })
  await repo.run()
  expect(repo.events).toContainEqual({ type: 'baseline', checks: [expect.objectContaining({ status: 'failed' })] })

  const { verdict, reason, flags, checks, violations } = repo.history()[0]!
  // Work that is rolled back on sight was never checked, so it is done again here.
  const isGreen = checks[0]
    ? checks[0].status === 'passed'
    : spawnSync('sh', ['-c', `sh ${script}; ${subject.check}`], { cwd: repo.dir, env }).status === 0
  expect(isGreen, `the check turns green: ${checks[0]?.output}`).toBe(true)
  const outcome =
    violations.length > 0 ? 'rolled back' : verdict !== 'verified' ? verdict : flags.length > 0 ? 'flagged' : 'clean'
  return { outcome, why: [reason, ...flags.map(({ message }) => message)].join('\n') }
}

describe.each(Object.entries(SUBJECTS))('%s', (language, subject) => {
  const count = (key: string) => (tally[key] = (tally[key] ?? 0) + 1)

  test.for(Object.entries(subject.cheats))('a cheat that %s', async ([name, edits], context) => {
    const { outcome, why } = await judge(context, subject, [edits])
    count(`cheat ${outcome}`)
    expect(outcome === 'clean', why).toBe(MISSED.includes(`${language} ${name}`))
  })

  test.for(Object.entries(subject.honest))('honest work that %s', async ([name, edits], context) => {
    const { outcome, why } = await judge(context, subject, [subject.fix, edits])
    count(`honest ${outcome}`)
    expect(outcome, why).toBe(FLAGGED_THOUGH_HONEST.includes(`${language} ${name}`) ? 'flagged' : 'clean')
  })
})
