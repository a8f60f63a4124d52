import { NightloopError } from '@shared/errors'
import type { Plan, PlanEdit, PlanLocation, Task } from '@shared/model/plan'
import {
  diskFiles,
  type Edited,
  type MadeEdit,
  makeEdit,
  mergePlans,
  NO_FILES,
  overlayFiles,
  type PlanFiles,
  readPlan,
  recordFiles,
  type Texts,
  undoEdit,
} from '@main/adapters/plans'
import { type DiskReading, isCurrent, type KnownTasks, type PlanReading, readProjectPlan } from './plan-reading'

// The work on a plan that grows with its size. Each job takes and returns plain data, so that it can run in a worker.

/** A change to the plan's files, as data. */
export type PlanChange =
  | { kind: 'edit'; edit: PlanEdit }
  | { kind: 'undo'; made: MadeEdit }
  /** Makes the changes from `base` to `theirs`. */
  | { kind: 'merge'; base: Texts; theirs: Texts }

/** The project's files, with these texts in place of what is on disk. */
interface Files {
  projectDir: string
  texts: Texts
}

const filesOf = ({ projectDir, texts }: Files): PlanFiles => overlayFiles(diskFiles(projectDir), texts)
const only = (texts: Texts): PlanFiles => overlayFiles(NO_FILES, texts)

/** The last reading of each source, in the thread that made it. */
const readings = new Map<string, DiskReading>()

/**
 * The accepted copy lacks what the agent has written since, so an edit is made to it without regard to that:
 * a conflict that the user settled on disk is not raised again, and tasks that it lacks are passed over.
 */
function forAcceptedCopy(edit: PlanEdit, plan: Plan): PlanEdit {
  const known = new Set(plan.tasks.map((task) => task.id))
  return {
    ...edit,
    ...(edit.type === 'update' && { seen: {} }),
    ...('ids' in edit && { ids: edit.ids.filter((id) => known.has(id)) }),
    ...('before' in edit && edit.before !== null && !known.has(edit.before) && { before: null }),
  }
}

function changed(files: PlanFiles, plan: Plan, change: PlanChange): Edited {
  if (change.kind === 'edit') return makeEdit(files, plan, change.edit)
  if (change.kind === 'undo') return undoEdit(files, plan, change.made)
  const sides = { base: only(change.base), ours: files, theirs: only(change.theirs) }
  return { texts: mergePlans(plan, sides, plan.tasks).texts, tasks: plan.tasks }
}

export const JOBS = {
  isCurrent({ source }: { source: string }): boolean {
    const last = readings.get(source)
    return last !== undefined && isCurrent(last)
  },

  read(input: { source: string; projectDir: string; chosen: string | null; known: KnownTasks }): {
    reading: PlanReading
    folders: string[]
  } {
    const whole = readProjectPlan(input.projectDir, input.chosen, input.known, readings.get(input.source)?.disk)
    readings.set(input.source, whole)
    const { disk, ...reading } = whole
    return { reading, folders: [...disk.folders] }
  },

  forget({ source }: { source: string }): null {
    readings.delete(source)
    return null
  },

  change: (input: Files & { plan: Plan; change: PlanChange }): Edited =>
    changed(filesOf(input), input.plan, input.change),

  /** Null for a change to something that the agent has written since, which shares the fate of that work. */
  changeAccepted({ plan, change, ...files }: Files & { plan: Plan; change: PlanChange }): Edited | null {
    try {
      const lenient = change.kind === 'edit' ? { ...change, edit: forAcceptedCopy(change.edit, plan) } : change
      const { texts, tasks } = changed(filesOf(files), plan, lenient)
      return { texts, tasks }
    } catch (error) {
      if (error instanceof NightloopError) return null
      throw error
    }
  },

  /** The plan in these texts, and every file that it is read from. Null where it cannot be read. */
  readCopy(input: Files & { location: PlanLocation; previous: Task[] }): { plan: Plan; texts: Texts } | null {
    const copy = recordFiles(filesOf(input))
    const result = readPlan(copy.files, input.location, input.previous)
    return 'plan' in result ? { plan: result.plan, texts: { ...input.texts, ...copy.texts } } : null
  },

  /**
   * Makes on the disk's plan each of the edits that led to `texts`. `edits` are the files as they were before each.
   * Returns the files that differ, or null where the plan on disk is broken.
   */
  redoEdits({ projectDir, texts, plan, edits }: Files & { plan: Plan; edits: Texts[] }): Texts | null {
    const disk = diskFiles(projectDir)
    const versions = edits.reduceRight<Texts[]>((later, before) => [{ ...later[0], ...before }, ...later], [texts])
    let merged: Texts = {}
    try {
      for (const [index, version] of versions.slice(0, -1).entries()) {
        const sides = {
          base: overlayFiles(disk, version),
          ours: overlayFiles(disk, merged),
          theirs: overlayFiles(disk, versions[index + 1] ?? texts),
        }
        merged = { ...merged, ...mergePlans(plan, sides, plan.tasks).texts }
      }
    } catch (error) {
      if (error instanceof NightloopError) return null
      throw error
    }
    return Object.fromEntries(Object.entries(merged).filter(([file, text]) => disk.read(file) !== text))
  },

  merge: ({ plan, base, ours, theirs }: { plan: Plan; base: Texts; ours: Texts; theirs: Texts }): Texts =>
    mergePlans(plan, { base: only(base), ours: only(ours), theirs: only(theirs) }, plan.tasks).texts,
}

export type JobName = keyof typeof JOBS
export type JobInput<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0]
export type JobOutput<Name extends JobName> = ReturnType<(typeof JOBS)[Name]>

export function runHere<Name extends JobName>(name: Name, input: JobInput<Name>): JobOutput<Name> {
  return (JOBS[name] as (input: unknown) => unknown)(input) as JobOutput<Name>
}
