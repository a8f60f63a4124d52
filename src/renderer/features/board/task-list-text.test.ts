import { expect, test } from 'vitest'
import { parseTaskList } from './task-list-text'

test('a list written from a task keeps its numbers, boxes and line breaks', () => {
  expect(parseTaskList('- 3. Story\n  - [x] a b\n- # Two', ['[x] a\nb'])).toEqual([
    { title: '3. Story', criteria: ['[x] a\nb'] },
    { title: '# Two', criteria: [] },
  ])
})

test.each([
  'One\n  a\nTwo',
  '## Today\r\n\r\n- [ ] One\r\n\t* a\r\n - [x] Two\r\n---\r\n',
  '    1. One\n        • a\n    2) Two',
])('%j is two tasks, the first with a criterion', (text) => {
  expect(parseTaskList(text)).toEqual([
    { title: 'One', criteria: ['a'] },
    { title: 'Two', criteria: [] },
  ])
})
