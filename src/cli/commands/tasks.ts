import type { Command } from 'commander'
import { dotted, plural } from '@shared/format'
import { PLAN_FORMAT_LABELS } from '@shared/labels'
import type { Task } from '@shared/model/plan'
import { existingFolder, fileInProject } from '../folders'
import { print, printJson, printTable } from '../output/print'
import { paint, type Span } from '../output/text'
import type { TaskList } from '../task-list'

export function addTasksCommand(program: Command): void {
  program
    .command('tasks')
    .argument('[DIR]')
    .description("List the plan's tasks, and which comes next")
    .option('--plan <FILE>', 'The plan, in place of the saved or detected one')
    .option('--issues <LABEL>', 'The open issues with this label, in place of a plan')
    .option('--json', 'Print JSON')
    .action(async (dir: string | undefined, flags: { plan?: string; issues?: string; json?: boolean }) => {
      const path = existingFolder(dir)
      const { readIssueList, readTaskList } = await import('../task-list')
      const issues = flags.plan && !flags.issues ? null : await readIssueList(path, flags.issues)
      const list = issues ?? readTaskList(path, flags.plan && fileInProject(path, flags.plan))
      if (!flags.json) return show(list)
      const { format, file, tasks } = list.plan
      const rows = tasks.map(({ id, title, done, optional, dependsOn, url }) => ({
        id,
        title,
        done,
        optional,
        dependsOn,
        url,
      }))
      printJson({ format, file, next: list.next, tasks: rows })
    })
}

function show({ plan, next, skipped, warnings, ignored = [] }: TaskList): void {
  const required = plan.tasks.filter(({ optional }) => !optional)
  const open = new Set(plan.tasks.filter(({ done }) => !done).map(({ id }) => id))
  const progress = `${required.filter(({ done }) => done).length} of ${plural(required.length, 'task')} done`
  print(
    paint('bold', plan.file),
    paint('dim', ` · ${dotted(PLAN_FORMAT_LABELS[plan.format], required.length > 0 && progress)}`),
  )

  function rowOf({ id, title, done, optional, dependsOn }: Task): Span[] {
    if (done) return [paint('dim', '[x]'), paint('dim', id), paint('dim', title)]
    const waits = dependsOn.filter((other) => open.has(other))
    const note = dotted(
      optional && 'optional',
      skipped.has(id) && 'held or parked',
      waits.length > 0 && `after ${waits.join(', ')}`,
    )
    return ['[ ]', id, title, id === next ? paint('accent', '← next') : paint('dim', note)]
  }
  printTable(plan.tasks.map(rowOf))
  for (const { id, why } of ignored) print(paint('warning', `${id} is left out. `), why)
  for (const { message } of warnings) print(paint('warning', 'Warning: '), message)
}
