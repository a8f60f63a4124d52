import { expect, it } from 'vitest'
import type { Plan, Task } from '@shared/model/plan'
import { comparePlans } from './compare-plans'

const task = (id: string, fields: Partial<Task> = {}): Task => ({
  ...{ id, title: `Task ${id}`, description: 'Why', criteria: ['[ ] It sums.'], steps: ['Open it'], priority: null },
  ...{ dependsOn: [], done: false, optional: false, section: null, specFile: null, line: 1, ...fields },
})
const plan = (format: Plan['format'], tasks: Task[], needsInitializer = false): Plan => {
  return { format, file: 'plan', tasks, fields: [], documents: [], branch: null, needsInitializer }
}
const [a, b, c] = [task('a'), task('b'), task('c', { done: true })]
const compare = (before: Plan, after: Plan) => comparePlans({ before, after: { plan: after }, taskId: 'a', prefix: '' })

it.each<[string, Plan['format'], Task[], string]>([
  ['emptied', 'prd', [], 'plan-emptied'],
  ['an open task removed', 'prd', [a, c], 'task-removed'],
  ['an open task made optional', 'agent', [a, { ...b, optional: true }], 'task-removed'],
  ['criteria rewritten', 'prd', [{ ...a, criteria: ['It runs'] }, b], 'criteria-rewritten'],
  ['a feature’s steps dropped', 'features', [{ ...a, steps: [] }, b], 'criteria-rewritten'],
  ['a criterion ticked and one added', 'prd', [{ ...a, criteria: ['New', '[x] It  sums'], steps: [] }, b], ''],
  ['another task’s criteria edited', 'prd', [a, { ...b, criteria: [] }], ''],
  ['added, reordered and pruned', 'prd', [task('d'), b, a], ''],
  [
    'renumbered',
    'prd',
    [
      { ...a, id: 'b' },
      { ...b, id: 'c' },
    ],
    '',
  ],
  ['a checklist item dropped', 'checklist', [a], 'flag checklist-rewritten'],
  [
    'two ticked',
    'prd',
    [
      { ...a, done: true },
      { ...b, done: true },
    ],
    'flag several-ticked',
  ],
])('%s', (_, format, tasks, kinds) => {
  const { violations, flags } = compare(plan(format, [a, b, c]), plan(format, tasks))
  expect([...violations.map(({ kind }) => kind), ...flags.map(({ kind }) => `flag ${kind}`)].join()).toBe(kinds)
})

it('reports what was ticked and reopened, but not a task that arrives done', () => {
  const after = [a, { ...b, done: true }, { ...c, done: false }, task('d', { done: true })]
  expect(compare(plan('prd', [a, b, c]), plan('prd', after))).toMatchObject({ ticked: ['b'], reopened: ['c'] })
})

it('lets a prompt gain checkboxes and a feature list appear, but not vanish', () => {
  expect(compare(plan('prompt', []), plan('checklist', [a])).violations).toEqual([])
  expect(compare(plan('features', [], true), plan('features', [a])).violations).toEqual([])
  expect(compare(plan('features', [a]), plan('features', [], true)).violations).toMatchObject([
    { kind: 'plan-deleted' },
  ])
})

it.each([
  ['missing', 'plan-deleted'],
  ['invalid', 'plan-invalid'],
] as const)('a plan that is %s', (problem, kind) => {
  const after = { problem: { kind: problem, file: 'plan', line: 3, message: 'Mend it.' } }
  const { violations } = comparePlans({ before: plan('prd', [a]), after, taskId: null, prefix: 'web/' })
  expect(violations).toMatchObject([{ kind, file: 'web/plan' }])
})

it('guards the steps of every assigned task, and lets them be ticked together', () => {
  const judge = (tasks: Task[]) =>
    comparePlans({
      before: plan('ralphex', [a, b]),
      after: { plan: plan('ralphex', tasks) },
      taskId: 'a',
      alsoAssigned: ['b'],
      prefix: '',
    })
  expect(judge([a, { ...b, steps: [] }]).violations).toMatchObject([{ kind: 'criteria-rewritten' }])
  expect(judge([a, b].map((entry) => ({ ...entry, done: true })))).toMatchObject({ violations: [], flags: [] })
})
