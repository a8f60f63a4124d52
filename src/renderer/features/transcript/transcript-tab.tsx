import { ArrowDownToLine, ArrowUpToLine } from 'lucide-react'
import { lazy, Suspense, useState, type ReactElement } from 'react'
import { useRoute } from '../../router'
import { Button, LoadingState, optionsOf, SegmentedControl } from '../../ui'
import type { IterationKey } from '../iteration/names'
import styles from './transcript.module.css'
import type { Opening } from './use-pages'

const Conversation = lazy(async () => ({ default: (await import('./conversation')).Conversation }))
const Replay = lazy(async () => ({ default: (await import('./replay')).Replay }))

const VIEW_LABELS = { conversation: 'Conversation', readable: 'Replay', raw: 'Raw' }

/** The address may name an entry to land on (`at`), and the search (`q`) whose words are marked in it. */
export function TranscriptTab({ live, ...key }: IterationKey & { live: boolean }): ReactElement {
  const { query } = useRoute()
  const [view, setView] = useState<keyof typeof VIEW_LABELS>('conversation')
  const [asked, setAsked] = useState<{ opening: Opening; times: number }>()
  const at = query.get('at') ?? ''
  const opening = asked?.opening ?? (/^\d{1,15}$/.test(at) ? Number(at) : 'start')
  const goTo = (place: Opening): void => setAsked({ opening: place, times: (asked?.times ?? 0) + 1 })
  return (
    <>
      <div className={styles.toolbar}>
        <SegmentedControl aria-label="Transcript as" options={optionsOf(VIEW_LABELS)} value={view} onChange={setView} />
        {view === 'conversation' && (
          <>
            <Button size="sm" variant="ghost" icon={ArrowUpToLine} onPress={() => goTo('start')}>
              Start
            </Button>
            <Button size="sm" variant="ghost" icon={ArrowDownToLine} onPress={() => goTo('end')}>
              End
            </Button>
          </>
        )}
      </div>
      <Suspense fallback={<LoadingState />}>
        {view === 'conversation' ? (
          <Conversation
            key={`${at} ${asked?.times}`}
            {...key}
            live={live}
            opening={opening}
            search={query.get('q') ?? ''}
          />
        ) : (
          <Replay key={view} {...key} view={view} />
        )}
      </Suspense>
    </>
  )
}
