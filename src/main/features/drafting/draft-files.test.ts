import { expect, test } from 'vitest'
import { DraftFormat } from '@shared/model/draft'
import type { Plan } from '@shared/model/plan'
import { findPlans, NO_FILES, overlayFiles, planWarnings, readPlan } from '@main/adapters/plans'
import { addedToPlan, asNewPlan } from './draft-files'

const proposal = (title: string) => ({
  title,
  summary: `${title} in brief`,
  prd: `# ${title} requirements\n`,
  tasks: [
    { key: 'a', title: `Store ${title}`, description: 'In SQLite', criteria: ['It survives a restart'], dependsOn: [] },
    { key: 'b', title: `Show ${title}`, description: '', criteria: ['The page lists it', ' '], dependsOn: ['a'] },
  ],
})

function open(texts) {
  const files = overlayFiles(NO_FILES, texts)
  return { files, plan: (readPlan(files, findPlans(files)[0]!) as { plan: Plan }).plan }
}

test.each(DraftFormat.options)('a draft becomes a plan in the %s format, and a second one joins it', (format) => {
  const first = asNewPlan(NO_FILES, format, proposal('Cart')).texts
  const started = open(first)
  const { files, plan } = open({ ...first, ...addedToPlan(started.files, started.plan, proposal('Tax')).texts })

  expect(plan.format).toBe(format)
  expect(plan.tasks.map(({ title }) => title)).toEqual(['Store Cart', 'Show Cart', 'Store Tax', 'Show Tax'])
  expect(plan.tasks.filter((task) => task.done || task.optional)).toEqual([])
  expect(planWarnings(plan)).toEqual([])
  expect(JSON.stringify(plan.tasks[2])).toMatch(/In SQLite.*survives a restart|survives a restart.*In SQLite/)
  const documents = plan.documents.map(({ file }) => files.read(file)).join('')
  expect(documents).toContain('# Cart requirements')
  expect(documents).toContain('# Tax requirements')
  if (format === 'agent') expect(plan.tasks.map((task) => task.dependsOn)).toEqual([[], ['TASK-1'], [], ['TASK-3']])
  if (format === 'prd') expect(plan.tasks.map((task) => task.priority)).toEqual([1, 2, 3, 4])
  if (format === 'checklist') expect(plan.tasks.map((task) => task.section)).toEqual(Array(4).fill('Tasks'))
})

test('a new plan overwrites no file that the project has', () => {
  const own = { '.agent/prd/PRD.md': 'Mine', '.agent/PROMPT.md': 'Mine', '.agent/tasks/TASK-1.json': '{}' }
  const { texts } = asNewPlan(overlayFiles(NO_FILES, own), 'agent', proposal('../Cart'))
  expect(Object.keys(texts).filter((file) => file in own)).toEqual([])
  expect(texts['.agent/prd/prd-cart.md']).toBe('# ../Cart requirements\n')
  expect(() => asNewPlan(overlayFiles(NO_FILES, { 'prd.json': '' }), 'prd', proposal('Cart'))).toThrow('exists already')
})
