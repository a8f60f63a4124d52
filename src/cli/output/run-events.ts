import { dotted, formatDuration, formatTime, plural } from '@shared/format'
import { AGENT_LABELS, endingLabel } from '@shared/labels'
import type { CheckResult, IterationRow } from '@shared/model/iteration'
import type { RunEnding, RunEvent } from '@shared/model/run'
import { taskName } from '@shared/task-names'
import { shortPath } from './print'
import { indent, oneLine, paint, type Span, type Tone } from './text'
import { describeFinding, figuresOf, verdictSpan } from './verdicts'

const TITLE_CHARS = 100

/** The lines that tell a person about an event. */
export function describeEvent(event: RunEvent): Span[][] {
  switch (event.type) {
    case 'run-started':
      return [
        [
          paint('bold', shortPath(event.path)),
          paint(
            'dim',
            ` · ${dotted(`up to ${plural(event.maxIterations, 'iteration')}`, !!event.lanes && plural(event.lanes, 'lane'))}`,
          ),
        ],
      ]
    case 'baseline':
      return event.checks.length > 0
        ? event.checks.map(describeBaseline)
        : [[paint('dim', 'No checks are set, so work will be kept as unverified. Name some with --check.')]]
    case 'iteration-started': {
      const details = dotted(
        !!event.lane && `lane ${event.lane}`,
        AGENT_LABELS[event.agent],
        event.attempt > 1 && `attempt ${event.attempt}`,
      )
      const task = oneLine(taskName(event), TITLE_CHARS)
      return [[paint('accent', `#${event.iteration} `), paint('bold', task), paint('dim', ` · ${details}`)]]
    }
    case 'iteration-ended':
      return [
        ['   ', ...whose(event), verdictSpan(event.verdict, event.asks), paint('dim', ` · ${figuresOf(event)}`)],
        ...(event.reason ? [[indent(event.reason, 5)]] : []),
        ...event.flags.map((flag) => [paint('warning', indent(`⚑ ${describeFinding(flag)}`, 5))]),
      ]
    case 'waiting':
      return [[paint('warning', dotted(event.message, event.until && `until ${formatTime(event.until)}`))]]
    case 'warning':
      return [[paint('warning', 'Warning: '), event.message]]
    case 'run-ended':
      return describeEnding(event)
  }
}

/** With lanes, the line above a verdict may be about another task. */
function whose(row: IterationRow): Span[] {
  return !row.lane ? [] : [paint('accent', `#${row.iteration} `), `${oneLine(taskName(row), TITLE_CHARS)} `]
}

function describeBaseline({ command, status, durationMs }: CheckResult): Span[] {
  const result = status === 'passed' ? paint('dim', 'passes') : paint('warning', 'already fails')
  return [
    paint('dim', `Check ${oneLine(command, TITLE_CHARS)} `),
    result,
    paint('dim', ` · ${formatDuration(durationMs)}`),
  ]
}

function describeEnding(ending: RunEnding): Span[][] {
  const { outcome, iterations, unverified, message } = ending
  const counts = dotted(plural(iterations, 'iteration'), `${plural(unverified, 'task')} unverified`)
  const asks = outcome === 'blocked' || outcome === 'decide'
  return [
    [paint(toneOf(ending), endingLabel(ending)), paint('dim', ` · ${counts}`)],
    ...(message ? [[indent(message, 3)]] : []),
    ...(asks ? [[paint('dim', '   Reply with: nightloop answer DIR "your answer"')]] : []),
  ]
}

function toneOf({ outcome, unverified }: RunEnding): Tone {
  if (outcome === 'complete') return unverified === 0 ? 'good' : 'bold'
  return outcome === 'stopped' ? 'bold' : 'warning'
}
