import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { statOf } from '@main/adapters/process/paths'
import { FolderWatch } from './folder-watch'
import { type JobInput, type JobOutput, runHere } from './jobs'
import type { KnownTasks, PlanReading } from './plan-reading'
import { isLarge, runJob } from './plan-worker'
import type { TaskSource } from './task-source'

/** For a plan that has grown since its tasks were last counted. */
const LARGE_FILE_BYTES = 256 * 1024

export interface PlanFolder {
  projectDir(): string
  gitDir(): string
  chosenPlan(): string | null
}

type Request = JobInput<'read'>

/** The plan in a project's folder. It watches the folders that it was read from. */
export class DiskSource implements TaskSource {
  private readonly id = randomUUID()
  private readonly watch: FolderWatch
  private folders: string[] = []
  private last: { request: Request; reading: PlanReading; large: boolean } | null = null
  private closed = false

  constructor(
    private readonly folder: PlanFolder,
    private readonly on: { change(): void; branch(): void },
  ) {
    this.watch = new FolderWatch((dir, name) => {
      if (dir !== folder.gitDir()) return on.change()
      if (name !== 'HEAD') return
      on.branch()
      if ((this.last?.reading.candidates.length ?? 0) > 1) on.change()
    })
  }

  async read(known: KnownTasks): Promise<PlanReading> {
    const request = this.begin(known)
    const { last } = this
    const file = request.chosen ?? known.file
    const large =
      isLarge(known) || (file !== null && (statOf(join(request.projectDir, file))?.size ?? 0) > LARGE_FILE_BYTES)
    const sameRequest = last?.request.projectDir === request.projectDir && last.request.chosen === request.chosen
    // The last reading's own tasks, handed back as the known ones, would give every task the same id again.
    const sameIds = last?.request.known === known || last?.reading.plan?.tasks === known.tasks
    if (sameRequest && sameIds && last.large === large && last.reading.plan) {
      if (await runJob('isCurrent', { source: this.id }, large)) return last.reading
    }
    return this.finish(request, await runJob('read', request, large), large)
  }

  readNow(known: KnownTasks): PlanReading {
    const request = this.begin(known)
    return this.finish(request, runHere('read', request), false)
  }

  close(): void {
    this.closed = true
    this.watch.close()
    runHere('forget', { source: this.id })
  }

  /** Watching begins before the reading, so that no write falls between the two. */
  private begin(known: KnownTasks): Request {
    const projectDir = this.folder.projectDir()
    if (!this.closed) this.watch.set([this.folder.gitDir(), ...this.folders.map((dir) => join(projectDir, dir))])
    return { source: this.id, projectDir, chosen: this.folder.chosenPlan(), known }
  }

  private finish(request: Request, { reading, folders }: JobOutput<'read'>, large: boolean): PlanReading {
    if (!this.closed && folders.some((dir) => !this.folders.includes(dir))) this.on.change()
    if (large || this.closed) runHere('forget', { source: this.id })
    this.folders = folders
    this.last = { request, reading, large }
    return reading
  }
}
