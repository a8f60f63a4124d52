import { dotted, formatDuration, formatUsage, UNKNOWN } from '@shared/format'
import { verdictLabel } from '@shared/labels'
import type { Finding, IterationRow, Verdict } from '@shared/model/iteration'
import { paint, type Span, type Tone } from './text'

/** Green is for what Nightloop has checked, and nothing else. */
const LOOKS: Record<Verdict, [Tone, string]> = {
  verified: ['good', '✓'],
  unverified: ['plain', '○'],
  rejected: ['bad', '✗'],
  failed: ['bad', '✗'],
  blocked: ['warning', '?'],
  interrupted: ['dim', '■'],
  'no-progress': ['dim', '–'],
}

export function verdictSpan(verdict: Verdict | null, asks?: IterationRow['asks']): Span {
  if (!verdict) return paint('accent', '… Running')
  const [tone, mark] = LOOKS[verdict]
  return paint(tone, `${mark} ${verdictLabel({ verdict, asks })}`)
}

/** "2 min 14 s · +40 −3 · $0.31" */
export function figuresOf(row: IterationRow): string {
  const usage = formatUsage(row)
  return dotted(
    row.endedAt && formatDuration(Date.parse(row.endedAt) - Date.parse(row.startedAt)),
    row.linesAdded + row.linesRemoved > 0 && `+${row.linesAdded} −${row.linesRemoved}`,
    usage !== UNKNOWN && usage,
  )
}

export function describeFinding({ message, file, line }: Finding): string {
  return file ? `${message} (${file}${line ? `:${line}` : ''})` : message
}
