import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createCli } from '../support/cli'
import { sampleRepo } from '../support/sample-repo'

test('the command lists, merges and removes worktrees', async ({ onTestFinished }) => {
  const cli = createCli()
  onTestFinished(() => cli.dispose())
  await cli.serve()
  const repo = sampleRepo(join(cli.home, 'shop'), { tasks: 1 })
  await cli.run(['run', repo.dir, '--worktree', '--sandbox', 'none', '-a', 'custom', '--', ...repo.agentArgs])
  const [worktree] = await cli.json(['worktrees', repo.dir])
  expect(worktree).toMatchObject({ done: 1, total: 1 })

  const unknown = await cli.run(['worktrees', 'merge', repo.dir, 'other'])
  expect(unknown.stderr).toContain(`Name one of: ${worktree.branch}`)
  await cli.json(['worktrees', 'merge', worktree.branch], { cwd: repo.dir })
  expect(repo.ticked()).toEqual(['TASK-1'])

  sampleRepo(join(worktree.path, 'nested'))
  expect((await cli.run(['worktrees', 'remove', repo.dir])).stderr).toContain('Nothing was removed')
  await cli.json(['worktrees', 'remove', repo.dir, '--discard'])
  expect(repo.git('worktree', 'list')).not.toContain(worktree.name)
})
