import type { IterationRow } from '@shared/model/iteration'
import type { ActiveRun } from '@shared/model/status'

/** What a run is doing, for its status. */
export class Activity {
  words = 'Starting'
  current: ActiveRun['current'] = null
  /** The iteration in hand has its verdict, and only tidying up is left. */
  judged = false
  /** The work of a lane has passed there, and is in the landing queue. */
  landing = false

  constructor(readonly changed: () => void) {}

  show(words: string): void {
    this.words = words
    this.changed()
  }

  begin({ iteration, taskId, title, attempt, startedAt }: IterationRow): void {
    this.current = { iteration, taskId, title, attempt, startedAt, lastOutputAt: startedAt }
    this.changed()
  }

  /** Viewers are not told: output comes too often. */
  heard(at: Date): void {
    if (this.current) this.current.lastOutputAt = at.toISOString()
  }

  beginLanding(): void {
    this.landing = true
    this.show('Waiting to land')
  }

  haveVerdict(): void {
    this.judged = true
    this.show('Saving the result')
  }

  end(): void {
    this.current = null
    this.judged = this.landing = false
  }
}
