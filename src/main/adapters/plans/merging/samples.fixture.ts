import { jsonText } from '../format'

const TITLES = ['Parse the input', 'Draw a chart', 'Send weekly mail', 'Log users out', 'Cache results']
const each = (write: (title: string, n: number) => string): string =>
  TITLES.map((title, at) => write(title, at + 1)).join('')
const list = (entry: (title: string, n: number) => object): object[] => TITLES.map((title, at) => entry(title, at + 1))
const filePerTask = (write: (title: string, n: number) => [string, string]): Record<string, string> =>
  Object.fromEntries(TITLES.map((title, at) => write(title, at + 1)))

/** The same five open tasks in every format that has a list. */
export const SAMPLES: Record<string, Record<string, string>> = {
  agent: {
    '.agent/tasks.json': jsonText(
      list((title, n) => ({ id: `TASK-${n}`, title, specFilePath: `.agent/tasks/TASK-${n}.json`, passes: false })),
    ),
    ...filePerTask((title, n) => [`.agent/tasks/TASK-${n}.json`, jsonText({ id: `TASK-${n}`, title, steps: [] })]),
  },
  prd: {
    'prd.json': jsonText({ userStories: list((title, n) => ({ id: `US-00${n}`, title, priority: n, passes: false })) }),
  },
  features: { 'feature_list.json': jsonText(list((description) => ({ description, steps: ['try'], passes: false }))) },
  checklist: {
    'fix_plan.md': `# Plan\n\n${each((title, n) => `${n === 3 ? '\n## Later\n\n' : ''}- [ ] ${title}\n  note ${n}\n`)}\n## Notes\n`,
  },
  'spec-kit': {
    'specs/001-shop/tasks.md': `# Tasks\n${each((title, n) => `${n % 2 ? `\n## Phase ${(n + 1) / 2}\n\n` : ''}- [ ] T00${n} ${n < 3 ? '[P] ' : ''}${title}\n`)}`,
  },
  kiro: {
    '.kiro/specs/shop/tasks.md': `# Plan\n${each((title, n) => `\n- [ ] ${n}. ${title}\n  - _Requirements: 1.${n}_\n`)}`,
  },
  openspec: { 'openspec/changes/shop/tasks.md': `## 1. Work\n\n${each((title, n) => `- [ ] 1.${n} ${title}\n`)}` },
  'task-master': {
    '.taskmaster/tasks/tasks.json': jsonText({
      master: { tasks: list((title, id) => ({ id, title, status: 'pending', priority: 'medium', dependencies: [] })) },
    }),
  },
  backlog: {
    'backlog/config.yml': 'statuses: [To Do, Done]\n',
    ...filePerTask((title, n) => [
      `backlog/tasks/task-${n} - ${title}.md`,
      `---\nid: task-${n}\ntitle: ${title}\nstatus: To Do\nassignee: @me\n---\n\n## Acceptance Criteria\n\n- [ ] #1 Works\n`,
    ]),
  },
  beads: {
    '.beads/issues.jsonl': each(
      (title, n) => `${JSON.stringify({ id: `bd-${n}`, title, status: 'open', priority: 2 })}\n`,
    ),
  },
  ralphex: {
    'docs/plans/2026-01-02-shop.md': `# Shop\n${each((title, n) => `\n### Task ${n}: ${title}\n\n- [ ] write it\n- [ ] test it\n`)}\n## Afterwards\n\n- [ ] celebrate\n`,
  },
  ralphy: {
    'tasks.yaml': `# Ours\ntasks:\n${each((title, n) => `  # About ${n}\n  - title: ${title}\n    completed: false # not yet\n`)}name: shop\n`,
  },
}
