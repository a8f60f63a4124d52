import fc from 'fast-check'
import { parse } from 'jsonc-parser'
import { expect, test } from 'vitest'
import { editPlan, findPlans, makeEdit, NO_FILES, overlayFiles, readPlan, undoEdit } from '../index'

const RUNS = { seed: 4, numRuns: 250 }
const words = fc.array(fc.constantFrom('add', 'naïve', '"q"', '\\', '$&', '//', '日本', '*/', ']', ','), {
  minLength: 1,
  maxLength: 3,
})
const phrase = words.map((list) => list.join(' '))
const seeds = fc.array(fc.record({ text: phrase, done: fc.boolean(), extra: fc.boolean() }), {
  minLength: 2,
  maxLength: 6,
})
const style = { eol: fc.constantFrom('\n', '\r\n'), bom: fc.constantFrom('', '\uFEFF'), final: fc.boolean(), seeds }

/** Each sample is a file made of a head, one block of text for each task, and a foot. */
const jsonSample = fc
  .record({
    ...style,
    unit: fc.constantFrom('', '  ', '    ', '\t'),
    ids: fc.boolean(),
    status: fc.boolean(),
    comma: fc.constantFrom('', ','),
  })
  .map(({ seeds, eol, bom, final, unit, ids, status, comma }) => {
    const blocks = seeds.map(({ text, done, extra }, n) => {
      const entry = {
        ...(ids && { id: `T-${n}` }),
        title: `task${n} ${text}`,
        steps: [text],
        ...(extra && { mine: { passes: [1] } }),
        ...(status ? { status: done ? 'done' : 'pending' } : { passes: done }),
      }
      const source = JSON.stringify(entry, null, unit).replaceAll('\n', eol + unit)
      return extra ? source.replace('{', '{/* "keep", */') : source
    })
    const gap = unit ? eol + unit : ''
    const [head, foot] = [
      `${bom}{ "z": 1.0e1, // why${eol}"tasks": [${gap}`,
      `${comma}${unit && eol}], "a": "\\u00e9" }${final ? eol : ''}`,
    ]
    return { file: 'prd.json', blocks, head, foot, text: head + blocks.join(`,${gap}`) + foot }
  })

const markdownSample = fc
  .record({ ...style, bullet: fc.constantFrom('-', '*', '1.') })
  .map(({ seeds, eol, bom, final, bullet }) => {
    const blocks = seeds.map(
      ({ text, done, extra }, n) =>
        `${bullet} [${done ? 'x' : ' '}] task${n} ${text}${eol}${extra ? `    ${text}  ${eol}` : ''}`,
    )
    const [head, foot] = [`${bom}# Plan${eol}~~~${eol}- [ ] example${eol}~~~${eol}`, `${eol}Notes ${final ? eol : ''}`]
    return { file: 'fix_plan.md', blocks, head, foot, text: head + blocks.join('') + foot }
  })

const samples = fc.oneof(jsonSample, markdownSample)
const open = ({ file, text }, previous) => {
  const files = overlayFiles(NO_FILES, { [file]: text })
  return { files, plan: readPlan(files, findPlans(files)[0], previous).plan }
}

/** An edit, the tasks that it may touch, and the titles and ticks that it must lead to. */
function scenario(tasks, type, pick, text) {
  const at = pick % tasks.length
  const { id, title, done } = tasks[at]
  const rows = tasks.map((task) => [task.title, task.done])
  const instead = (...replacement) => [...rows.slice(0, at), ...replacement, ...rows.slice(at + 1)]
  const [edit, expected, touched] = {
    add: [{ tasks: [{ title: text }], before: id }, instead([text, false], rows[at]), []],
    update: [{ id, fields: { title: text }, seen: { title } }, instead([text, done]), [at]],
    'set-done': [{ ids: [id], done: !done }, instead([title, !done]), [at]],
    move: [{ ids: [id], before: null }, [...instead(), rows[at]], []],
    duplicate: [{ id }, instead(rows[at], [`${title} (copy)`, false]), []],
    split: [{ id, parts: [{ title }, { title: text }] }, instead(rows[at], [text, done]), []],
    delete: [{ ids: [id] }, instead(), [at]],
    reset: [{}, rows.map(([name]) => [name, false]), tasks.flatMap((task, n) => (task.done ? [n] : []))],
  }[type]
  return { edit: { type, ...edit }, expected, touched }
}
const types = fc.constantFrom('add', 'update', 'set-done', 'move', 'duplicate', 'split', 'delete', 'reset')

test('an edit does what it says, leaves every other byte, and can be undone', () => {
  fc.assert(
    fc.property(samples, types, fc.nat(), phrase, (sample, type, pick, text) => {
      const { files, plan } = open(sample)
      const { edit, expected, touched } = scenario(plan.tasks, type, pick, text)
      const made = makeEdit(files, plan, edit)
      const saved = made.texts[sample.file] ?? sample.text
      const after = open({ ...sample, text: saved }, made.tasks)

      expect(after.plan.tasks.map((task) => [task.title, task.done])).toEqual(expected)
      expect([saved.startsWith(sample.head), saved.endsWith(sample.foot)]).toEqual([true, true])
      for (const [n, block] of sample.blocks.entries()) if (!touched.includes(n)) expect(saved).toContain(block)
      expect(sample.text.includes('\r') ? /[^\r]\n/.test(saved) : saved.includes('\r')).toBe(false)
      if (sample.file === 'prd.json') {
        const keysIn = (source) => parse(source.replace('\uFEFF', '')).tasks.flatMap(Object.keys)
        expect(keysIn(sample.text)).toEqual(expect.arrayContaining(keysIn(saved)))
      }
      expect(undoEdit(after.files, after.plan, made).texts[sample.file] ?? saved).toBe(sample.text)
    }),
    RUNS,
  )
})

test('a new title and a tick each replace only their own characters', () => {
  fc.assert(
    fc.property(samples, fc.nat(), (sample, pick) => {
      const { files, plan } = open(sample)
      const at = pick % plan.tasks.length
      const { id, title, done } = plan.tasks[at]
      const renamed = editPlan(files, plan, { type: 'update', id, fields: { title: `my ${title}` }, seen: {} })
      expect(renamed).toEqual({ [sample.file]: sample.text.replace(`task${at}`, `my task${at}`) })

      const flips = { true: 'false', false: 'true', done: 'pending', pending: 'done', '[x]': '[ ]', '[ ]': '[x]' }
      const flipped = sample.blocks[at].replace(/true|false|done|pending|\[[x ]\]/, (word) => flips[word])
      expect(editPlan(files, plan, { type: 'set-done', ids: [id], done: !done })).toEqual({
        [sample.file]: sample.text.replace(sample.blocks[at], () => flipped),
      })
    }),
    RUNS,
  )
})
