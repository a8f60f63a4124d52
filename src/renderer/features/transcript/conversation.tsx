import { ArrowDown, ArrowUp, MessageSquareOff } from 'lucide-react'
import { useEffect, useMemo, useRef, type ReactElement } from 'react'
import { searchTerms } from '@shared/search-terms'
import { Button, Callout, EmptyState, ErrorState, LoadingState, Row, Spinner } from '../../ui'
import type { IterationKey } from '../iteration/names'
import { StepView } from './step-view'
import { stepsOf } from './steps'
import styles from './transcript.module.css'
import { usePages, type Opening } from './use-pages'

interface ConversationProps extends IterationKey {
  live: boolean
  opening: Opening
  /** The search that led here. */
  search: string
}

export function Conversation({ live, opening, search, ...key }: ConversationProps): ReactElement {
  const { pages, load } = usePages(key, opening, live)
  const steps = useMemo(() => stepsOf(pages.flatMap(({ entries }) => entries)), [pages])
  const [first, last] = [pages[0], pages.at(-1)]
  const more = last !== undefined && last.next !== null && last.next < last.end

  const foot = useRef<HTMLDivElement>(null)
  const opened = first !== undefined
  useEffect(() => {
    if (opened && opening === 'end') foot.current?.scrollIntoView({ block: 'end' })
  }, [opened, opening])

  if (!first)
    return load.error ? <ErrorState error={load.error} onRetry={() => load.run('opening')} /> : <LoadingState />
  if (first.missing) {
    return (
      <EmptyState icon={MessageSquareOff} title="There is no transcript">
        {first.missing}
      </EmptyState>
    )
  }
  const landing = typeof opening === 'number' ? { cursor: opening, terms: searchTerms(search) } : null
  return (
    <div className={styles.conversation}>
      {first.previous !== null && (
        <Button size="sm" icon={ArrowUp} isPending={load.pending} onPress={() => load.run('above')}>
          Show earlier
        </Button>
      )}
      <ol aria-label="Conversation">
        {steps.map((step) => (
          <StepView key={step.cursor} step={step} landing={landing} />
        ))}
      </ol>
      {load.error && <Callout tone="rejected">{load.error.message}</Callout>}
      <div ref={foot} className={styles.foot}>
        {more && (
          <Button size="sm" icon={ArrowDown} isPending={load.pending} onPress={() => load.run('below')}>
            Show later
          </Button>
        )}
        {!more && last?.next !== null && (
          <Row className="dim">
            <Spinner /> The agent is still at work
          </Row>
        )}
        {last?.next === null && <span className="dim">End of the transcript</span>}
      </div>
    </div>
  )
}
