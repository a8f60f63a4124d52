import type { ScreenEvent } from '@shared/contract/runs'
import { TextTail } from '@shared/text-tail'

/** A thousand lines or so: what a new viewer is shown, and the most that one is sent at a time. */
export const SCREEN_CHARS = 128 * 1024
const BATCH_MS = 50

interface Viewer {
  listener: (event: ScreenEvent) => void
  sentChars: number
}

/**
 * The end of a terminal's output, for viewers. Agents print line by line, so the text is the screen: it needs no
 * emulator here, and wraps at each viewer's own width. In a flood, viewers skip to the latest screen.
 */
export class LiveScreen {
  private tail = new TextTail(SCREEN_CHARS)
  private totalChars = 0
  private readonly viewers = new Set<Viewer>()
  private timer: NodeJS.Timeout | undefined

  write(text: string): void {
    this.tail.add(text)
    this.totalChars += text.length
    if (this.viewers.size > 0) this.timer ??= setTimeout(() => this.flush(), BATCH_MS)
  }

  /** Starts on a line of its own, also after output that stopped in the middle of one. */
  writeLine(line: string): void {
    this.write(['', '\n'].includes(this.tail.last(1)) ? line : `\r\n${line}`)
  }

  watch(listener: (event: ScreenEvent) => void): () => void {
    const viewer = { listener, sentChars: this.totalChars }
    this.viewers.add(viewer)
    listener({ kind: 'screen', text: this.screen() })
    return () => this.viewers.delete(viewer)
  }

  /** Sends viewers what they have not had yet, and lets them go. */
  dispose(): void {
    this.flush()
    this.viewers.clear()
    this.tail = new TextTail(SCREEN_CHARS)
  }

  private flush(): void {
    clearTimeout(this.timer)
    this.timer = undefined
    for (const viewer of this.viewers) {
      const behind = this.totalChars - viewer.sentChars
      viewer.sentChars = this.totalChars
      if (behind > SCREEN_CHARS) viewer.listener({ kind: 'screen', text: this.screen() })
      else if (behind > 0) viewer.listener({ kind: 'data', text: this.tail.last(behind) })
    }
  }

  private screen(): string {
    const text = this.tail.last()
    if (this.totalChars <= SCREEN_CHARS) return text
    // Starting on a new line avoids half an escape sequence, unless that would leave little to show.
    const lineStart = text.indexOf('\n') + 1
    return lineStart < SCREEN_CHARS / 2 ? text.slice(lineStart) : text
  }
}
