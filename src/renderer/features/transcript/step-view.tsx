import { Bot, ChevronRight } from 'lucide-react'
import { useEffect, useRef, useState, type ReactElement, type ReactNode } from 'react'
import { formatClock, formatDuration, plural, SECOND_MS } from '@shared/format'
import type { TranscriptEntry } from '@shared/model/transcript'
import { Badge, Callout } from '../../ui'
import { Markdown } from '../../ui/markdown'
import { Marked } from './marked'
import { holds, type EntryOf, type Step } from './steps'
import styles from './transcript.module.css'

/** Parsing more Markdown than this would hold up the page. */
const MAX_MARKDOWN_CHARS = 8000

/** The entry that a search led to, and the words to mark in it. */
export interface Landing {
  cursor: number
  words: RegExp | null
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

function Output({ entry, text, words }: { entry: TranscriptEntry; text: string; words: RegExp | null }): ReactElement {
  return (
    <pre className={styles.output}>
      <Marked text={text} words={words} />
      {entry.omittedChars > 0 && <em className="dim">{`\n… and ${plural(entry.omittedChars, 'more character')}`}</em>}
    </pre>
  )
}

function Said({
  entry,
  words,
}: {
  entry: EntryOf<'text' | 'output' | 'retry' | 'error'>
  words: RegExp | null
}): ReactElement {
  const { event, at } = entry
  if ('error' in event) {
    const retried = event.type === 'retry'
    return (
      <Callout
        tone={retried ? 'attention' : 'rejected'}
        title={retried ? 'The agent tried again' : 'The agent reported an error'}
      >
        <Marked text={event.error.message} words={words} />
      </Callout>
    )
  }
  if (event.type === 'output' || event.text.length > MAX_MARKDOWN_CHARS) {
    return <Output entry={entry} text={event.text} words={words} />
  }
  return (
    <div className={styles.message}>
      {words ? (
        <p className={styles.plain}>
          <Marked text={event.text} words={words} />
        </p>
      ) : (
        <Markdown>{event.text}</Markdown>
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
  const words = landing?.words ?? null
  const ms = call && result ? result.at - call.at : 0
  const summary = (
    <>
      <strong>{call?.event.tool ?? 'Result'}</strong>
      <code className="truncate">
        <Marked text={call?.event.summary ?? 'of an earlier call'} words={words} />
      </code>
      {result?.event.ok === false && <Badge tone="rejected">Failed</Badge>}
      {ms >= SECOND_MS && <time>{formatDuration(ms)}</time>}
    </>
  )
  return (
    <Fold summary={summary} startsOpen={landing !== null}>
      {call?.event.input && call.event.input !== call.event.summary && (
        <Output entry={call} text={call.event.input} words={words} />
      )}
      {result ? (
        <Output entry={result} text={result.event.output || 'No output.'} words={words} />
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
    if (landed) (item.current?.querySelector('mark') ?? item.current)?.scrollIntoView({ block: 'center' })
  }, [landed])
  return (
    <li ref={item} className={styles.step} aria-current={landed || undefined}>
      {step.kind === 'said' && <Said entry={step.entry} words={landing?.words ?? null} />}
      {step.kind === 'tool' && <Tool step={step} landing={landing} />}
      {step.kind === 'subagent' && (
        <Fold
          startsOpen={landing !== null}
          summary={
            <>
              <Bot size={14} aria-hidden />
              <strong>Subagent</strong>
              <span className="truncate">
                <Marked text={step.description} words={landing?.words ?? null} />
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
