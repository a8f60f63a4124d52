import { posix } from 'node:path'
import { type Plan, PlanFormat, type PlanLocation, type PlanProblem, type Task } from '@shared/model/plan'
import { PlanFault } from './fault'
import { type PlanFiles, readIfPossible } from './files'
import type { Format } from './format'
import { PLUGIN_FILE } from './other-runners/plugin-state'
import { FORMATS } from './registry'
import { assignIds } from './task-ids'

const isMarkdown = (format: PlanFormat): boolean => format === 'checklist' || format === 'prompt'

/** A Markdown plan is a checklist for as long as it has checkboxes, so its format is settled at each reading. */
function markdownFormat(files: PlanFiles, file: string): PlanFormat {
  if (FORMATS.prompt.claims(file)) return 'prompt'
  try {
    return FORMATS.checklist.read(files, file).tasks.length > 0 ? 'checklist' : 'prompt'
  } catch (error) {
    if (error instanceof PlanFault) return 'checklist'
    throw error
  }
}

/** In order of preference. A prompt file counts only where there is no plan for it to belong to. */
export function findPlans(files: PlanFiles): PlanLocation[] {
  const found = PlanFormat.options.flatMap((format) => FORMATS[format].find(files).map((file) => ({ format, file })))
  const hasPlan = found.some(({ format }) => format !== 'prompt')
  return found
    .filter(({ format, file }) => format !== 'prompt' || !hasPlan || file === PLUGIN_FILE)
    .map(({ format, file }) => ({ format: isMarkdown(format) ? markdownFormat(files, file) : format, file }))
    .sort((a, b) => PlanFormat.options.indexOf(a.format) - PlanFormat.options.indexOf(b.format))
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
  const file = posix.normalize(given.replaceAll('\\', '/'))
  const format =
    PlanFormat.options.find((candidate) => FORMATS[candidate].claims(file)) ??
    formatByContent(file, readIfPossible(files, file) ?? '')
  return { format: isMarkdown(format) ? markdownFormat(files, file) : format, file }
}

/** A Markdown plan is read as a checklist even while it has no checkboxes, since it may gain some. */
export function readerOf({ format, file }: PlanLocation): Format {
  return FORMATS[!isMarkdown(format) ? format : FORMATS.prompt.claims(file) ? 'prompt' : 'checklist']
}

/** As `readPlan`, but throws its problem as a plan error. */
export function loadPlan(files: PlanFiles, location: PlanLocation, previous?: Task[]): Plan {
  const { file } = location
  const reading = readerOf(location).read(files, file)
  const format = !isMarkdown(location.format) ? location.format : reading.tasks.length > 0 ? 'checklist' : 'prompt'
  return {
    format,
    file,
    tasks: assignIds(reading.tasks, previous),
    fields: reading.fields,
    documents: FORMATS[format].documents(files, file),
    branch: reading.branch ?? null,
    needsInitializer: reading.needsInitializer ?? false,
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
