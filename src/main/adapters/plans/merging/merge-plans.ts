import { NightloopError } from '@shared/errors'
import type { PlanLocation, Task } from '@shared/model/plan'
import { MAX_FILE_BYTES, PlanFault, tooLarge } from '../fault'
import { NO_FILES, overlayFiles, type PlanFiles, readIfPossible, recordFiles, type Texts } from '../files'
import { loadPlan, readerOf, readPlan } from '../read-plan'
import { jsonSide, mergeJson } from './json'
import { readOurs, type Side, withoutClashingIds } from './matching'
import { mapSides, type MergeContext, pick, type PlanConflict, type Sides } from './sides'
import { mergeDocument, mergeLog } from './text'

export interface MergedPlan {
  /** The files to write over `ours`, in a safe order. */
  texts: Texts
  conflicts: PlanConflict[]
}

const wordingOf = (task: Task | undefined): string | undefined =>
  task && JSON.stringify([task.title, task.description, task.criteria, task.steps])

class PlanMerge {
  readonly conflicts = new Map<string, PlanConflict>()
  private readonly texts = new Map<string, string | null>()
  private readonly tasks: Sides<Map<string, Task>>
  private readonly kept = new Set<string>()

  constructor(
    private readonly location: PlanLocation,
    private readonly files: Sides<PlanFiles>,
    private readonly sides: Sides<Side | null>,
  ) {
    this.tasks = mapSides(sides, (side) => new Map(side?.plan.tasks.map((task) => [task.id, task])))
  }

  private context(file: string): MergeContext {
    return {
      keeps: (id) => this.kept.has(id),
      conflict: (taskId, field) => void this.conflicts.set([file, taskId, field].join('\n'), { file, taskId, field }),
    }
  }

  /** A deletion beats a tick. Against a rewording it is a conflict, which they win. */
  private decide(id: string): void {
    const { base, ours, theirs } = mapSides(this.tasks, (tasks) => wordingOf(tasks.get(id)))
    const disputed = base !== undefined && !(ours && theirs) && (ours ?? theirs) !== base
    if (disputed) this.context(this.location.file).conflict(id, 'task')
    if (base === undefined || (theirs && (ours || disputed))) this.kept.add(id)
  }

  private mergeFile(file: string, texts: Sides<string | null>, both: (texts: Sides<string>) => string): void {
    const { base, ours, theirs } = texts
    if (new Set([base, ours, theirs]).size === 3 && ours !== null && theirs !== null) {
      this.texts.set(file, both({ base: base ?? '', ours, theirs }))
    } else
      this.texts.set(
        file,
        pick(texts, () => this.context(file).conflict(null, 'text')),
      )
  }

  /** A task's file is followed by the task's id, since either side may have renamed it. */
  private mergeSpec(id: string): void {
    const paths = mapSides(this.tasks, (tasks) => tasks.get(id)?.specFile ?? null)
    const read = (side: keyof Sides<unknown>): string | null => paths[side] && this.files[side].read(paths[side])
    const texts = { base: read('base'), ours: read('ours'), theirs: read('theirs') }
    const onlyTheirs = !this.tasks.ours.has(id)
    const file = !this.kept.has(id) ? null : onlyTheirs ? paths.theirs : pick(paths)
    if (paths.ours && paths.ours !== file && !this.texts.has(paths.ours)) {
      // A spec that they only stopped pointing to, or that other tasks share, is not ours to delete.
      if (this.files.theirs.read(paths.ours) === null) this.texts.set(paths.ours, null)
    }
    if (file === null) return
    if (onlyTheirs && texts.base !== null) return void this.texts.set(file, texts.theirs)
    const context = this.context(file)
    this.mergeFile(file, onlyTheirs ? { ...texts, ours: this.files.ours.read(file) } : texts, (all) => {
      const own = readerOf(this.location).mergeSpec?.(all, (field) => context.conflict(id, field))
      if (own !== undefined) return own
      if (!file.endsWith('.json')) return mergeDocument(all, () => context.conflict(id, 'description'))
      const parsed = mapSides(all, (text) => (text === '' ? null : jsonSide(file, text)))
      return mergeJson({ ...parsed, ours: jsonSide(file, all.ours) }, context, id)
    })
  }

  mergeTasks(): void {
    const { file } = this.location
    const format = readerOf(this.location)
    const ids = new Set([...this.tasks.ours.keys(), ...this.tasks.theirs.keys()])
    for (const id of ids) this.decide(id)
    for (const id of ids) this.mergeSpec(id)
    if (format.isFolder) return

    const context = this.context(file)
    const texts = mapSides(this.sides, (side) => side?.files.read(file) ?? null)
    const snapshots = mapSides(this.sides, (side) => side && { files: side.files, tasks: side.plan.tasks })
    const both = (all: Sides<string>): string =>
      format.merge?.(file, snapshots, context) ?? mergeDocument(all, () => context.conflict(null, 'text'))
    const revives = [...this.kept].some((id) => this.tasks.base.has(id) && !this.tasks.ours.has(id))
    if (revives && texts.ours !== null) this.texts.set(file, both(mapSides(texts, (text) => text ?? '')))
    else this.mergeFile(file, texts, both)
  }

  mergeDocuments(): void {
    const format = readerOf(this.location)
    const documents = [this.sides.base, this.sides.ours, this.sides.theirs].flatMap(
      (side) => side?.plan.documents ?? [],
    )
    for (const { file, role } of [...documents, ...format.documents(this.files.theirs, this.location.file)]) {
      if (this.texts.has(file) || file === this.location.file) continue
      const [base = null, theirs = null] = [this.files.base, this.files.theirs].map((side) =>
        readIfPossible(side, file),
      )
      if (base === theirs) continue
      const texts = { base, ours: this.files.ours.read(file), theirs: this.files.theirs.read(file) }
      if (role !== 'log')
        this.mergeFile(file, texts, (all) => mergeDocument(all, () => this.context(file).conflict(null, 'text')))
      else if (texts.ours === base) this.texts.set(file, theirs)
      else if (texts.ours === null || theirs === null) this.texts.set(file, texts.ours ?? theirs)
      else this.mergeFile(file, texts, mergeLog)
    }
  }

  /** Deletions come last, so that the plan never points to a file that is gone. */
  changes(ours: PlanFiles): Texts {
    const changes = [...this.texts].filter(([file, text]) => text !== ours.read(file))
    for (const [file, text] of changes) if (Buffer.byteLength(text ?? '') > MAX_FILE_BYTES) throw tooLarge(file)
    return Object.fromEntries(changes.sort(([, a], [, b]) => Number(a === null) - Number(b === null)))
  }

  check(merged: PlanFiles): void {
    const result = readPlan(merged, this.location)
    if ('plan' in result && result.plan.tasks.length === this.kept.size) return
    const cause = 'problem' in result ? result.problem.message : 'Tasks would be lost or doubled.'
    const message = `The two versions of ${this.location.file} could not be merged, so it was left as it is. ${cause}`
    throw new NightloopError('conflict', message)
  }
}

/** Null where the side has no such plan. */
function sideOf(files: PlanFiles, read: () => Side['plan']): Side | null {
  try {
    return { files, plan: read() }
  } catch (error) {
    if (error instanceof PlanFault && error.problem.kind === 'missing') return null
    throw error
  }
}

/**
 * Makes on `ours` every change from `base` to `theirs`, by task and field. `known` are the tasks of `base` with the
 * ids that they had. A base that cannot be read counts as empty. A side that cannot be read is a plan error, and so
 * is a plan that `theirs` has lost. Where `ours` has no plan, it gets theirs.
 */
export function mergePlans(location: PlanLocation, sides: Sides<PlanFiles>, known?: Task[]): MergedPlan {
  if (location.format === 'issues') return { texts: {}, conflicts: [] }
  const files = mapSides(sides, (side) => recordFiles(side).files)
  const reading = readPlan(files.base, location, known)
  let base = 'plan' in reading ? { files: files.base, plan: reading.plan } : null
  const baseTasks = base?.plan.tasks ?? []
  const readTheirs = (): Side['plan'] => loadPlan(files.theirs, location, base ? baseTasks : known)
  let theirs = base ? { files: files.theirs, plan: readTheirs() } : sideOf(files.theirs, readTheirs)
  const ours = sideOf(files.ours, () => readOurs(files.ours, location, baseTasks, theirs?.plan.tasks ?? []))
  if (!ours) base = null
  if (ours && theirs) theirs = withoutClashingIds(baseTasks, ours.plan.tasks, theirs)

  const merging = { base: ours ? files.base : NO_FILES, ours: files.ours, theirs: theirs?.files ?? files.theirs }
  const merge = new PlanMerge(location, merging, { base, ours, theirs })
  if (theirs) merge.mergeTasks()
  merge.mergeDocuments()
  const texts = merge.changes(files.ours)
  if (theirs && Object.keys(texts).length > 0) merge.check(overlayFiles(files.ours, texts))
  return { texts, conflicts: [...merge.conflicts.values()] }
}
