import { describe, expect, test } from 'vitest'
import {
  editPlan,
  findPlans,
  makeEdit,
  nextTask,
  NO_FILES,
  overlayFiles,
  readPlan,
  startingFiles,
  undoEdit,
} from '../index'

/** A project in memory. `write` stands for the agent, which changes files behind the editor's back. */
function project(texts) {
  texts = { ...texts }
  const files = overlayFiles(NO_FILES, texts)
  let plan = readPlan(files, findPlans(files)[0]).plan
  const save = (changes) => {
    Object.assign(texts, changes)
    plan = readPlan(files, plan, plan.tasks).plan
    return changes
  }
  return {
    texts,
    tasks: () => plan.tasks,
    id: (title) => plan.tasks.find((task) => task.title === title).id,
    titles: () => plan.tasks.map((task) => task.title),
    edit: (edit) => save(editPlan(files, plan, edit)),
    write: (file, from, to) => void (texts[file] = texts[file].replace(from, to)),
    undoable(edit) {
      const made = makeEdit(files, plan, edit)
      save(made.texts)
      return () => save(undoEdit(files, plan, made).texts)
    },
  }
}

const story = (n, more) => ({
  id: `US-00${n}`,
  title: `Story ${n}`,
  acceptanceCriteria: ['a'],
  priority: n,
  passes: false,
  ...more,
})
const prd = (...userStories) => ({ 'prd.json': JSON.stringify({ project: 'p', userStories }, null, 2) + '\n' })
const stories = (p) => JSON.parse(p.texts['prd.json']).userStories
const conflict = expect.objectContaining({ code: 'conflict' })

describe('a JSON plan', () => {
  const commented = [
    '\uFEFF[ // the plan',
    '\t// first things first',
    '\t{ "id": 1, "name": "One", "status": "todo", "x": 1.50 }, // easy',
    '\t{ "id": 2, "name": "Two", "status": "completed" },',
    ']',
  ].join('\r\n')

  test('a tick uses the word of the file and changes nothing else', () => {
    const p = project({ '.agent/tasks.json': commented })
    expect(p.edit({ type: 'set-done', ids: ['1'], done: true })).toEqual({
      '.agent/tasks.json': commented.replace('"todo"', '"completed"'),
    })
  })

  test('a new task follows the habits of the file, and comments move with their task', () => {
    const p = project({ '.agent/tasks.json': commented })
    p.edit({ type: 'add', tasks: [{ title: 'Say "three"' }], before: null })
    p.edit({ type: 'move', ids: ['1'], before: null })
    expect(p.texts['.agent/tasks.json'].split('\r\n')).toEqual([
      '\uFEFF[ // the plan',
      '\t{ "id": 2, "name": "Two", "status": "completed" },',
      '\t{ "id": 3, "name": "Say \\"three\\"", "status": "todo" },',
      '\t// first things first',
      '\t{ "id": 1, "name": "One", "status": "todo", "x": 1.50 }, // easy',
      ']',
    ])
  })

  test('a field that the plan has no place for is refused', () => {
    const p = project({ '.agent/tasks.json': commented })
    expect(() => p.edit({ type: 'update', id: '1', fields: { priority: 1 }, seen: {} })).toThrow('no place for')
  })

  test('a move changes what runs next, by dealing the priorities out again', () => {
    const p = project(prd(story(1), story(2), story(3), story(4)))
    p.edit({ type: 'move', ids: ['US-003'], before: 'US-001' })
    expect(stories(p).map((s) => `${s.id}:${s.priority}`)).toEqual(['US-003:1', 'US-001:2', 'US-002:3', 'US-004:4'])
  })

  test('a task moved among priority classes joins its neighbour', () => {
    const p = project(prd(story(1, { priority: 'high' }), story(2, { priority: 'low' }), story(3, { priority: 'low' })))
    p.edit({ type: 'move', ids: ['US-003'], before: 'US-001' })
    expect(stories(p).map((s) => s.priority)).toEqual(['high', 'high', 'low'])
    expect(nextTask(p.tasks(), new Set()).id).toBe('US-003')
  })

  test('a split keeps dependants waiting for every part, and a delete frees them', () => {
    const p = project(prd(story(1, { dependsOn: [] }), story(2, { dependsOn: ['US-001'] })))
    p.edit({ type: 'split', id: 'US-001', parts: [{ title: 'Half' }, { title: 'Other half', criteria: ['b'] }] })
    expect(p.tasks().map((task) => [task.id, task.title, task.dependsOn])).toEqual([
      ['US-001', 'Half', []],
      ['US-003', 'Other half', []],
      ['US-002', 'Story 2', ['US-001', 'US-003']],
    ])
    p.edit({ type: 'delete', ids: ['US-001'] })
    expect(stories(p).at(-1).dependsOn).toEqual(['US-003'])
  })

  test("the first tasks of an empty list take the shape of the format's own", () => {
    const tasks = [{ title: 'A' }, { title: 'B' }]
    const p = project(prd())
    p.edit({ type: 'add', tasks, before: null })
    const blank = (title, n) => ({
      id: `US-00${n}`,
      title,
      description: '',
      acceptanceCriteria: [],
      priority: n,
      passes: false,
      notes: '',
    })
    expect(p.texts).toEqual(prd(blank('A', 1), blank('B', 2)))

    const indexed = project({ '.agent/tasks.json': '[]' })
    indexed.edit({ type: 'add', tasks, before: null })
    expect(indexed.tasks().map((task) => task.specFile)).toEqual([
      '.agent/tasks/TASK-1.json',
      '.agent/tasks/TASK-2.json',
    ])
  })

  test('a duplicate keeps unknown keys, and is open', () => {
    const p = project(prd(story(1, { passes: true, owner: 'me' })))
    p.edit({ type: 'duplicate', id: 'US-001' })
    expect(stories(p)[1]).toEqual(story(2, { title: 'Story 1 (copy)', priority: 1, owner: 'me' }))
  })

  test('an edit merges with what the agent wrote, unless both changed one field', () => {
    const p = project(prd(story(1), story(2)))
    p.write('prd.json', 'false', 'true, "notes": "learned"')
    p.edit({ type: 'update', id: 'US-001', fields: { title: 'Mine' }, seen: { title: 'Story 1' } })
    expect(stories(p)[0]).toMatchObject({ title: 'Mine', passes: true, notes: 'learned' })

    p.write('prd.json', 'Story 2', 'Theirs')
    expect(() =>
      p.edit({ type: 'update', id: 'US-002', fields: { title: 'Mine' }, seen: { title: 'Story 2' } }),
    ).toThrow(conflict)
    expect(() => p.edit({ type: 'delete', ids: ['US-009'] })).toThrow(conflict)
    p.write('prd.json', /"priority": 2.*/s, '')
    expect(() => p.edit({ type: 'reset' })).toThrow('half written')
  })
})

describe('spec files', () => {
  const SPEC = '.agent/tasks/TASK-2.json'
  const withSecondTask = () => {
    const p = project(startingFiles('agent'))
    p.edit({
      type: 'add',
      tasks: [{ title: 'Two', criteria: ['c'], steps: ['s1', 's2'], dependsOn: ['TASK-1'] }],
      before: null,
    })
    return p
  }

  test('a new task gets an entry and a spec as the format writes them', () => {
    const p = withSecondTask()
    const heading = { id: 'TASK-2', title: 'Two', category: 'setup' }
    const steps = ['s1', 's2'].map((description, index) => ({ step: index + 1, description, details: '', pass: false }))
    const spec = { ...heading, description: '', acceptanceCriteria: ['c'], steps, dependencies: ['TASK-1'] }
    expect(JSON.parse(p.texts['.agent/tasks.json'])[1]).toEqual({ ...heading, specFilePath: SPEC, passes: false })
    expect(p.texts[SPEC]).toBe(JSON.stringify(spec, null, 2) + '\n')
  })

  test('a reworded step keeps its details, and the index is left alone', () => {
    const p = withSecondTask()
    p.write(SPEC, '"details": ""', '"details": "how"')
    const before = p.texts[SPEC]
    const changes = p.edit({ type: 'update', id: 'TASK-2', fields: { steps: ['first', 's2'] }, seen: {} })
    expect(changes).toEqual({ [SPEC]: before.replace('"s1"', '"first"') })
  })

  test('a deleted task takes its spec along, and an undo brings both back', () => {
    const p = withSecondTask()
    const spec = p.texts[SPEC]
    const undo = p.undoable({ type: 'delete', ids: ['TASK-2'] })
    expect(p.texts[SPEC]).toBeNull()
    p.write('.agent/tasks.json', 'false', 'true')
    undo()
    expect(p.texts[SPEC]).toBe(spec)
    expect(p.tasks().map((task) => task.done)).toEqual([true, false])
  })

  test('a new task overwrites no spec that was left behind', () => {
    const p = project({ ...startingFiles('agent'), [SPEC]: '{"id":"TASK-2"}' })
    expect(Object.keys(p.edit({ type: 'add', tasks: [{ title: 'New' }], before: null }))).toEqual([
      '.agent/tasks/TASK-3.json',
      '.agent/tasks.json',
    ])
  })

  test('the first feature creates the list, and what it has no field for becomes steps', () => {
    const p = project(startingFiles('features'))
    p.edit({ type: 'add', tasks: [{ title: 'Log in', criteria: ['works'] }], before: null })
    const list = [{ category: 'functional', description: 'Log in', steps: ['works'], passes: false }]
    expect(p.texts['feature_list.json']).toBe(JSON.stringify(list, null, 2) + '\n')
  })
})

describe('a checklist', () => {
  const PLAN = '# Plan\n\n* [ ] A\n  note\n  * [X] A1\n* [ ] B  \n\n## Completed\n* [x] Old\n\n## Optional\n* [ ] Later'
  const checklist = () => project({ 'fix_plan.md': PLAN })

  test('a new task joins the required work', () => {
    const p = checklist()
    p.edit({ type: 'add', tasks: [{ title: 'C', criteria: ['holds'] }], before: null })
    expect(p.texts['fix_plan.md']).toBe(PLAN.replace('B  \n', 'B  \n* [ ] C\n  - holds\n'))
  })

  test('a task moves and is deleted with what is nested in it', () => {
    const p = checklist()
    p.edit({ type: 'move', ids: [p.id('A')], before: p.id('Later') })
    expect(p.titles()).toEqual(['B', 'Old', 'A', 'A1', 'Later'])
    p.edit({ type: 'delete', ids: [p.id('A')] })
    expect(p.texts['fix_plan.md']).toMatch(/## Optional\n\* \[ \] Later$/)
  })

  test('an edit that would hide tasks is refused', () => {
    const p = checklist()
    expect(() => p.edit({ type: 'update', id: p.id('A'), fields: { description: '```' }, seen: {} })).toThrow(
      'never closed',
    )
  })

  test('a task can be added after the last one was deleted', () => {
    const p = project({ 'fix_plan.md': '- [ ] Only\n' })
    p.edit({ type: 'delete', ids: [p.id('Only')] })
    p.edit({ type: 'add', tasks: [{ title: 'Next' }], before: null })
    expect(p.titles()).toEqual(['Next'])
  })

  test('an undo takes back a move across sections, and keeps the tick', () => {
    const p = checklist()
    const undo = p.undoable({ type: 'move', ids: [p.id('A')], before: p.id('Later') })
    p.write('fix_plan.md', '[ ] A', '[x] A')
    undo()
    expect(p.texts['fix_plan.md']).toBe(PLAN.replace('[ ] A', '[x] A'))
  })

  test('an undo puts a task back under its heading, beside a line that the agent ticked', () => {
    const p = checklist()
    const undo = p.undoable({ type: 'delete', ids: [p.id('B'), p.id('Later')] })
    p.write('fix_plan.md', '[ ] A', '[x] A')
    undo()
    expect(p.texts['fix_plan.md'].trimEnd()).toBe(PLAN.replace('[ ] A', '[x] A'))
  })
})

describe('undo after the agent has written', () => {
  test.each([
    { type: 'move', ids: ['US-003'], before: 'US-001' },
    { type: 'move', ids: ['US-001', 'US-002'], before: null },
    { type: 'add', tasks: [{ title: 'New' }], before: 'US-002' },
    { type: 'update', id: 'US-002', fields: { title: 'Mine', criteria: ['x', 'y'] }, seen: {} },
    { type: 'split', id: 'US-002', parts: [{ title: 'x' }, { title: 'y' }] },
    { type: 'delete', ids: ['US-001', 'US-003'] },
    { type: 'set-done', ids: ['US-001'], done: true },
  ])('takes back $type and keeps the tick', (edit) => {
    const p = project(prd(story(1), story(2), story(3)))
    const undo = p.undoable(edit)
    p.write('prd.json', /(US-002.*?"passes": )false/s, '$1true')
    undo()
    expect(p.texts).toEqual(prd(story(1), story(2, { passes: true }), story(3)))
  })

  test('does not remove a new task that has been finished', () => {
    const p = project(prd(story(1, { passes: true })))
    const undo = p.undoable({ type: 'add', tasks: [{ title: 'New' }], before: null })
    p.write('prd.json', 'false', 'true')
    expect(undo).toThrow(conflict)
  })
})
