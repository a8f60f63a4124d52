import type { Plan } from '@shared/model/plan'
import { isUnder } from '../process/paths'
import { PLUGIN_FILE } from './other-runners/plugin-state'
import { FORMATS } from './registry'

/** The files and folders of the plan and its documents. Some may not exist yet. */
export function planPaths(plan: Plan): string[] {
  const folders = FORMATS[plan.format].folders(plan.file)
  const files = [
    plan.file,
    ...plan.documents.map((doc) => doc.file),
    ...plan.tasks.flatMap((task) => task.specFile ?? []),
  ]
  return [...new Set([...files.filter((file) => !isUnder(file, folders)), ...folders])]
}

/** Whether a change to this file only records work, and is not work itself. */
export function isBookkeeping(plan: Plan, file: string): boolean {
  return (
    isUnder(file, [plan.file, PLUGIN_FILE, ...FORMATS[plan.format].bookkeeping(plan.file)]) ||
    plan.documents.some((doc) => doc.file === file && (doc.role === 'steering' || doc.role === 'log')) ||
    plan.tasks.some((task) => task.specFile === file)
  )
}
