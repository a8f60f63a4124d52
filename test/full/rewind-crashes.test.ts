import { expect, onTestFinished, test, vi } from 'vitest'
import { openHost } from '../support/model/host'
import { checkInvariants, fingerprint } from '../support/model/oracle'
import { USER_ACTIONS } from '../support/model/user'
import { newModel, openWorld } from '../support/model/world'
import { needsLinux } from '../support/needs'
import { processesIn } from '../support/served-engine'

test.runIf(needsLinux()).each([
  ['committed', 'again'],
  ['untracked', 'again'],
  ['committed', 'back'],
] as const)(
  'a rewind that is killed at any git command is reported. With the plan %s, the user then goes %s',
  { timeout: 900_000 },
  async (plan, goes) => {
    const host = await openHost()
    onTestFinished(() => host.cli.dispose())
    let reports = 0
    for (let gitCalls = 1, killed = true; killed; gitCalls++) {
      const [model, world] = [newModel(), await openWorld(host, plan)]
      await new Promise((resolve) => {
        const input = { path: world.dir, overrides: { maxIterations: 2 }, env: host.cli.env }
        host.client.subscribe('runs.attend', input, (event) => event.type === 'run-ended' && resolve(event))
      })
      for (const action of ['commit', 'edit', 'edit-plan']) await USER_ACTIONS[action]!(model, world, 0)
      const rewind = () => world.ask('review.rewind', { repoId: world.id, iteration: 2, to: 'before' })

      const before = fingerprint(world)
      killed = await host.killDuring(gitCalls, rewind)
      if (killed) {
        await vi.waitUntil(() => processesIn(host.cli.scratch).length === 0, { timeout: 60_000 })
        await host.revive()
        const [recorded] = await host.client.call('review.rewinds', { repoId: world.id })
        const isHistoryTrue = async () => {
          await world.look()
          return (world.rows[1]!.asideRef === null) === world.sh('git cat-file -e HEAD:work-2').ok
        }
        await expect.poll(isHistoryTrue, { message: `history after kill ${gitCalls}` }).toBe(true)
        if (recorded && goes === 'back') {
          await world.ask('review.undoRewind', { repoId: world.id, id: recorded.id })
          expect(fingerprint(world), `undone after kill ${gitCalls}`).toEqual(before)
        }
        expect(await rewind(), world.diary.join('\n')).not.toBeNull()
        reports += (await world.look()).inbox.filter(({ text }) => text.includes('rewind did not finish')).length
      }
      await checkInvariants(model, world)
      expect(world.stories().flatMap(({ id, passes }) => (passes ? id : []))).toEqual(['US-1'])
      await world.close()
    }
    expect(reports).toBeGreaterThan(3)
  },
)
