import { expect, test } from 'vitest'
import { logEntriesOf } from './log-entries'

const titles = (log: string) => logEntriesOf(log).map(({ title }) => title)

test('an appended log reads newest first, below its standing notes', () => {
  const log = `# Progress\n\n## Patterns\n- Use the helper\n\n## 2026-01-02 10:00 - US-1\nDid one\n---\n## [2026-01-03] US-2\nDid two\n### Learned\n\`\`\`sh\n# not a heading\n\`\`\`\n---\n`
  expect(titles(log)).toEqual(['Patterns', 'US-2', 'US-1'])
  expect(logEntriesOf(log)[1]).toMatchObject({ date: '2026-01-03', body: expect.stringContaining('# not a heading') })
})

test('a log that is written from the top stays as it is', () => {
  expect(titles('# Log\n## 2026-01-03 B\nb\n## 2026-01-02 A\na\n')).toEqual(['B', 'A'])
})

test('a log with no headings is shown whole', () => {
  expect(logEntriesOf('did this\ndid that\n')).toEqual([{ title: '', date: null, body: 'did this\ndid that' }])
})
