import { expect, test } from 'vitest'
import { readReply } from './read-reply'

const task = (id, dependsOn: unknown[] = []) => ({ id, title: `Part ${id}`, criteria: ['It works'], dependsOn })
const draft = { title: 'Cart', prd: '# Cart\n\n```js\nadd({ "id": 1 })\n```', tasks: [task(1), task(2, [1])] }
const json = JSON.stringify(draft, null, 2)

test.each([
  ['bare', json],
  ['fenced, amid prose with braces', `I read {"name": "shop"}.\n\`\`\`json\n${json}\n\`\`\`\nSee {this} "too`],
  ['after an earlier attempt', `{"tasks": []}\nBetter:\n${json}`],
  ['with a trailing comma and CRLF', json.replace(/\n}$/, ',\n}').replaceAll('\n', '\r\n')],
])('a draft is found %s', (_, text) => {
  expect(readReply(text, true)).toMatchObject({
    reply: { proposal: { prd: `${draft.prd}\n`, tasks: [{ key: '1' }, { key: '2', dependsOn: ['1'] }] } },
  })
})

test('no draft that is cut short passes for a whole one', () => {
  for (let length = 0; length < json.length; length++) {
    expect(readReply(json.slice(0, length), true), `cut at ${length}`).toHaveProperty('fault')
  }
})

test.each([
  [{ ...draft, tasks: [task(1, [2]), task(2)] }, 'Task 1 depends on 2'],
  [{ ...draft, tasks: [task(1), task(1)] }, 'Two tasks have the id 1'],
  [{ ...draft, tasks: [{ ...task(1), criteria: [] }] }, 'tasks.0.criteria'],
  [{ questions: ['Which currency?'] }, 'It asks questions'],
])('a fault is named: %#', (answer, fault) => {
  expect(readReply(JSON.stringify(answer), false)).toEqual({ fault: expect.stringContaining(fault) })
})

test('assumptions become part of the PRD', () => {
  const reading = readReply(JSON.stringify({ ...draft, assumptions: ['Prices are in euros'] }), false)
  expect(reading).toHaveProperty('reply.proposal.prd', `${draft.prd}\n\n## Assumptions\n\n- Prices are in euros\n`)
})
