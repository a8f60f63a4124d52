import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openEngine } from '@main/api/open-engine'
import { openPage, seriousAxeFindings } from '../support/browser'
import { createCli } from '../support/cli'
import { addPastRun, said } from '../support/past-iterations'
import { sampleRepo } from '../support/sample-repo'
import { serveScripted } from '../support/served-repos'

async function ran(...repo: Parameters<Awaited<ReturnType<typeof serveScripted>>['addRepo']>) {
  const app = await serveScripted()
  const added = await app.addRepo(...repo)
  await added.start()
  await expect.poll(async () => (await app.client.call('overview.get', {})).repos[0]!.lastEnding).toBeTruthy()
  return { ...app, repo: added }
}

test('a violation jumps to its line, and an attempt is restored, rewound and still shown once the folder is gone', async () => {
  const { repo, open } = await ran('web', {
    tasks: 1,
    files: { 'tax.test.js': "test('rounds down', () => {\n  expect(tax(199)).toBe(19)\n})\n" },
    steps: [
      (a) => {
        a.write('a-long.js', Array.from({ length: 20_000 }, (_, n) => `exports.n${n} = ${n}\n`).join(''))
        a.write('tax.test.js', a.read('tax.test.js').replace('test(', 'test.skip('))
        a.tick()
        a.commit()
      },
      (a) => a.finish(),
    ],
  })
  const page = await open(`/repo/${repo.id}/history`, { colorScheme: 'dark' })
  await page.getByRole('heading', { name: '#2 TASK-1 Part 1' }).waitFor()
  await page.keyboard.press('j')
  await page.getByText('exports.n0 = 0').waitFor()
  expect(await page.locator('[data-line]').count()).toBeLessThan(500)
  const verdict = page.getByRole('region', { name: 'Verdict' })
  expect(await verdict.textContent()).toContain('then verified in #2')
  await verdict.getByRole('button', { name: 'tax.test.js:1' }).click()
  const line = page.locator('[data-line][aria-current]')
  expect(await line.textContent()).toContain("test.skip('rounds down'")
  await expect.poll(async () => Math.abs((await line.boundingBox())!.y - 500)).toBeLessThan(340)
  await page.getByRole('radio', { name: 'Split' }).click()
  await line.locator('[data-syntax=string]').waitFor()
  expect(await seriousAxeFindings(page)).toEqual([])

  await page.getByRole('button', { name: 'Restore this attempt' }).click()
  await page.getByRole('button', { name: 'Restore', exact: true }).click()
  await page.getByRole('dialog').waitFor({ state: 'detached' })
  expect(repo.read('tax.test.js')).toContain('test.skip')

  await page.getByRole('button', { name: 'More about this iteration' }).click()
  await page.getByRole('menuitem', { name: 'Rewind to before' }).click()
  await page.getByRole('button', { name: 'Rewind', exact: true }).click()
  await page.getByRole('button', { name: '1 rewind' }).click()
  expect([repo.subjects(), repo.ticked()]).toEqual([['Start'], []])
  await page.getByRole('button', { name: 'Undo this rewind' }).click()
  await page.getByRole('button', { name: '2 rewinds' }).waitFor()
  expect(repo.ticked()).toEqual(['TASK-1'])

  await page.getByRole('link', { name: /^Run of/ }).click()
  await page.getByRole('article', { name: 'src/TASK-1.js' }).waitFor()
  rmSync(repo.dir, { recursive: true })
  await page.keyboard.press('j')
  await page.getByRole('heading', { name: 'The changes cannot be shown' }).waitFor()
  await page.getByRole('tab', { name: 'Prompt' }).click()
  await page.getByRole('tabpanel').getByText('Do the next task.').waitFor()
  await page.getByRole('link', { name: 'Board' }).click()
  await page.getByRole('heading', { name: 'The folder is missing' }).waitFor()
})

test('an iteration shows its screenshots, and a run the changes that it kept', async () => {
  const { repo, open } = await ran('shop', {
    files: { '.gitignore': 'verification\n', 'tax.test.js': "test('rounds', () => {\n  expect(tax(9)).toBe(0)\n})\n" },
    steps: [
      (a) => {
        const pixel = Buffer.from(
          'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==',
          'base64',
        )
        a.write('.agent/screenshots/TASK-1-1.png', pixel)
        a.write('verification/ignored.png', pixel)
        a.finish()
      },
      (a) => (a.remove('tax.test.js'), a.finish()),
      (a) => (a.write('src/TASK-1.js', 'exports.done = 1\nexports.more = 2\n'), a.finish()),
    ],
  })
  const page = await open(`/repo/${repo.id}/history/1`)
  await page.getByRole('tab', { name: 'Screenshots' }).click()
  const pictures = () =>
    page.locator('figure img').evaluateAll((all) => all.map(({ alt, naturalWidth }) => [alt, naturalWidth]))
  await expect.poll(pictures).toEqual([
    ['Screenshot .agent/screenshots/TASK-1-1.png', 1],
    ['Screenshot verification/ignored.png', 1],
  ])
  await page.getByRole('button', { name: 'ignored.png' }).click()
  await page.getByRole('dialog', { name: 'verification/ignored.png' }).getByRole('img').waitFor()
  await page.getByRole('button', { name: 'Close' }).click()

  await page.getByRole('link', { name: /#3 · Verified/ }).click()
  await page.locator('[data-line=context]').getByRole('button', { name: 'Comment on line 1' }).waitFor()
  expect(await page.getByRole('tab', { name: 'Screenshots' }).count()).toBe(0)
  expect(await seriousAxeFindings(page)).toEqual([])

  await page.getByRole('link', { name: /^Run of/ }).click()
  const files = page.getByRole('region', { name: 'Run', exact: true }).getByRole('article')
  await expect
    .poll(() => files.evaluateAll((all) => all.map((file) => file.ariaLabel)))
    .toEqual(['src/TASK-1.js', 'src/TASK-2.js', '.agent/screenshots/TASK-1-1.png', '.agent/tasks.json'])
  await expect
    .poll(() => files.locator('[data-line=added]').allTextContents())
    .toEqual(['exports.done = 1', 'exports.more = 2', 'exports.done = 3'])
  expect(await seriousAxeFindings(page)).toEqual([])
})

test('search lands on its match deep in a transcript, and markup and escapes stay text', async () => {
  const markup = '<img src=x onerror=alert(1)>'
  const { open } = await ran('api', {
    tasks: [{ title: markup }],
    steps: [
      (a) => {
        const text = '<img src=x onerror=alert(1)>'
        const send = (type, block) => a.event({ type, parent_tool_use_id: null, message: { content: [block] } })
        a.say(`First ${text} \x1b[31mred\x1b[0m`)
        for (let n = 0; n < 1000; n++) {
          send('assistant', { type: 'tool_use', id: `t${n}`, name: 'Bash', input: { command: `echo ${n}` } })
          send('user', { type: 'tool_result', tool_use_id: `t${n}`, content: n === 700 ? `a zeppelin ${text}` : 'ok' })
        }
        a.say('That was the last step.')
        a.write(`${text}.js`, `// ${text} \x1b[2J\u202e\n`)
        a.finish()
      },
    ],
  })
  const page = await open('/search')
  await page.getByRole('searchbox').fill('zeppel')
  await page.getByRole('link', { name: `a zeppelin ${markup}` }).waitFor()
  expect(await seriousAxeFindings(page)).toEqual([])
  await page.keyboard.press('ArrowDown')
  await page.keyboard.press('Enter')
  const conversation = page.getByRole('list', { name: 'Conversation' })
  const match = conversation.locator('[aria-current]', { hasText: 'echo 700' }).locator('mark')
  await expect.poll(async () => Math.abs((await match.boundingBox())!.y - 500)).toBeLessThan(340)
  expect(await conversation.getByRole('listitem').count()).toBeLessThan(500)

  await page.getByRole('button', { name: 'End', exact: true }).click()
  await conversation.getByText('That was the last step.').waitFor()
  await page.getByRole('tabpanel').getByRole('button', { name: 'Start' }).click()
  await conversation.getByText(`First ${markup} red`).waitFor()
  expect(await page.locator('main img').count()).toBe(0)

  await page.getByRole('radio', { name: 'Replay' }).click()
  const terminal = page.getByRole('group', { name: 'Replay' })
  await terminal.getByText('That was the last step.').waitFor()
  await page.getByRole('slider').press('Home')
  await terminal.getByText('That was the last step.').waitFor({ state: 'detached' })
  await page.getByRole('button', { name: 'Play' }).click()
  await terminal.getByText('That was the last step.').waitFor()
  expect(await seriousAxeFindings(page)).toEqual([])

  await page.getByRole('tab', { name: 'Changes' }).click()
  await page
    .getByRole('article', { name: `${markup}.js` })
    .getByText(`// ${markup} ‹U+001B›[2J‹U+202E›`)
    .waitFor()
  await page.getByRole('heading', { name: `#1 TASK-1 ${markup}` }).waitFor()
  expect(await page.locator('main img').count()).toBe(0)
})

test('a long history loads as it is scrolled, can be filtered, and keeps its verdicts when transcripts are deleted', async () => {
  const cli = createCli()
  onTestFinished(() => cli.dispose())
  mkdirSync(cli.dataFolder)
  const { engine, client, close } = await openEngine({ home: cli.dataFolder, resumeRuns: false })
  const { id } = await client.call('repos.add', { path: sampleRepo(join(cli.scratch, 'old')).dir })
  await addPastRun(
    engine,
    id,
    Array.from({ length: 250 }, (_, n) =>
      n === 6 ? { verdict: 'failed' as const, events: [said('Out of memory')] } : {},
    ),
  )
  await close()
  const page = await openPage(`${(await cli.serve()).url}&route=/repo/${id}/history/20`)
  await page.getByRole('heading', { name: '#20 TASK-20' }).waitFor()
  const list = page.getByRole('navigation', { name: 'Iterations' })
  await list.getByText('TASK-250').waitFor()
  await page.keyboard.press('k')
  await page.getByRole('heading', { name: '#21 TASK-21' }).waitFor()

  const oldestAfterScrolling = async () => {
    await list.evaluate((element) => element.scrollTo(0, element.scrollHeight))
    return list.getByRole('link').last().textContent()
  }
  await expect.poll(oldestAfterScrolling).toContain('#1 ·')
  expect(await list.getByRole('link').count()).toBeLessThan(60)

  await page.getByRole('button', { name: 'All Show' }).click()
  await page.getByRole('option', { name: 'Failed' }).click()
  await expect
    .poll(() => list.getByRole('link', { name: 'TASK' }).allTextContents())
    .toEqual([expect.stringContaining('#7 · Failed')])

  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Settings' }).click()
  await page.getByRole('link', { name: 'Storage' }).click()
  const transcripts = page.getByRole('table', { name: 'Disk use' }).getByRole('row', { name: 'Transcripts of old' })
  expect(await transcripts.textContent()).toMatch(/[1-9][\d.]* (bytes|kB)$/)
  expect(await seriousAxeFindings(page)).toEqual([])
  await page.getByRole('textbox', { name: 'Delete after' }).fill('30')
  await page.keyboard.press('Enter')
  await page.getByText('Saved', { exact: true }).waitFor()
  await page.getByRole('button', { name: 'Apply these rules now' }).click()
  await transcripts.waitFor({ state: 'detached' })
  await page.goBack()
  await page.goBack()
  await list.getByText('#7 · Failed').waitFor()
})
