import fc from 'fast-check'
import { expect, it } from 'vitest'
import { besideButtons, choicesOf } from './choices'
import { readDecision } from './decide-options'

const optionsIn = (text: string) => readDecision(text).options.map((option) => option.text)

it.each([
  'Which store? 1. Redis 2. SQLite',
  'Which store? 1) Redis, or 2) SQLite.',
  'Should I use (1) Redis or (2) SQLite? I lean to (1) for speed.',
  'Which store: [1] Redis | [2] SQLite',
  'Which store? (a) Redis; (b) SQLite',
  'Which store?\n1. Redis\n2. SQLite\n\nI recommend 1. It is faster.',
  'Which store?\r\n\r\n  A. Redis\r\n  B. SQLite\r\n',
  'Which store? 1. Redis\n2. SQLite',
  'Which store?\n1 - Redis\n2 - SQLite',
  'Which store?\n**1.** Redis\n**2.** SQLite',
  'Which store?\n1. **Redis**\n2. **SQLite**',
  'Which store?\n**1. Redis**\n**2. SQLite**',
  'Which store?\n- **Option A:** Redis\n- **Option B:** SQLite',
  'Option 1: Redis. Option 2: SQLite. Which one?',
  'Which store? 1️⃣ Redis 2️⃣ SQLite',
  'どちらにしますか？①Redis ②SQLite',
  '用哪个？1、Redis；2、SQLite。',
  'I tried:\n1. A file\n2. Memory\nWhich store?\n1. Redis\n2. SQLite',
  '1: Which store? 1: Redis 2: SQLite',
])('reads %j', (text) => expect(optionsIn(text)).toEqual(['Redis', 'SQLite']))

it.each([
  'Redis or SQLite?',
  'Move from 1.2 to 2.0, or wait until 1:30?',
  'Is it only 1. Redis?',
  'Keep (1) or drop (2) the column?',
  'Keep it (1) or drop it (2)?',
  '1. Which store?\n2. Which port?',
  'Which store?\n1. Redis\n2. SQLite\nWhich port?\n1. 80\n2. 8080',
  'Is this output right?\n```\n1. one\n2. two\n```',
  `Which? ${Array.from({ length: 10 }, (_, index) => `${index + 1}. thing`).join(' ')}`,
])('finds no options in %j', (text) => expect(readDecision(text)).toEqual({ question: text, options: [] }))

it('keeps numbers, globs and sub-lists within their options, and the rest as the question', () => {
  expect(optionsIn('1. Stay on version 2. 2. Ignore src/**/*.ts')).toEqual(['Stay on version 2', 'Ignore src/**/*.ts'])
  expect(readDecision('How?\n1. Migrate\n   a. copy\n   b. drop\n2. Wait\n   a week\nI prefer waiting.')).toEqual({
    question: 'How? I prefer waiting.',
    options: [
      { name: '1', text: 'Migrate a. copy b. drop' },
      { name: '2', text: 'Wait a week' },
    ],
  })
})

it('reads back any list that is written as the brief asks', () => {
  const option = fc.array(fc.constantFrom('use', 'v2', '1.5', 'the', '`a. b`', 'café', '(fast)'), { minLength: 1 })
  const options = fc.array(option, { minLength: 2, maxLength: 9 }).map((all) => all.map((words) => words.join(' ')))
  fc.assert(
    fc.property(options, fc.constantFrom(' ', '\n', '\r\n'), (texts, gap) => {
      expect(optionsIn(['Which?', ...texts.map((text, index) => `${index + 1}. ${text}`)].join(gap))).toEqual(texts)
    }),
    { seed: 18 },
  )
})

it('labels a button briefly, and answers with the whole option', () => {
  expect(choicesOf({ kind: 'decide', taskId: 'T1', text: '1. `Redis` — needs a server 2. SQLite' })).toEqual([
    { action: 'answer', label: '1. Redis', text: 'Option 1: `Redis` — needs a server' },
    { action: 'answer', label: '2. SQLite', text: 'Option 2: SQLite' },
    { action: 'skip', label: 'Skip task' },
  ])
  expect(choicesOf({ kind: 'blocked', taskId: null, text: '1. No key 2. No host' })).toMatchObject([
    { action: 'retry' },
  ])
})

it.each([
  ['Which store? 1. Postgres 2. SQLite', 'Which store?'],
  ['Which store? 1. Postgres: it scales 2. SQLite', null],
  ['Which file? 1. `a.js` 2. `b.js`', null],
  ['1. Postgres 2. SQLite', null],
  ['Which store?', null],
])('beside its buttons, %j is shown as %j, or else whole', (text, shown) => {
  expect(besideButtons(text)).toBe(shown ?? text)
})
