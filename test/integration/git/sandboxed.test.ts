import { expect, test } from 'vitest'
import { testRepo } from '../../support/engine'
import { needsLinux } from '../../support/needs'

test.runIf(needsLinux())('checkpoints, a rollback and a revert work in the built-in sandbox', async () => {
  const { client, repo } = await testRepo({
    tasks: 1,
    settings: { sandbox: 'builtin', protect: ['locked'] },
    steps: [
      (agent) => (agent.write('locked', 'x'), agent.git('add', 'locked')),
      (agent) => (agent.write('a.js', 'a'), agent.tick()),
    ],
  })
  repo.write({ mine: 'm' })
  await repo.run()
  expect(repo.verdicts()).toEqual(['rejected', 'verified'])
  expect(repo.git('ls-tree', '--name-only', repo.history()[1]!.after!.tree).split('\n')).toEqual([
    '.agent',
    'a.js',
    'mine',
  ])
  await client.call('review.reject', { repoId: repo.id, iteration: 2, note: '' })
  expect([repo.subjects().length, repo.status(), repo.read('a.js')]).toEqual([3, ['?? mine'], null])
})
