import { Bot, ChevronRight } from 'lucide-react'
import { useEffect, useRef, useState, type ReactElement, type ReactNode } from 'react'
import { formatClock, formatDuration, plural, SECOND_MS } from '@shared/format'
import type { TranscriptEntry } from '@shared/model/transcript'
import type { SearchTerm } from '@shared/search-terms'
import { Badge, Callout, AgentText } from '../../ui'
import { Marked, bestMarkIn } from './marked'
import { holds, type EntryOf, type Step } from './steps'
import styles from './transcript.module.css'

/** The entry that a search led to, and the terms to mark in it. */
export interface Landing {
  cursor: number
  terms: SearchTerm[] | null
}

function Fold(props: { summary: ReactNode; startsOpen: boolean; children: ReactNode }): ReactElement {
  const [open, setOpen] = useState(props.startsOpen)
  return (
    <>
      <button type="button" className={styles.fold} aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight size={13} aria-hidden />
        {props.summary}
      </button>
      {open && <div className={styles.inside}>{props.children}</div>}
    </>
  )
}

function Output({
  entry,
  text,
  terms,
}: {
  entry: TranscriptEntry
  text: string
  terms: SearchTerm[] | null
}): ReactElement {
  return (
    <pre className={styles.output}>
      <Marked text={text} terms={terms} />
      {entry.omittedChars > 0 && <em className="dim">{`\n… and ${plural(entry.omittedChars, 'more character')}`}</em>}
    </pre>
  )
}

function Said({
  entry,
  terms,
}: {
  entry: EntryOf<'text' | 'output' | 'retry' | 'error'>
  terms: SearchTerm[] | null
}): ReactElement {
  const { event, at } = entry
  if ('error' in event) {
    const retried = event.type === 'retry'
    return (
      <Callout
        tone={retried ? 'attention' : 'rejected'}
        title={retried ? 'The agent tried again' : 'The agent reported an error'}
      >
        <Marked text={event.error.message} terms={terms} />
      </Callout>
    )
  }
  if (event.type === 'output') {
    return <Output entry={entry} text={event.text} terms={terms} />
  }
  return (
    <div className={styles.message}>
      {terms ? (
        <p className={styles.plain}>
          <Marked text={event.text} terms={terms} />
        </p>
      ) : (
        <AgentText>{event.text}</AgentText>
      )}
      <time>{formatClock(at)}</time>
    </div>
  )
}

function Tool({
  step: { call, result },
  landing,
}: {
  step: Extract<Step, { kind: 'tool' }>
  landing: Landing | null
}): ReactElement {
  const terms = landing?.terms ?? null
  const ms = call && result ? result.at - call.at : 0
  const summary = (
    <>
      <strong>{call?.event.tool ?? 'Result'}</strong>
      <code className="truncate">
        <Marked text={call?.event.summary ?? 'of an earlier call'} terms={terms} />
      </code>
      {result?.event.ok === false && <Badge tone="rejected">Failed</Badge>}
      {ms >= SECOND_MS && <time>{formatDuration(ms)}</time>}
    </>
  )
  return (
    <Fold summary={summary} startsOpen={landing !== null}>
      {call?.event.input && call.event.input !== call.event.summary && (
        <Output entry={call} text={call.event.input} terms={terms} />
      )}
      {result ? (
        <Output entry={result} text={result.event.output || 'No output.'} terms={terms} />
      ) : (
        <p className="dim">No result here.</p>
      )}
    </Fold>
  )
}

export function StepView({ step, landing: sought }: { step: Step; landing: Landing | null }): ReactElement {
  const landing = sought && holds(step, sought.cursor) ? sought : null
  const landed = landing !== null && (step.kind !== 'subagent' || step.cursor === landing.cursor)
  const item = useRef<HTMLLIElement>(null)
  useEffect(() => {
    if (landed && item.current) (bestMarkIn(item.current) ?? item.current).scrollIntoView({ block: 'center' })
  }, [landed])
  return (
    <li ref={item} className={styles.step} aria-current={landed || undefined}>
      {step.kind === 'said' && <Said entry={step.entry} terms={landing?.terms ?? null} />}
      {step.kind === 'tool' && <Tool step={step} landing={landing} />}
      {step.kind === 'subagent' && (
        <Fold
          startsOpen={landing !== null}
          summary={
            <>
              <Bot size={14} aria-hidden />
              <strong>Subagent</strong>
              <span className="truncate">
                <Marked text={step.description} terms={landing?.terms ?? null} />
              </span>
              <Badge>{plural(step.steps.length, 'step')}</Badge>
            </>
          }
        >
          <ol>
            {step.steps.map((inner) => (
              <StepView key={inner.cursor} step={inner} landing={landing} />
            ))}
          </ol>
        </Fold>
      )}
    </li>
  )
}
