import { describe, expect, test } from 'vitest'
import {
  defaultPlan,
  editPlan,
  findPlans,
  locatePlan,
  makeEdit,
  nextTask,
  NO_FILES,
  overlayFiles,
  ownPrompt,
  planWarnings,
  pushToBeads,
  readPlan,
  tasksOfIteration,
  undoEdit,
} from '../index'
import { SAMPLES } from '../merging/samples.fixture'
import { needs } from '../../../../../test/support/needs'

const filesOf = (texts) => overlayFiles(NO_FILES, texts)
const read = (texts) => readPlan(filesOf(texts), findPlans(filesOf(texts))[0])
const planOf = (texts) => read(texts).plan
const edited = (texts, edit) => ({ ...texts, ...editPlan(filesOf(texts), planOf(texts), edit) })
const update = (texts, id, fields) => edited(texts, { type: 'update', id, fields, seen: {} })
const only = (texts) => Object.values(texts).at(-1)
const next = (tasks, skip = [], running = []) => nextTask(tasks, new Set(skip), new Set(running))?.id ?? null
const doneUpTo = (tasks, count) => tasks.map((task, at) => ({ ...task, done: at < count }))

describe.each(Object.keys(SAMPLES))('%s', (format) => {
  const saved = Object.fromEntries(
    Object.entries(SAMPLES[format]).map(([file, text]) => [file, `\uFEFF${text.trimEnd().replaceAll('\n', '\r\n')}`]),
  )

  test('is found unasked, and reads the same as Windows saves it', () => {
    const plan = planOf(SAMPLES[format])
    expect([plan.format, locatePlan(filesOf(saved), plan.file).format, plan.tasks.length]).toEqual([format, format, 5])
    expect(planOf(saved)).toEqual(plan)
  })

  test('a new title and a tick change only their own characters', () => {
    const { id, title } = planOf(saved).tasks[1]
    const renamed = Object.entries(saved).map(([file, text]) => [file, text.replace(title, 'Plot it')])
    expect(update(saved, id, { title: 'Plot it' })).toEqual(Object.fromEntries(renamed))
    const ticked = edited(saved, { type: 'set-done', ids: [id], done: true })
    expect(planOf(ticked).tasks.map((task) => task.done)).toEqual([false, true, false, false, false])
    expect(edited(ticked, { type: 'reset' })).toEqual(saved)
  })

  test.runIf(needs(format !== 'beads', 'a format that Nightloop edits itself, which Beads is not'))(
    'the parts of a done task are done, and keep their text',
    () => {
      const { id } = planOf(saved).tasks[1]
      const parts = [{ title: '3. Story: "a" #1' }, { title: 'Other half', criteria: ['[x] stays'] }]
      const ticked = edited(saved, { type: 'set-done', ids: [id], done: true })
      const { tasks } = planOf(edited(ticked, { type: 'split', id, parts }))
      const done = tasks.filter((task) => task.done)
      expect(done.map((task) => task.title)).toEqual(parts.map((part) => part.title))
      expect([done[1].description, ...done[1].criteria, ...done[1].steps].join()).toContain('[x] stays')
      expect(new Set(tasks.map((task) => task.id)).size).toBe(6)
    },
  )

  test
    .runIf(needs(format !== 'beads', 'a format that Nightloop edits itself, which Beads is not'))
    .each(['delete', 'move', 'duplicate'])('%s is undone after a tick', (type) => {
    const plan = planOf(saved)
    const [first, second, , , last] = plan.tasks
    const made = makeEdit(filesOf(saved), plan, { type, id: second.id, ids: [second.id], before: first.id })
    const rows = (texts) => planOf(texts).tasks.map((task) => [task.title, task.done])
    const tick = { type: 'set-done', ids: [last.id], done: true }
    const changed = { ...saved, ...made.texts }
    expect(rows(changed)).not.toEqual(rows(saved))
    const later = edited(changed, tick)
    const undone = { ...later, ...undoEdit(filesOf(later), planOf(later), made).texts }
    expect(rows(undone)).toEqual(rows(edited(saved, tick)))
  })
})

test('spec-kit: phases go in order, and only neighbouring [P] tasks run side by side', () => {
  const { tasks } = planOf({
    'specs/001-a/tasks.md':
      '## Phase 1\n- [ ] T001 A\n- [ ] **T002** [P] B\n- [ ] T003 [P] [US1] C\n- [ ] T004 D (depends on T002)\n- [ ] T005 [P] E\n## Phase 2\n- [ ] T006 [P] F\n',
  })
  expect(tasks.slice(1, 4)).toMatchObject([{ id: 'T002', title: 'B' }, { title: '[US1] C' }, { dependsOn: ['T002'] }])
  expect(next(tasks, [], ['T001'])).toBeNull()
  expect(next(doneUpTo(tasks, 1), [], ['T002'])).toBe('T003')
  expect(next(doneUpTo(tasks, 1), [], ['T002', 'T003'])).toBeNull()
  expect(next(doneUpTo(tasks, 4), ['T005'])).toBeNull()
  expect(next(doneUpTo(tasks, 5))).toBe('T006')
  const section = tasksOfIteration(tasks, tasks[0], { wholeSection: true, skip: new Set(['T002']) })
  expect(section.map((task) => task.id)).toEqual(['T001', 'T003', 'T005'])
})

test('Kiro: stars are optional, subtasks go first, and the documents reach the prompt', () => {
  const text = '- [ ] 1. Top\n- [ ] 1.1 Flat\n  - note\n- [ ]* 1.2 Star\n- [ ] 2. Next\n  - [ ]\\* 2.1 Escaped\n'
  const texts = { '.kiro/specs/a/requirements.md': 'r', '.kiro/specs/a/design.md': 'd', '.kiro/specs/a/tasks.md': text }
  const plan = planOf(texts)
  expect(plan.tasks.map(({ id, title, parent, optional }) => [id, title, parent, optional])).toEqual([
    ['1', 'Top', null, false],
    ['1.1', 'Flat', '1', false],
    ['1.2', 'Star', '1', true],
    ['2', 'Next', null, false],
    ['2.1', 'Escaped', '2', true],
  ])
  expect(next(plan.tasks)).toBe('1.1')
  expect(tasksOfIteration(plan.tasks, plan.tasks[1]).map((task) => task.id)).toEqual(['1.1', '1'])
  expect(ownPrompt(plan, 'implement')).toMatch(/a\/requirements\.md: the requirements\n.*a\/design\.md/)
  expect(only(edited(texts, { type: 'split', id: '2.1', parts: [{ title: 'X' }, { title: 'Y' }] }))).toBe(
    text.replace('Escaped\n', 'X\n  - [ ]\\* 2.2 Y\n'),
  )
})

test('of several plans the branch names one, or the user must; an archived change is none', () => {
  const names = ['specs/001-a', 'specs/002-b', 'openspec/changes/add-c', 'openspec/changes/archive/2026-d']
  const files = filesOf({
    ...SAMPLES.ralphex,
    ...Object.fromEntries(names.map((name) => [`${name}/tasks.md`, '- [ ] A\n'])),
  })
  const on = (branch) => defaultPlan(findPlans(files, branch), branch)
  expect(['002-fix', 'feature/add-c', 'shop'].map((branch) => on(branch).location.file)).toEqual([
    'specs/002-b/tasks.md',
    'openspec/changes/add-c/tasks.md',
    'docs/plans/2026-01-02-shop.md',
  ])
  expect(on('main').problem.message).toContain('There are 4 plans')
})

test('Task Master: the current tag, resting statuses, and subtasks as steps', () => {
  const subtasks = [{ id: 1, title: 'One', details: 'how', status: 'done' }]
  const tasks = [
    { id: 1, title: 'A', status: 'deferred' },
    { id: 2, title: 'B', status: 'review', details: 'More', testStrategy: 'Run it', dependencies: [3], subtasks },
  ]
  const file = '.taskmaster/tasks/tasks.json'
  const texts = {
    '.taskmaster/state.json': '{"currentTag":"web"}',
    [file]: JSON.stringify({ master: { tasks: [] }, web: { tasks } }),
  }
  expect(planOf(texts).tasks).toMatchObject([
    { id: '1', optional: true, done: false },
    { done: false, details: 'More', criteria: ['Run it'], steps: ['One'], dependsOn: ['3'] },
  ])
  expect(planOf({ [file]: JSON.stringify({ tasks }) }).tasks).toEqual(planOf(texts).tasks)
  expect(JSON.parse(only(update(texts, '2', { steps: ['New', 'One'], priority: 1 }))).web.tasks[1]).toMatchObject({
    priority: 'high',
    subtasks: [{ id: 2, title: 'New', status: 'pending' }, subtasks[0]],
  })
})

test('Backlog.md: sections, subtasks, and dependencies on completed tasks', () => {
  const text =
    '---\nid: TASK-2\ntitle: Parent\nstatus: In Progress\ndependencies:\n  - task-9\n---\n\n## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\nWhy\n## Inner\n<!-- SECTION:DESCRIPTION:END -->\n\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [x] #1 First\n- [ ] #2 Second\n<!-- AC:END -->\n\n## Definition of Done\n- [ ] #1 Reviewed\n'
  const texts = {
    'backlog/completed/task-9 - Old.md': '',
    'backlog/tasks/readme.md': 'Not a task',
    'backlog/tasks/task-2.1 - Child.md':
      '---\nid: TASK-2.1\ntitle: Child\nstatus: To Do\nparent_task_id: task-2\n---\n',
    'backlog/tasks/task-2 - Parent.md': text,
  }
  expect(planOf(texts).tasks).toMatchObject([
    { id: 'TASK-2', description: 'Why\n## Inner', criteria: ['First', 'Second'], dependsOn: ['TASK-2.1'] },
    { parent: 'TASK-2' },
  ])
  expect(only(update(texts, 'TASK-2', { criteria: ['New', 'First'] }))).toBe(
    text.replace('- [x] #1 First\n- [ ] #2 Second', '- [ ] #1 New\n- [x] #2 First'),
  )
  const added = edited(texts, {
    type: 'add',
    tasks: [{ title: '../Up: now', description: 'D', criteria: ['c'] }],
    before: null,
  })
  expect(planOf(added).tasks.at(-1)).toMatchObject({
    specFile: 'backlog/tasks/task-10 - Up-now.md',
    description: 'D',
    criteria: ['c'],
  })
})

test('ralphex: a task is done when its own boxes are', () => {
  const text =
    '# P\n- [ ] outside\n### Task 1: A\nWhy\n- [x] one\n#### More\n- [ ] two\n```\n### Task 9: no\n```\n### Iteration 2.5: B\n- [x] one\n## End\n- [ ] later\n'
  expect(planOf({ 'docs/plans/a.md': text, 'docs/plans/design.md': '### Task 1: prose\n' }).tasks).toMatchObject([
    { id: '1', description: 'Why', steps: ['one', 'two'], done: false },
    { id: '2.5', done: true },
  ])
})

describe('ralphy', () => {
  test('groups go in order, and side by side within one', () => {
    const { tasks } = planOf({
      'tasks.yaml': `tasks:\n${[2, 1, 1].map((group, n) => `- {id: ${n}, title: T, parallel_group: ${group}}\n`).join('')}`,
    })
    expect([next(tasks), next(tasks, [], ['1']), next(tasks, [], ['1', '2'])]).toEqual(['1', '2', null])
  })

  test.each([
    'tasks:\n- title: A # why\n  description: short # kept\n\n# end\n',
    'tasks:\n  -\n    title: A\n    prompt: >\n      folded\n      text\n    # kept\n    x: 1\n',
    'tasks:\n  - { title: A } # kept\n',
    '# kept\ntasks: [{ title: A }]\n',
  ])('any layout takes a description and a tick, and keeps its comments: %j', (text) => {
    const { id } = planOf({ 'tasks.yaml': text }).tasks[0]
    const texts = edited(update({ 'tasks.yaml': text }, id, { description: 'a: b\n# c' }), {
      type: 'set-done',
      ids: [id],
      done: true,
    })
    expect(planOf(texts).tasks).toMatchObject([{ title: 'A', description: 'a: b\n# c', done: true }])
    expect(only(texts)).toContain('# kept')
  })

  test.each(['tasks: []\n', 'tasks:\nname: x # title: y\n'])('an empty list takes a task: %j', (text) => {
    expect(
      planOf(edited({ 'tasks.yaml': text }, { type: 'add', tasks: [{ title: 'true' }], before: null })).tasks,
    ).toMatchObject([{ title: 'true' }])
  })
})

test('Beads: blockers pass from an epic to its children, and changes go through bd', async () => {
  const link = (type, id) => ({ dependencies: [{ type, depends_on_id: id }] })
  const issues = [
    { id: 'b-1', title: 'Epic', status: 'open', priority: 0, ...link('blocks', 'b-2') },
    { id: 'b-1.1', title: 'Child', status: 'open', priority: 0, ...link('parent-child', 'b-1') },
    { id: 'b-2', title: 'First', status: 'in_progress', priority: '3', ...link('related', 'b-1') },
    { id: 'b-3', title: 'Gone', status: 'tombstone' },
    { _type: 'memory', key: 'k', value: 'v' },
  ]
  const texts = { '.beads/issues.jsonl': issues.map((issue) => `${JSON.stringify(issue)}\n`).join('') }
  const { tasks } = planOf(texts)
  const after = planOf(
    edited(update(texts, 'b-2', { title: '--db=x' }), { type: 'set-done', ids: ['b-2'], done: true }),
  ).tasks
  expect([tasks.length, next(tasks), next(after)]).toEqual([3, 'b-2', 'b-1.1'])
  expect(tasks.map((task) => task.priority)).toEqual([0, 0, 3])
  expect(() => edited(texts, { type: 'delete', ids: ['b-2'] })).toThrow('Use bd delete')

  const calls = []
  const exec = ({ argv }) =>
    Promise.resolve({ code: calls.push(argv.join(' ')) > 2 ? 1 : 0, stdout: Buffer.from(''), stderr: 'locked\n' })
  await pushToBeads(exec, tasks, after)
  expect(calls).toEqual(['bd --sandbox update --title=--db=x -- b-2', 'bd --sandbox close --force -- b-2'])
  await expect(pushToBeads(exec, after, tasks)).rejects.toThrow('bd update failed: locked')
})

test.each([
  ['tasks.yaml', 'tasks:\n  - title: A\n   completed: no\n', 'tasks.yaml:3: not valid YAML'],
  ['work.yml', 'jobs:\n  - title: A\n', 'no task list found'],
  ['tasks.yaml', 'tasks:\n  - just text\n', 'tasks.yaml:2: this is not a task'],
  ['tasks.toml', '[[task]]\ntitle = "A"\n', 'is a .toml file'],
  ['.beads/issues.jsonl', '{"id":"a","title":"A"}\n<<<<<<< HEAD\n', 'issues.jsonl:2: this line is not a JSON object'],
  ['backlog/tasks/task-1 - A.md', '---\nid: task-1\ntitle: a: b\n---\n', 'A.md:3: the title is not valid YAML'],
])('%s that cannot be read is an error, never a prompt', (file, text, words) => {
  const files = filesOf({ [file]: text })
  expect(readPlan(files, findPlans(files)[0] ?? locatePlan(files, file)).problem.message).toContain(words)
})

describe('a nested checklist', () => {
  const TREE = { 'fix_plan.md': '- [ ] A\n  - [ ] A1\n  - [ ] A2\n- [ ] B\n  - [ ] B1\n- [ ] C\n' }
  const { tasks } = planOf(TREE)
  const id = (title) => tasks.find((task) => task.title === title)?.id ?? null
  const outline = (texts) =>
    only(texts).replaceAll('  - [ ] ', '.').replaceAll('- [ ] ', '').trim().replaceAll('\n', ' ')

  test.each([
    ['A', 'A2', 'B .B1 A .A1 .A2 C'],
    ['A', 'B1', 'B .B1 A .A1 .A2 C'],
    ['B', 'A2', 'B .B1 A .A1 .A2 C'],
    ['C', 'B1', 'A .A1 .A2 C B .B1'],
    ['A1', 'B', 'A .A2 .A1 B .B1 C'],
    ['A2', 'A', 'A .A2 .A1 B .B1 C'],
    ['B1', null, 'A .A1 .A2 B .B1 C'],
  ])('moving %s before %s changes no parent', (moved, before, expected) => {
    expect(outline(edited(TREE, { type: 'move', ids: [id(moved)], before: id(before) }))).toBe(expected)
  })

  test('a parent is held, split, deleted and brought back with its children', () => {
    expect(next(tasks, [id('A')])).toBe(id('B'))
    expect(outline(edited(TREE, { type: 'split', id: id('B'), parts: [{ title: 'B' }, { title: 'D' }] }))).toBe(
      'A .A1 .A2 B .B1 D C',
    )
    const made = makeEdit(filesOf(TREE), planOf(TREE), { type: 'delete', ids: [id('B')] })
    expect(outline(made.texts)).toBe('A .A1 .A2 C')
    const later = { 'fix_plan.md': `${only(made.texts)}- [ ] New\n` }
    expect(outline(undoEdit(filesOf(later), planOf(later), made).texts)).toBe('A .A1 .A2 B .B1 C New')
  })
})

test('a line in colour codes is a task, and conflict markers raise a warning', () => {
  const texts = {
    'fix_plan.md': '\u001b[32m- [ ] Green\u001b[0m\n<<<<<<< HEAD\n- [ ] Ours\n=======\n- [x] Theirs\n>>>>>>> b\n',
  }
  const plan = planOf(texts)
  expect(plan.tasks.map((task) => task.title)).toEqual(['Green', 'Ours', 'Theirs'])
  expect(planWarnings(plan)).toMatchObject([{ kind: 'conflict-markers', message: expect.stringContaining('line 2') }])
  expect(only(edited(texts, { type: 'set-done', ids: [plan.tasks[0].id], done: true }))).toMatch(/^- \[x\] Green\n<{7}/)
})

test("a story's notes are kept for the brief", () => {
  expect(planOf({ 'prd.json': '[{ "title": "A", "notes": "Use v2" }]' }).tasks[0].details).toBe('Notes: Use v2')
})

test('a list of bare titles takes a description and criteria', () => {
  const texts = { 'prd.json': '[{ "title": "A", "passes": false }]' }
  const draft = { title: 'B', description: 'Why', criteria: ['one', 'two'] }
  expect(planOf(edited(texts, { type: 'add', tasks: [draft], before: null })).tasks[1]).toMatchObject(draft)
  const split = { type: 'split', id: planOf(texts).tasks[0].id, parts: [draft, { ...draft, title: 'C' }] }
  expect(planOf(edited(texts, split)).tasks).toMatchObject(split.parts)
})
