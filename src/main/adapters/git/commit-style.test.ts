import fc from 'fast-check'
import { expect, it } from 'vitest'
import { inStyle, styleOf } from './commit-style'

const linted = styleOf([], '')

it.each([
  ['TASK-1: Add a login page.', 'feat: add a login page (TASK-1)'],
  ['US-2: Fix the API', 'fix: fix the API (US-2)'],
  ['3: docs(cli): Explain flags', 'docs(cli): explain flags (3)'],
  ['Reopen TASK-1, TASK-2', 'chore: reopen TASK-1, TASK-2'],
  ['Revert iteration 3: Part 1\n\nRejected in review.', 'revert: revert iteration 3: Part 1\n\nRejected in review.'],
  ["Merge branch 'night'", "Merge branch 'night'"],
])('writes %j as a conventional commit', (message, styled) => {
  expect(inStyle(message, linted)).toBe(styled)
})

it('follows the history where no linter is set up', () => {
  const reopen = (...subjects: string[]) => inStyle('Reopen A', styleOf(subjects, null))
  expect(reopen('Add a', 'fix: b')).toBe('Reopen A')
  expect(reopen('feat(web): a', 'fix(api): b', 'fix(api): c', 'Start')).toBe('chore(api): reopen A')
  expect(reopen('add a', 'add b', 'add c', 'add d', 'add e')).toBe('reopen A')
})

it('keeps any title within the usual rules, and loses none of it', () => {
  const titles = fc.array(fc.stringMatching(/^[A-Za-z.]{1,90}$/), { minLength: 1, maxLength: 30 })
  fc.assert(
    fc.property(titles, (words) => {
      const message = inStyle(`TASK-1: ${words.join(' ')}\n\nBody.`, linted)
      expect(message).toMatch(/^[a-z]+: (?![A-Z]).+ \(TASK-1\)\n\n/)
      expect(message.split('\n').filter((line) => line.length > 72)).toEqual([])
      const letters = (text: string) => text.replace(/[\s.]/g, '').toLowerCase()
      expect(letters(message)).toContain(letters(words.join('')))
    }),
    { seed: 1 },
  )
})
