import { posix } from 'node:path'
import {
  type Plan,
  PlanFormat,
  type PlanLocation,
  type PlanProblem,
  StartingFormat,
  type Task,
  ToolFormat,
} from '@shared/model/plan'
import { MAX_TASKS, PlanFault, tooManyTasks } from './fault'
import { type PlanFiles, readIfPossible } from './files'
import type { Format } from './format'
import { isPrompt } from './formats/prompt'
import { PLUGIN_FILE } from './other-runners/plugin-state'
import { issuesPlan } from './formats/issues'
import { FORMATS } from './registry'
import { assignIds } from './task-ids'

const MAX_LISTED_PLANS = 5

const isMarkdown = (format: PlanFormat): boolean => format === 'checklist' || format === 'prompt'

/** A Markdown plan is a checklist for as long as it has checkboxes, so its format is settled at each reading. */
function markdownFormat(files: PlanFiles, file: string): PlanFormat {
  if (isPrompt(file)) return 'prompt'
  try {
    return FORMATS.checklist.read(files, file).tasks.length > 0 ? 'checklist' : 'prompt'
  } catch (error) {
    if (error instanceof PlanFault) return 'checklist'
    throw error
  }
}

const isToolFormat = (format: PlanFormat): boolean => ToolFormat.safeParse(format).success

function isForBranch({ format, file }: PlanLocation, branch: string | null): boolean {
  return branch !== null && FORMATS[format].isFor?.(file, posix.basename(branch).toLowerCase()) === true
}

/**
 * In order of preference, with a plan that the branch names first. A prompt file counts only where there is no Ralph
 * plan for it to belong to.
 */
export function findPlans(files: PlanFiles, branch: string | null = null): PlanLocation[] {
  const found = PlanFormat.options.flatMap((format) => FORMATS[format].find(files).map((file) => ({ format, file })))
  const hasPlan = found.some(({ format }) => format !== 'prompt' && !isToolFormat(format))
  return found
    .filter(({ format, file }) => format !== 'prompt' || !hasPlan || file === PLUGIN_FILE)
    .map(({ format, file }) => ({ format: isMarkdown(format) ? markdownFormat(files, file) : format, file }))
    .sort((a, b) => PlanFormat.options.indexOf(a.format) - PlanFormat.options.indexOf(b.format))
    .sort((a, b) => Number(isForBranch(b, branch)) - Number(isForBranch(a, branch)))
}

/**
 * The plan to use while the user has chosen none, of `findPlans` for the same branch. Among a plan for each feature
 * there is no likeliest, so unless the branch names one the user has to choose.
 */
export function defaultPlan(
  candidates: PlanLocation[],
  branch: string | null,
): { location: PlanLocation; byBranch: boolean } | { problem: PlanProblem } | null {
  const [first] = candidates
  if (!first) return null
  const named = candidates.filter((location) => isForBranch(location, branch))
  const rivals = named.length > 0 ? named : candidates.filter(({ format }) => FORMATS[format].isFor)
  if (!FORMATS[first.format].isFor || rivals.length === 1) return { location: first, byBranch: named.length === 1 }
  const listed = rivals.slice(0, MAX_LISTED_PLANS).map(({ file }) => file)
  const names = [...listed, ...(rivals.length > listed.length ? ['…'] : [])].join(', ')
  const message = `There are ${rivals.length} plans, and the branch does not name just one: ${names}. Choose one on the board, or with --plan.`
  return { problem: { kind: 'missing', file: null, line: null, message } }
}

/** Goes by telltale keys and not by parsing, so that a broken file keeps its format. */
function formatByContent(file: string, text: string): PlanFormat {
  if (!/\.json[c5]?$/i.test(file) && !/^\s*(\{|\[\s*[{\]])/.test(text)) return 'checklist'
  if (/"(userStories|branchName)"\s*:/.test(text)) return 'prd'
  if (/"(specFilePath|tasks)"\s*:/.test(text)) return 'agent'
  return /"features"\s*:/.test(text) || !/"id"\s*:/.test(text) ? 'features' : 'agent'
}

/** The plan in a file that the user named: its format goes by its name, or else by what it holds. */
export function locatePlan(files: PlanFiles, given: string): PlanLocation {
  const file = posix.normalize(given.replaceAll('\\', '/')).replace(/(?<=.)\/$/, '')
  const format =
    [...ToolFormat.options, ...StartingFormat.options].find((candidate) => FORMATS[candidate].claims(file, files)) ??
    formatByContent(file, readIfPossible(files, file) ?? '')
  return { format: isMarkdown(format) ? markdownFormat(files, file) : format, file }
}

/** A Markdown plan is read as a checklist even while it has no checkboxes, since it may gain some. */
export function readerOf({ format, file }: PlanLocation): Format {
  return FORMATS[!isMarkdown(format) ? format : isPrompt(file) ? 'prompt' : 'checklist']
}

function waitingForChildren(tasks: Task[]): Task[] {
  const children = new Map<string, string[]>()
  for (const { id, parent, optional } of tasks) {
    if (parent !== null && !optional && !children.get(parent)?.push(id)) children.set(parent, [id])
  }
  return tasks.map((task) => ({
    ...task,
    dependsOn: [...new Set([...task.dependsOn, ...(children.get(task.id) ?? [])])],
  }))
}

/** As `readPlan`, but throws its problem as a plan error. */
export function loadPlan(files: PlanFiles, location: PlanLocation, previous?: Task[]): Plan {
  const { file } = location
  if (location.format === 'issues') return issuesPlan(file, previous ?? [])
  const reading = readerOf(location).read(files, file)
  const format = !isMarkdown(location.format) ? location.format : reading.tasks.length > 0 ? 'checklist' : 'prompt'
  if (reading.tasks.length > MAX_TASKS) throw tooManyTasks(file)
  const tasks = assignIds(reading.tasks, previous)
  return {
    format,
    file,
    tasks: reading.childrenFirst ? waitingForChildren(tasks) : tasks,
    fields: reading.fields,
    documents: FORMATS[format].documents(files, file),
    branch: reading.branch ?? null,
    needsInitializer: reading.needsInitializer ?? false,
    conflictLine: reading.conflictLine ?? null,
  }
}

/** With `previous`, the tasks of the last reading, a task without an id keeps the one it had through small edits. */
export function readPlan(
  files: PlanFiles,
  location: PlanLocation,
  previous?: Task[],
): { plan: Plan } | { problem: PlanProblem } {
  try {
    return { plan: loadPlan(files, location, previous) }
  } catch (error) {
    if (error instanceof PlanFault) return { problem: error.problem }
    throw error
  }
}
