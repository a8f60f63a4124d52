import fc from 'fast-check'
import { afterAll, beforeAll, describe, test } from 'vitest'
import { needsLinux } from '../needs'
import { openHost, type Host } from './host'
import { evening, THEMES } from './themes'
import { newModel, openWorld, PLAN_KINDS } from './world'

/** A sequence is many runs long, and one that is given up on would go on beside the next. */
const HANG_MS = 900_000

/** A run comes early in each, so that there is work to act on. */
function sequencesOf(seed: number) {
  const { first, later } = THEMES[seed % THEMES.length]!
  const plan = fc.constantFrom(...PLAN_KINDS, 'committed' as const)
  return fc.record({ plan, evening, night: first, steps: fc.commands([later], { maxCommands: 6, size: 'max' }) })
}

/** Plays the sequences of these seeds. Repeat one with `-t 'sequence 17$'`, and print it with MODEL_DIARY=1, shrink it with MODEL_SHRINK=1. */
export function modelSuite(firstSeed: number, count: number) {
  describe.runIf(needsLinux())('the five invariants hold after every step', { timeout: HANG_MS }, () => {
    let host: Host
    beforeAll(async () => void (host = await openHost()))
    afterAll(() => host.cli.dispose())

    test.each(Array.from({ length: count }, (_, n) => firstSeed + n))('of sequence %i', async (seed) => {
      const property = fc.asyncProperty(sequencesOf(seed), async ({ plan, evening, night, steps }) => {
        const world = await openWorld(host, plan)
        try {
          await fc.asyncModelRun(() => ({ model: newModel(), real: world }), [...evening, night, ...steps])
        } catch (error) {
          if (error instanceof Error) error.message += `\nThe plan is ${plan}.\n${world.diary.join('\n')}`
          throw error
        } finally {
          if (process.env.MODEL_DIARY) console.log(world.diary.join('\n'))
          await world.close()
        }
      })
      await fc.assert(property, {
        seed,
        numRuns: 1,
        unbiased: true,
        includeErrorInReport: true,
        endOnFailure: !process.env.MODEL_SHRINK,
      })
    })
  })
}
