import type { ReplayPage } from '@shared/model/transcript'

const TICK_MS = 50
/** Silence is cut down to this, so that nobody waits through the model's thinking. */
const MAX_SILENCE_MS = 1500

export interface PlayerState {
  ms: number
  durationMs: number
  playing: boolean
  missing: string | null
}

export interface PlayerParts {
  read: (place: { from?: number; seekMs?: number }) => Promise<ReplayPage>
  clear: () => void
  /** Settles once the terminal has taken the text, so that no more is read than it can show. */
  write: (text: string) => Promise<void>
  onState: (state: PlayerState) => void
  onError: (error: unknown) => void
}

/** Plays a transcript on a terminal, holding one page of it at a time. */
export class Player {
  speed = 1
  private state: PlayerState = { ms: 0, durationMs: 0, playing: false, missing: null }
  private page: Pick<ReplayPage, 'frames' | 'next'> = { frames: [], next: null }
  private sought: number | null = null
  private working = false
  private closed = false

  constructor(private readonly parts: PlayerParts) {}

  /** While one seek is being read, only the latest of those that follow is kept. */
  seek(ms: number): void {
    this.sought = ms
    this.update({ ms })
    void this.work()
  }

  toggle(): void {
    const { playing, ms, durationMs } = this.state
    this.update({ playing: !playing })
    if (!playing && ms >= durationMs) this.seek(0)
    else void this.work()
  }

  close(): void {
    this.closed = true
  }

  private update(change: Partial<PlayerState>): void {
    this.state = { ...this.state, ...change }
    if (!this.closed) this.parts.onState(this.state)
  }

  private async work(): Promise<void> {
    if (this.working) return
    this.working = true
    try {
      while (!this.closed && (this.sought !== null || this.state.playing)) {
        await (this.sought === null ? this.tick() : this.arrive(this.sought))
      }
    } catch (error) {
      this.update({ playing: false })
      this.parts.onError(error)
    }
    this.working = false
  }

  private async arrive(seekMs: number): Promise<void> {
    this.sought = null
    const { durationMs, missing, ...page } = await this.parts.read({ seekMs })
    if (this.closed) return
    this.page = page
    this.update({ durationMs, missing, ms: Math.min(this.state.ms, durationMs) })
    this.parts.clear()
    await this.showUpTo(seekMs)
  }

  private async tick(): Promise<void> {
    const { ms, durationMs } = this.state
    const coming = this.page.frames[0]?.ms ?? durationMs
    const to = Math.min(durationMs, Math.max(ms + TICK_MS * this.speed, coming - MAX_SILENCE_MS))
    this.update({ ms: to, playing: to < durationMs })
    await Promise.all([this.showUpTo(to), new Promise((resolve) => setTimeout(resolve, TICK_MS))])
  }

  private async showUpTo(ms: number): Promise<void> {
    while (!this.closed && this.sought === null) {
      const { frames, next } = this.page
      const later = frames.findIndex((frame) => frame.ms > ms)
      const due = frames.splice(0, later < 0 ? frames.length : later)
      await this.parts.write(due.map(({ text }) => text).join(''))
      if (frames.length > 0 || next === null) return
      this.page = await this.parts.read({ from: next })
    }
  }
}
