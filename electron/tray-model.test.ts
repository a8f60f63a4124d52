import { expect, it } from 'vitest'
import { anInboxItem, anOverview, aRepo, aRun } from '../test/support/overview'
import { menuTemplate, type Item } from './actions'
import { trayModel } from './tray-model'

const labels = (items: Item[] = []) => items.flatMap(({ label }) => label ?? [])
const running = aRepo({ id: 'api', name: 'api', state: 'running', run: aRun() })

it('lists what needs the user first, with the task, the progress and the spend', () => {
  const repos = [aRepo({ id: 'docs', name: 'docs', machine: 'box' }), running, aRepo({ state: 'needs-you' })]
  const model = trayModel(anOverview({ repos, inbox: [anInboxItem()], usage: { costUsd: 4.2, tokens: 9 } }))
  expect(model).toMatchObject({ state: 'needs-you', count: 1 })
  expect(labels(model.items).slice(0, 5)).toEqual([
    '1 needs you · 1 running',
    'Spent tonight: $4.20',
    '◆  web · 1/3 · Blocked',
    '●  api · 1/3 · TASK-2 Export orders',
    '○  docs on box · 1/3 · Idle',
  ])
})

it('offers each repository the actions that fit its state', () => {
  const paused = aRepo({ state: 'paused', run: aRun({ wait: { reason: 'paused', until: null } }) })
  const seen = [aRepo(), running, paused].map((repo) => {
    const { state, items } = trayModel(anOverview({ repos: [repo] }))
    const actions = items.find((item) => item.submenu)!.submenu!.flatMap(({ action }) => action?.type ?? [])
    return [state, ...actions.filter((type) => type !== 'open')]
  })
  expect(seen).toEqual([
    ['idle', 'command'],
    ['running', 'pause', 'stop'],
    ['idle', 'resume', 'stop'],
  ])
})

it('shows no spend that nobody reported, and says when a completion is unverified', () => {
  const lastEnding = { outcome: 'complete' as const, iterations: 3, unverified: 2, message: '', at: '' }
  const text = labels(trayModel(anOverview({ repos: [aRepo({ lastEnding, done: 3 })] })).items).join('\n')
  expect(text).toContain('Complete, 2 unverified')
  expect(text).not.toContain('Spent')
})

it('stays short with fifty repositories, and keeps their names as text', () => {
  const repos = Array.from({ length: 50 }, (_, index) => aRepo({ id: `${index}`, name: `R&D\n${'長'.repeat(99)}` }))
  const menu = menuTemplate(trayModel(anOverview({ repos })).items, () => {})
  expect(menu.length).toBeLessThan(25)
  expect(menu[2]!.label).toMatch(/^○ {2}R&&D 長{23}… · /)
  expect(menu.find(({ label }) => label === '35 more repositories')!.submenu).toHaveLength(35)
})

it('counts the lanes at work, and names the task of each', () => {
  const { current } = aRun()
  const lanes = [current, null, { ...current!, taskId: 'TASK-3', title: 'Import' }].map((inHand, index) => ({
    lane: index + 1,
    activity: 'Working',
    landing: false,
    current: inHand,
  }))
  const model = trayModel(anOverview({ repos: [running, aRepo({ state: 'running', run: aRun({ lanes }) })] }))
  expect(model).toMatchObject({ count: 3, summary: '2 running · 3 tasks at once' })
  const line = model.items.find(({ label }) => label === '●  web · 1/3 · Working in 2 lanes')
  expect(labels(line?.submenu).slice(1, 3)).toEqual(['Lane 1: TASK-2 Export orders', 'Lane 3: TASK-3 Import'])
})
