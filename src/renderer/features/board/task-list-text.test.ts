import { expect, test } from 'vitest'
import { parseTaskList } from './task-list-text'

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
