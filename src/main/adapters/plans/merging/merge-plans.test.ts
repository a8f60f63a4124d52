import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { editPlan, findPlans, mergePlans, NO_FILES, overlayFiles, readPlan, startingFiles } from '../index'
import { SAMPLES } from './samples.fixture'

const filesOf = (texts) => overlayFiles(NO_FILES, texts)
const planOf = (texts, known?) => readPlan(filesOf(texts), findPlans(filesOf(texts))[0], known).plan
const edited = (texts, edit) => ({ ...texts, ...editPlan(filesOf(texts), planOf(texts), edit) })
const add = (texts, title, more = {}) => edited(texts, { type: 'add', tasks: [{ title, ...more }], before: null })

function merge(base, ours, theirs) {
  const location = findPlans(filesOf({ ...base, ...theirs, ...ours }))[0]
  const run = (mine) => mergePlans(location, { base: filesOf(base), ours: filesOf(mine), theirs: filesOf(theirs) })
  const { texts, conflicts } = run(ours)
  const result = { ...ours, ...texts }
  expect(run(result).texts).toEqual({})
  return { result, texts, conflicts }
}

const story = (n, more?) => ({ id: `US-00${n}`, title: `Story ${n}`, passes: false, notes: '', ...more })
const prd = (userStories, branchName = 'a') => ({ 'prd.json': JSON.stringify({ branchName, userStories }, null, 2) })

describe('a JSON plan', () => {
  test('merges by field, unknown ones included, and lists what both changed', () => {
    const { result, conflicts } = merge(
      prd([story(1), story(2)]),
      prd([story(1, { passes: true, notes: 'learned' }), story(2, { title: 'Ours' })], 'b'),
      prd([story(2, { title: 'Theirs' }), story(1, { title: 'First', owner: 'me' })], 'c'),
    )
    const first = story(1, { title: 'First', passes: true, notes: 'learned', owner: 'me' })
    expect(result).toEqual(prd([story(2, { title: 'Theirs' }), first], 'c'))
    expect(conflicts).toEqual([
      { file: 'prd.json', taskId: null, field: 'branch' },
      { file: 'prd.json', taskId: 'US-002', field: 'title' },
    ])
  })

  test('a tick beats another word for open, on either side', () => {
    const [base, done, doing] = ['todo', 'done', 'doing'].map((status) => prd([{ id: 1, title: 'A', status }]))
    expect(merge(base, done, doing)).toMatchObject({ result: done, conflicts: [] })
    expect(merge(base, doing, done)).toMatchObject({ result: done, conflicts: [] })
  })

  test('a deletion beats a tick, and loses to their rewording', () => {
    const [base, ours] = [prd([story(1), story(2)]), prd([story(1)])]
    expect(merge(base, ours, prd([story(1), story(2, { passes: true })]))).toMatchObject({ texts: {}, conflicts: [] })
    const theirs = prd([story(1), story(2, { title: 'Better' })])
    expect(merge(base, ours, theirs)).toMatchObject({
      result: theirs,
      conflicts: [{ taskId: 'US-002', field: 'task' }],
    })
  })

  test('an id that both added keeps both tasks, their specs and what waits for them', () => {
    const base = startingFiles('agent')
    const theirs = add(add(base, 'Theirs', { criteria: ['t'] }), 'Later', { dependsOn: ['TASK-2'] })
    const { result } = merge(base, add(base, 'Ours', { criteria: ['o'] }), theirs)
    expect(planOf(result).tasks.slice(1)).toMatchObject([
      { id: 'TASK-2', title: 'Ours', criteria: ['o'] },
      { id: 'TASK-4', title: 'Theirs', criteria: ['t'], specFile: '.agent/tasks/TASK-4.json' },
      { id: 'TASK-3', title: 'Later', dependsOn: ['TASK-4'] },
    ])
  })

  test('a side without a readable plan damages nothing', () => {
    const [base, next] = [prd([story(1)]), prd([story(1), story(2)])]
    const broken = { 'prd.json': '{ "userStories": [' }
    const planError = expect.objectContaining({ code: 'plan-error' })
    expect(merge(base, {}, next).result).toEqual(next)
    expect(merge({}, base, {}).texts).toEqual({})
    expect(merge(broken, prd([story(1, { passes: true })]), next).result).toEqual(
      prd([story(1, { passes: true }), story(2)]),
    )
    for (const [ours, theirs] of [
      [broken, next],
      [next, broken],
      [next, {}],
    ]) {
      expect(() => merge(base, ours, theirs)).toThrow(planError)
    }
  })
})

test('a checklist merges as a tree, and keeps the notes of both sides', () => {
  const plan = (text) => ({ 'fix_plan.md': text.replaceAll('\n', '\r\n') })
  const { result, conflicts } = merge(
    plan('# Plan\n- [ ] Alpha\n  - [ ] Inner\n- [ ] Beta\n\n## Notes\n'),
    plan('# Plan\n- [x] Beta\n- [ ] Alpha\n  - [x] Inner\n\n## Notes\n- ours\n'),
    plan('# The plan\n- [ ] Alpha\n  - [ ] Inner\n  - [ ] Second\n- [ ] Beta\n  how\n\n## Notes\n- theirs\n'),
  )
  expect(result).toEqual(
    plan('# The plan\n- [x] Beta\n  how\n- [ ] Alpha\n  - [x] Inner\n  - [ ] Second\n\n## Notes\n- ours\n- theirs\n'),
  )
  expect(conflicts).toEqual([])
})

describe('documents', () => {
  const entry = (name) => `## Today\n- did ${name}\n- tests pass\n---\n`
  const withFile = (file) => (text) => ({ ...prd([story(1)]), [file]: text })

  test.each([
    ['appended', (...names) => `# Log\n${names.map(entry).join('')}`, 'oabc'],
    ['of single lines', (...names) => names.map((name) => `did ${name}\n`).join(''), 'oabc'],
    ['put on top', (...names) => `# Log\n${[...names.slice(1), names[0]].map(entry).join('')}`, 'oabc'],
  ])('a log keeps each entry once: %s', (_, log, all) => {
    const [base, ours, theirs] = ['o', 'oab', 'obc'].map((names) => withFile('progress.txt')(log(...names)))
    expect(merge(base, ours, theirs)).toMatchObject({ result: { 'progress.txt': log(...all) }, conflicts: [] })
  })

  test('others merge by line, and they win a clash', () => {
    const [base, ours, theirs] = ['a\n\nb\n\nc\n', 'A\n\nb\n\nours\n', 'a\n\nb\n\ntheirs\n'].map(withFile('prompt.md'))
    expect(merge(base, ours, theirs)).toMatchObject({
      texts: { 'prompt.md': 'A\n\nb\n\ntheirs\n' },
      conflicts: [{ file: 'prompt.md', taskId: null, field: 'text' }],
    })
  })
})

const NEW_TITLES = ['Quartz vixen', 'Jumbo fjord', 'Waltz nymph', 'Glyph box', 'Sphinx dock', 'Crypt husk']
const moves = fc.array(fc.tuple(fc.constantFrom('tick', 'add', 'delete', 'move', 'retitle'), fc.nat(9), fc.nat(9)), {
  maxLength: 3,
})

/** Plays one side's edits, and notes what they did to the tasks by their first titles. */
function play(base, steps, side) {
  const did = { texts: base, ticked: new Set(), deleted: new Set(), added: [], retitled: new Set() }
  for (const [turn, [type, a, b]] of steps.entries()) {
    const { tasks } = planOf(did.texts)
    const [task, other] = [a, b].map((n) => tasks[n % tasks.length])
    const name = task.title.replace(/ (v1|v2)$/, '')
    let edit
    if (planOf(base).format === 'beads' && ['add', 'delete'].includes(type)) continue
    if (type === 'add') {
      did.added.push(NEW_TITLES[side * 3 + turn])
      edit = { type, tasks: [{ title: did.added.at(-1) }], before: a % 2 ? other.id : null }
    } else if (type === 'move') edit = task !== other && { type, ids: [task.id], before: other.id }
    else if (type === 'tick') edit = did.ticked.add(name) && { type: 'set-done', ids: [task.id], done: true }
    else if (type === 'delete') edit = did.deleted.add(name) && { type, ids: [task.id] }
    else
      edit = did.retitled.add(name) && {
        type: 'update',
        id: task.id,
        fields: { title: `${name} v${side + 1}` },
        seen: {},
      }
    if (edit) did.texts = edited(did.texts, edit)
  }
  return did
}

test.each(Object.keys(SAMPLES))('%s: every change of both sides arrives, once', (format) => {
  const property = fc.property(moves, moves, fc.constantFrom('\n', '\r\n'), (ourSteps, theirSteps, eol) => {
    const base = Object.fromEntries(
      Object.entries(SAMPLES[format]).map(([file, text]) => [file, text.replaceAll('\n', eol)]),
    )
    const [ours, theirs] = [play(base, ourSteps, 0), play(base, theirSteps, 1)]
    const { result, conflicts } = merge(base, ours.texts, theirs.texts)

    const names = [...planOf(base).tasks.map((task) => task.title), ...ours.added, ...theirs.added]
    const expected = names.flatMap((name) => {
      const revived = ours.deleted.has(name) && theirs.retitled.has(name) && !theirs.deleted.has(name)
      // Without an id, a task that we reworded cannot be told from a new one once they have deleted it.
      const unmatched =
        planOf(base).tasks[0].id.startsWith('t-') &&
        ours.retitled.has(name) &&
        !ours.deleted.has(name) &&
        !ours.added.includes(name)
      if (theirs.deleted.has(name) && unmatched && !theirs.added.includes(name))
        return `${name} v1 ${ours.ticked.has(name)}`
      if (!revived && (ours.deleted.has(name) || theirs.deleted.has(name))) return []
      const suffix = theirs.retitled.has(name) ? ' v2' : ours.retitled.has(name) ? ' v1' : ''
      return `${name}${suffix} ${theirs.ticked.has(name) || (!revived && ours.ticked.has(name))}`
    })
    expect(
      planOf(result)
        .tasks.map((task) => `${task.title} ${task.done}`)
        .sort(),
    ).toEqual(expected.sort())
    if (ourSteps.length === 0) expect(result).toEqual(theirs.texts)
    if (theirSteps.length === 0) expect(result).toEqual(ours.texts)
    if ([...ourSteps, ...theirSteps].every(([type]) => type === 'tick')) expect(conflicts).toEqual([])
    if (eol === '\r\n') expect(Object.values(result).filter((text) => /[^\r]\n/.test(text ?? ''))).toEqual([])
  })
  fc.assert(property, { seed: 7, numRuns: 12 })
})
