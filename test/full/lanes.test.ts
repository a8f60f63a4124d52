import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from 'playwright-core'
import { expect, onTestFinished, test } from 'vitest'
import { attachEngine } from '@main/api/host/attach-engine'
import { agentProject, isPrompt } from '../support/agent-project'
import { openPage, seriousAxeFindings } from '../support/browser'
import type { ModelRequest, Reply } from '../support/mock-model'
import { processesIn } from '../support/served-engine'

const IDS = ['TASK-1', 'TASK-2', 'TASK-3', 'TASK-4', 'TASK-5']
const TICK = String.raw`sed -i "/\"id\":\"$NIGHTLOOP_TASK_ID\"/s/false/true/" .agent/tasks.json`
/** The first two add a line at the same place, and the last needs the files of both. */
const DO_TASK = `set -e
echo "$(id -u) $HOME" > "src/$NIGHTLOOP_TASK_ID.txt"
case $NIGHTLOOP_TASK_ID in
  TASK-[12]) echo "$NIGHTLOOP_TASK_ID" >> src/index.txt ;;
  TASK-5) cat src/TASK-1.txt src/TASK-2.txt > src/both.txt ;;
esac
${TICK}
git add -A && git commit -qm "Do $NIGHTLOOP_TASK_ID"
`
const RESOLVE = `git cherry-pick "$1" && exit 1
set -e
sed -i '/^[<=>]\\{7\\}/d' src/index.txt
git checkout HEAD -- .agent/tasks.json
${TICK}
git add -A && git commit -qm "Do $NIGHTLOOP_TASK_ID"
`
const PROPOSAL = { tasks: [{ id: 'TASK-5', dependsOn: ['TASK-1'], why: 'It reads the file that TASK-1 writes.' }] }

async function expectAccessible(page: Page, name: string) {
  expect(await seriousAxeFindings(page), name).toEqual([])
}

test('four real Claude Codes, started from the app, finish a plan with dependencies and a conflict', async () => {
  // The model holds its first answers, so that the test decides what overlaps.
  const held: (() => void)[] = []
  async function script(request: ModelRequest): Promise<Reply> {
    if (request.latest.includes('Find the order in a plan')) return { say: JSON.stringify(PROPOSAL) }
    if (!isPrompt(request)) return { say: 'The task is done.' }
    const range = /git cherry-pick (\w+\.\.\w+)/.exec(request.latest)?.[1]
    if (range) return { run: `sh resolve.sh ${range}` }
    if (held.length < 4) await new Promise<void>((resolve) => held.push(resolve))
    return { run: 'sh do-task.sh' }
  }
  const files = { 'do-task.sh': DO_TASK, 'resolve.sh': RESOLVE, 'src/index.txt': 'Parts\n' }
  const project = await agentProject({ agents: ['claude'], tasks: 5, script, files })
  const { cli, dir, git, model } = project
  const { url } = await project.serve()
  const engine = (await attachEngine(cli.dataFolder))!
  onTestFinished(() => engine.close())
  const { client } = engine
  const { id: repoId } = await client.call('repos.add', { path: dir })
  await client.call('settings.set', { repoId, settings: { ...project.settings, sandbox: 'builtin' } })
  const read = (file: string) => readFileSync(join(dir, file), 'utf8')
  const plan = (): { id: string; passes: boolean; dependencies?: string[] }[] => JSON.parse(read('.agent/tasks.json'))
  const ticked = () => plan().flatMap(({ id, passes }) => (passes ? id : []))
  const written = () => IDS.filter((id) => existsSync(join(dir, `src/${id}.txt`)))

  const page = await openPage(`${url}&route=/repo/${repoId}`)
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true })
  const go = (route: string) => page.evaluate(`location.hash = ${JSON.stringify(route)}`)
  await button('Start').click()
  await page.getByRole('textbox', { name: 'Lanes' }).fill('4')
  await page.getByText('This plan states no order').waitFor()
  await page.getByText('1 of the 4 lanes would queue').waitFor()
  await page.getByRole('checkbox', { name: 'Start even though it may cost money' }).waitFor()
  await expectAccessible(page, 'start')
  await button('Allow 4').click()
  await button('Propose dependencies…').click()
  await button('Ask the agent').click()
  await page.getByText(PROPOSAL.tasks[0]!.why).waitFor()
  await expectAccessible(page, 'proposal')
  await button(/^Change what TASK-5/).click()
  await page.getByRole('combobox', { name: 'Add a dependency' }).fill('TASK-2')
  await page.getByRole('option', { name: 'TASK-2' }).click()
  await button('Add 2 dependencies').click()
  await page.getByText('Start even though it may cost money').click()
  expect(plan()[4]!.dependencies).toEqual(['TASK-1', 'TASK-2'])
  expect(await page.getByText('This plan states no order').count()).toBe(0)
  await page.getByRole('dialog').getByRole('button', { name: 'Start', exact: true }).click()

  await expect.poll(() => held.length, { timeout: 240_000 }).toBe(4)
  await page.getByText('Waiting for TASK-1, TASK-2').waitFor()
  await page.getByTitle(/^lane 4/).waitFor()
  expect((await cli.run(['status'])).stdout.match(/· lane \d .*#\d TASK-\d/g)).toHaveLength(4)
  await go(`/repo/${repoId}/live`)
  for (const lane of [1, 2, 3, 4]) {
    await page
      .getByRole('group', { name: `Output of lane ${lane}` })
      .getByText(/Write file \d/)
      .waitFor()
  }
  await expectAccessible(page, 'live')

  // A merge of the user's keeps the first work in the landing queue.
  await go(`/repo/${repoId}`)
  const mergeHead = join(dir, '.git/MERGE_HEAD')
  writeFileSync(mergeHead, `${git('rev-parse', 'HEAD')}\n`)
  held[0]!()
  await page
    .getByTitle(/^Waiting to land\. A merge is in progress/)
    .first()
    .waitFor()
  await expectAccessible(page, 'board')
  rmSync(mergeHead)
  for (const release of held) release()

  const ending = async () => (await client.call('overview.get', {})).repos[0]!.lastEnding
  await expect.poll(ending, { timeout: 400_000, interval: 1000 }).toBeTruthy()
  const history = await cli.json(['history', dir])
  const story = JSON.stringify(history.map(({ taskId, verdict, reason }) => [taskId, verdict, reason]))
  expect(await ending(), story).toMatchObject({ outcome: 'complete', iterations: 6, unverified: 0 })
  expect(history.filter(({ verdict }) => verdict !== 'verified')).toMatchObject([
    { verdict: 'rejected', reason: expect.stringContaining('conflicts with what has landed since, in src/index.txt') },
  ])
  expect(git('log', '--format=%s').split('\n').sort()).toEqual([...IDS.map((id) => `Do ${id}`), 'Start'])
  expect([ticked(), written()]).toEqual([IDS, IDS])
  expect(read('src/index.txt').trim().split('\n').sort()).toEqual(['Parts', 'TASK-1', 'TASK-2'])
  expect(read('src/both.txt')).toBe(read('src/TASK-1.txt') + read('src/TASK-2.txt'))
  const [uid, home] = read('src/TASK-4.txt').trim().split(' ')
  expect([uid === '0', home === cli.home]).toEqual([false, false])
  expect([
    git('worktree', 'list').split('\n').length,
    processesIn(cli.dataFolder + '/worktrees'),
    model.tunnels,
  ]).toEqual([1, [], []])

  await go('/')
  await page.getByRole('group', { name: 'project, lane 4' }).getByRole('link').first().waitFor()
  await expectAccessible(page, 'tonight')
  await go(`/repo/${repoId}/settings?section=lanes`)
  await page.getByRole('switch', { name: 'Checks take turns' }).waitFor()
  await expectAccessible(page, 'settings')

  const landed = (id: string) => history.find(({ taskId, verdict }) => taskId === id && verdict === 'verified')
  await go(`/repo/${repoId}/history/${landed('TASK-4').iteration}`)
  await page
    .getByRole('link', { name: `Verified · lane ${landed('TASK-4').lane}` })
    .first()
    .waitFor()
  await expectAccessible(page, 'history')
  await button(/^Reject\b/).click()
  await page.getByRole('textbox', { name: 'Note for the next attempt' }).fill('Not like this.')
  await button('Reject and revert').click()
  await page.getByRole('dialog').waitFor({ state: 'detached' })
  const others = IDS.filter((id) => id !== 'TASK-4')
  expect([ticked(), written()]).toEqual([others, others])

  const { iteration, commits } = landed('TASK-3')
  await go(`/repo/${repoId}/history/${iteration}`)
  await page.getByRole('heading', { name: `#${iteration} TASK-3` }).waitFor()
  await button('More about this iteration').click()
  await page.getByRole('menuitem', { name: 'Rewind to before' }).click()
  await button('Rewind').click()
  await button('1 rewind').waitFor()
  expect(git('rev-parse', 'HEAD')).toBe(git('rev-parse', `${commits[0]}^`))
  expect(written()).not.toContain('TASK-3')
  expect(ticked()).toEqual(written())
  expect(plan()[4]!.dependencies).toEqual(['TASK-1', 'TASK-2'])
}, 900_000)
