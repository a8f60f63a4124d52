import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { StartingFormat } from '@shared/model/plan'
import {
  dependantsOf,
  editPlan,
  findPlans,
  isBookkeeping,
  locatePlan,
  nextTask,
  NO_FILES,
  overlayFiles,
  planPaths,
  planWarnings,
  readPlan,
  recordFiles,
  startingFiles,
} from './index'

const filesOf = (texts) => overlayFiles(NO_FILES, texts)
const read = (texts, previous) => readPlan(filesOf(texts), findPlans(filesOf(texts))[0], previous)
const json = (tasks) => read({ 'prd.json': JSON.stringify(tasks) }).plan
const markdown = (text, previous) => read({ 'fix_plan.md': text }, previous).plan.tasks
const idsOf = (tasks) => tasks.map((task) => task.id)

describe('finding plans', () => {
  test('lists them by preference, and a prompt only where it stands alone', () => {
    const texts = {
      'PROMPT.md': 'go',
      'fix_plan.md': 'prose',
      'IMPLEMENTATION_PLAN.md': '- [ ] a',
      'scripts/ralph/prd.json': '[',
    }
    expect(findPlans(filesOf(texts))).toEqual([
      { format: 'prd', file: 'scripts/ralph/prd.json' },
      { format: 'checklist', file: 'IMPLEMENTATION_PLAN.md' },
      { format: 'prompt', file: 'fix_plan.md' },
    ])
    expect(findPlans(filesOf({ 'PROMPT.md': '- [ ] a' }))).toEqual([{ format: 'prompt', file: 'PROMPT.md' }])
  })

  test.each([
    ['todo.json', '{"userStories": [', 'prd'],
    ['todo.json', '[{"description": "a", "passes": false}]', 'features'],
    ['todo.json', '[{"id": 1}]', 'agent'],
    ['TODO.txt', '- [ ] a', 'checklist'],
    ['notes.md', 'Build it', 'prompt'],
  ])('%s holding %s is in the %s format', (file, text, format) => {
    expect(locatePlan(filesOf({ [file]: text }), `./${file}`)).toEqual({ format, file })
  })

  test.each(StartingFormat.options)('the starting files of %s read without a warning', (format) => {
    const { plan } = read(startingFiles(format))
    expect([plan.format, plan.needsInitializer]).toEqual([format, format === 'features'])
    expect(planWarnings(plan)).toEqual([])
  })

  test('a plan in a subfolder has its specs and documents there, and can be read again from a recording', () => {
    const texts = Object.fromEntries(
      Object.entries(startingFiles('agent')).map(([file, text]) => [`sub/${file}`, text]),
    )
    const recording = recordFiles(filesOf(texts))
    const { plan } = readPlan(recording.files, locatePlan(recording.files, 'sub/.agent/tasks.json'))
    expect(plan.tasks[0]).toMatchObject({
      specFile: 'sub/.agent/tasks/TASK-1.json',
      criteria: [expect.any(String), expect.any(String)],
    })
    expect(readPlan(filesOf(recording.texts), plan).plan.tasks).toEqual(plan.tasks)
    expect(planPaths(plan)).toEqual(expect.arrayContaining(['sub/.agent/tasks', 'sub/.agent/prd/PRD.md']))
    expect(planPaths(plan).filter((path) => path.includes('history'))).toEqual([])

    const changed = [
      'tasks.json',
      'tasks/TASK-9.json',
      'logs/LOG.md',
      'STEERING.md',
      'history/a',
      'screenshots/a.png',
      'PROMPT.md',
      'tasks.json.js',
    ]
    expect(changed.filter((file) => !isBookkeeping(plan, `sub/.agent/${file}`))).toEqual(['PROMPT.md', 'tasks.json.js'])
  })
})

describe('JSON plans', () => {
  test('dialects read alike', () => {
    const { tasks } = json({
      features: [
        { id: 1, name: 'a', status: '✅ Completed.', priority: 'P0-Critical', depends: [] },
        { id: '2', title: 'b', complete: 'false', priority: 'High', depends_on: [1], acceptance_criteria: 'works' },
        {
          id: 3,
          description: 'c',
          status: 'not done',
          priority: '7',
          dependencies: '1, 2',
          steps: [{ description: 's' }],
        },
      ],
    })
    expect(tasks).toMatchObject([
      { id: '1', title: 'a', done: true, priority: 0, dependsOn: [] },
      { id: '2', title: 'b', done: false, priority: 1, dependsOn: ['1'], criteria: ['works'] },
      { id: '3', title: 'c', description: '', done: false, priority: 7, dependsOn: ['1', '2'], steps: ['s'] },
    ])
  })

  test.each([
    ['[\n{"id": 1}\n{"id": 2}]', 'invalid', 3, 'a comma is missing'],
    ['[\r\n{"id": 1},\r\n', 'invalid', 3, 'half written'],
    ['[\n{"id": 1, "passes": True}]', 'invalid', 2, '"True" is unexpected'],
    ['[\n"a task"]', 'invalid', 2, 'not a task'],
    ['[\n{"description": null, "passes": false}]', 'invalid', 2, 'no title or id'],
    ['[\n{"id": "", "title": " "}]', 'invalid', 2, 'no title or id'],
    ['{"phases": []}', 'invalid', 1, 'no task list'],
    [' \n', 'invalid', null, 'is empty'],
    ['['.repeat(100_000), 'too-large', 1, 'nested more than 100'],
    [JSON.stringify(Array(20_001).fill({ id: 1 })), 'too-large', null, 'more than 20,000 tasks'],
  ])('problem %#: says what and where', (text, kind, line, words) => {
    expect(read({ 'prd.json': text }).problem).toEqual({
      kind,
      file: 'prd.json',
      line,
      message: expect.stringContaining(words),
    })
  })

  test('a tick alone is done, and a cross is not', () => {
    const { tasks } = json(['✅', '✔️', 'X', 1, '❌', '', 0].map((status, id) => ({ id, status })))
    expect(tasks.map((task) => task.done)).toEqual([true, true, false, true, false, false, false])
  })

  test('no beginning of a file reads as a plan, but an empty list does', () => {
    const whole = startingFiles('prd')['prd.json'].trimEnd()
    for (let length = 0; length < whole.length; length++)
      expect(read({ 'prd.json': whole.slice(0, length) })).toHaveProperty('problem')
    expect(json([]).tasks).toEqual([])
  })

  test('a broken spec is named', () => {
    const { problem } = read({ ...startingFiles('agent'), '.agent/tasks/TASK-1.json': '{\n"id"' })
    expect(problem).toMatchObject({ file: '.agent/tasks/TASK-1.json', line: 2 })
  })
})

describe('checklists', () => {
  test('every checkbox outside code and comments is a task', () => {
    const text = [
      '\uFEFF- [ ] a',
      '\t* [X] b',
      '1. [~] c',
      '- [] d',
      '- [x](url)',
      '- [1] note',
      '````',
      '```',
      '- [ ] no',
      '````',
      '<!--',
      '- [ ] no',
      '-->',
      '+ [x] e',
    ]
    expect(markdown(text.join('\r\n')).map(({ title, done, line }) => [title, done, line])).toEqual([
      ['a', false, 1],
      ['b', true, 2],
      ['c', false, 3],
      ['d', false, 4],
      ['e', true, 14],
    ])
  })

  test.each([
    ['- [\u00a0] b', '- [x] b'],
    ['- [!] b', '- [x] b'],
    ['- [🔄] b', '- [x] b'],
    ['– [ ] b', '– [x] b'],
    ['- \\[ \\] b', '- \\[x\\] b'],
  ])('%s is an open task, and is ticked in its own manner', (line, ticked) => {
    const texts = { 'fix_plan.md': `- [☑️] a\n${line}\n[*] a log line\n` }
    const { plan } = read(texts)
    expect(plan.tasks).toMatchObject([
      { title: 'a', done: true },
      { title: 'b', done: false },
    ])
    const edited = editPlan(filesOf(texts), plan, { type: 'set-done', ids: [plan.tasks[1].id], done: true })
    expect(edited['fix_plan.md']).toBe(texts['fix_plan.md'].replace(line, ticked))
  })

  test.each([
    ['[x] a\n[ ] b\n', ['a', 'b']],
    ['[ ] = to do, [x] = done\n> [ ] open · [x] done\n\n    [ ] Remember me   [ Sign in ]\n', []],
    ['[ ] Not started\n[~] In progress\n[x] Done\n\n- [ ] a\n', ['a']],
  ])('boxes without bullets are tasks unless they are a key or a drawing: %j', (text, titles) => {
    expect(markdown(text).map((task) => task.title)).toEqual(titles)
  })

  test('under a task, a box with a symbol is a remark', () => {
    expect(markdown('- [ ] a\n  - [!] Not in production\n  - [~] b\n  - [×] c\n')).toMatchObject([
      { title: 'a', description: '- [!] Not in production' },
      { title: 'b', done: false },
      { title: 'c', done: true },
    ])
  })

  test('a description stays with a box that has no bullet', () => {
    const texts = { 'fix_plan.md': '[ ] a\n' }
    const edit = { type: 'add', tasks: [{ title: 'b', description: 'note' }], before: null }
    expect(read(editPlan(filesOf(texts), read(texts).plan, edit)).plan.tasks[1].description).toBe('note')
  })

  test('an optional section covers its subsections, and .ralphrc can name others', () => {
    const text = '## 🌟 Nice to have\n- [ ] a\n### More\n- [ ] b\n## Optional extras\n- [ ] c\n## Later\n- [ ] d'
    expect(markdown(text).map((task) => task.optional)).toEqual([true, true, false, false])
    const { plan } = read({ '.ralph/fix_plan.md': text, '.ralphrc': 'OPTIONAL_SECTIONS="Someday, later"' })
    expect(plan.tasks.map((task) => task.optional)).toEqual([false, false, false, true])
  })

  test('a fence that is never closed is a problem, and not a finished plan', () => {
    expect(read({ 'fix_plan.md': '- [x] a\n```\n- [ ] b\n' }).problem).toMatchObject({ kind: 'invalid', line: 2 })
  })
})

describe('tasks without ids', () => {
  test('keep theirs through reordering and ticking, with nothing remembered', () => {
    const titles = fc.uniqueArray(fc.stringMatching(/^[a-c+#]{1,4}$/), { minLength: 1 })
    fc.assert(
      fc.property(titles, (list) => {
        const before = idsOf(markdown(list.map((title) => `- [ ] ${title}`).join('\n')))
        const after = idsOf(
          markdown(
            [...list]
              .reverse()
              .map((title) => `- [x] ${title}`)
              .join('\n'),
          ),
        )
        expect(after.reverse()).toEqual(before)
        expect(new Set(before).size).toBe(list.length)
      }),
      { seed: 4 },
    )
  })

  test('keep theirs through small edits, and do not pass them to other tasks', () => {
    const before = markdown('- [ ] Add the login page\n- [ ] Add the logout page\n- [ ] Fix CI\n- [ ] Write docs')
    const after = markdown(
      '- [ ] Cache images\n- [ ] Add a logout page\n- [x] Fix CI (the cache key was stale)\n- [ ] Add the log-in page',
      before,
    )
    expect(idsOf(after).map((id) => idsOf(before).indexOf(id))).toEqual([-1, 1, 2, 0])
  })
})

describe('order and warnings', () => {
  const task = (id, more) => ({ id, title: id, steps: ['s'], passes: false, ...more })

  test('the next task is the most urgent that waits for nothing', () => {
    const { tasks } = json([
      task('none'),
      task('done', { priority: 0, passes: true }),
      task('waits', { priority: 1, dependsOn: ['late'] }),
      task('late', { priority: 3 }),
      task('first', { priority: 2, dependsOn: ['done'] }),
      task('second', { priority: 2, dependsOn: ['gone'] }),
    ])
    const skipped = new Set()
    for (let next; (next = nextTask(tasks, skipped));) skipped.add(next.id)
    expect([...skipped]).toEqual(['first', 'second', 'late', 'none'])
  })

  test('each kind of trouble is named', () => {
    const plan = json([
      task('a', { dependsOn: ['b'] }),
      task('b', { dependsOn: ['a'] }),
      task('c', { dependsOn: ['a', 'gone'] }),
      task('d', { steps: [] }),
      task('e', { steps: Array(16).fill('s') }),
      task('e'),
    ])
    expect(
      planWarnings(plan)
        .map(({ kind, taskId }) => `${taskId} ${kind}`)
        .sort(),
    ).toEqual(['a cycle', 'b cycle', 'c missing-dependency', 'd nothing-checkable', 'e too-big', 'e#2 duplicate-id'])
  })

  test('a chain of 20,000 tasks is followed to its end', () => {
    const plan = json(Array.from({ length: 20_000 }, (_, n) => task(`${n}`, { dependsOn: n < 19_999 ? [n + 1] : [] })))
    expect(planWarnings(plan)).toEqual([])
    expect(nextTask(plan.tasks, new Set()).id).toBe('19999')
    expect(dependantsOf(plan.tasks, '19999')).toHaveLength(19_999)
  })
})
