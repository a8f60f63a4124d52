import { expect, test } from 'vitest'
import { Task } from '@shared/model/plan'
import { namedFiles, taskForLane } from './lanes'

const task = (id: string, title: string, dependsOn: string[] = []) =>
  Task.parse({
    id,
    title,
    description: '',
    criteria: [],
    steps: [],
    priority: null,
    dependsOn,
    done: false,
    optional: false,
    section: null,
    specFile: null,
    line: 1,
  })

test('file names are told from abbreviations, versions, products and addresses', () => {
  const title =
    'Edit ./src/a.ts and `b.test.js`, e.g. for Node.js 20.1 (see https://example.com/x.html), via res.json().'
  expect(namedFiles(task('A', title))).toEqual(['src/a.ts', 'b.test.js'])
})

test('a lane passes over tasks that wait for a running one or name its files', () => {
  const tasks = [
    task('A', 'Change src/db.ts'),
    task('B', 'Index db.ts'),
    task('C', 'Use it', ['A']),
    task('D', 'Write ui.ts'),
  ]
  expect(taskForLane(tasks, new Set(), new Set(['A']))?.id).toBe('D')
  expect(taskForLane(tasks, new Set(), new Set(['A', 'D']))).toBeNull()
})
