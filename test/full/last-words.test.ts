import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testRepo } from '../support/engine'

const LINES = 16_384
const LINE = 'x'.repeat(63)
const RUNS = 100

test.each(['none', 'builtin'] as const)(
  `with sandbox %s, ${RUNS} runs that print 1 MB and then BLOCKED give ${RUNS} blocks and whole transcripts`,
  { timeout: 1_200_000 },
  async (sandbox) => {
    const script = `yes ${LINE} | head -n ${LINES}; echo "<promise>BLOCKED:run $NIGHTLOOP_ITERATION</promise>"`
    const { repo, engine } = await testRepo({ settings: { sandbox, checks: [], agentArgs: ['sh', '-c', script] } })
    for (let run = 1; run <= RUNS; run++) {
      expect(await repo.run()).toMatchObject({ outcome: 'blocked', message: `run ${run}` })
      const output = readFileSync(join(engine.folders.transcript(repo.id, run), 'output.log'), 'utf8')
      expect(
        output === `${`${LINE}\r\n`.repeat(LINES)}<promise>BLOCKED:run ${run}</promise>\r\n`,
        `transcript ${run}`,
      ).toBe(true)
    }
  },
)
