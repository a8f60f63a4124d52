import { History } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { formatTime } from '@shared/format'
import { useCall } from '../../client'
import { Dialog, EmptyState, ErrorState, LoadingState, Select } from '../../ui'
import styles from './old-history-dialog.module.css'

function Transcript({ repoId, name }: { repoId: string; name: string }): ReactElement {
  const { data, error, reload } = useCall('plan.oldTranscript', { repoId, name })
  if (!data) return error ? <ErrorState error={error} onRetry={reload} /> : <LoadingState />
  return (
    <>
      {data.cut && <p className="dim">This is the end of a long transcript. All of it is in {name}.</p>}
      <pre className={styles.transcript} tabIndex={0} role="region" aria-label="Transcript">
        {data.text}
      </pre>
    </>
  )
}

function Transcripts({ repoId }: { repoId: string }): ReactElement {
  const { data, error, reload } = useCall('plan.oldHistory', { repoId })
  const [chosen, choose] = useState<string>()
  if (!data) return error ? <ErrorState error={error} onRetry={reload} /> : <LoadingState />
  const name = chosen ?? data[0]?.name
  if (name === undefined) {
    return (
      <EmptyState icon={History} title="The script left none here">
        Iterations that Nightloop ran are under History.
      </EmptyState>
    )
  }
  const options = data.map((old) => ({
    value: old.name,
    label: `Run of ${formatTime(old.runStartedAt)}, iteration ${old.iteration}`,
  }))
  return (
    <>
      <Select aria-label="Iteration" options={options} value={name} onChange={choose} />
      <Transcript repoId={repoId} name={name} />
    </>
  )
}

export function OldHistoryDialog({ repoId, onClose }: { repoId: string; onClose: () => void }): ReactElement {
  return (
    <Dialog
      size="lg"
      title="Transcripts from ralph.sh"
      description="Nightloop did not check this work."
      onClose={onClose}
    >
      <Transcripts repoId={repoId} />
    </Dialog>
  )
}
