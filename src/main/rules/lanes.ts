import type { PlanFormat, Task } from '@shared/model/plan'
import { nextTask } from '@shared/task-order'

const FILE_NAME = /(?<![\w@:/.-])(?:[\w@.-]+\/)*[\w@.-]*\w\.[a-z][a-z\d]{0,5}(?![\w(/-])/g
/** Abbreviations, and products such as Node.js. */
const NOT_A_FILE = /^(e\.g|i\.e|(Node|Next|Nuxt|Vue|React|Express|Three|Chart|Nest)\.js)$/i

/** The files that a task's text names. */
export function namedFiles({ title, description, criteria, steps }: Task): string[] {
  const names = [title, description, ...criteria, ...steps].join('\n').match(FILE_NAME) ?? []
  return names.filter((name) => !NOT_A_FILE.test(name)).map((name) => name.replace(/^\.\//, ''))
}

function sameFile(one: string, other: string): boolean {
  return one === other || one.endsWith(`/${other}`) || other.endsWith(`/${one}`)
}

/** The next task that can run beside those in other lanes: its dependencies have landed, and it names none of their files. */
export function taskForLane(
  tasks: readonly Task[],
  skip: ReadonlySet<string>,
  running: ReadonlySet<string>,
): Task | null {
  const taken = tasks.filter(({ id }) => running.has(id)).flatMap(namedFiles)
  const passedOver = new Set(running)
  for (;;) {
    const task = nextTask(tasks, skip, passedOver)
    if (!task || !namedFiles(task).some((file) => taken.some((other) => sameFile(file, other)))) return task
    passedOver.add(task.id)
  }
}

const ONE_AT_A_TIME: Partial<Record<PlanFormat, string>> = {
  prompt: 'This plan is only a prompt, with no tasks to share out, so it has one lane.',
  beads: 'Beads keeps its issues in one database, so this plan has one lane.',
}

/** Why a plan cannot be worked on in lanes; null where it can. */
export function whyOneLane(format: PlanFormat): string | null {
  return ONE_AT_A_TIME[format] ?? null
}
