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
}
