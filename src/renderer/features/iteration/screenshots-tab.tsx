import { useState, type ReactElement } from 'react'
import type { IterationDetail } from '@shared/model/review'
import { useCall } from '../../client'
import { Dialog, ErrorState, LoadingState } from '../../ui'
import type { IterationKey } from './names'
import styles from './pane.module.css'

function Screenshot(input: IterationKey & { path: string }): ReactElement {
  const { data, error, reload } = useCall('history.screenshot', input)
  const [enlarged, setEnlarged] = useState(false)
  if (!data) return error ? <ErrorState title={input.path} error={error} onRetry={reload} /> : <LoadingState />
  const image = <img className={styles.image} src={data.url} alt={`Screenshot ${input.path}`} />
  return (
    <figure>
      <button type="button" onClick={() => setEnlarged(true)}>
        {image}
      </button>
      <figcaption className="dim truncate">{input.path}</figcaption>
      {enlarged && (
        <Dialog size="lg" title={input.path} onClose={() => setEnlarged(false)}>
          {image}
        </Dialog>
      )}
    </figure>
  )
}

export function ScreenshotsTab({
  detail: { repoId, iteration, screenshots },
}: {
  detail: IterationDetail
}): ReactElement {
  return (
    <div className={styles.screenshots}>
      {screenshots.map((path) => (
        <Screenshot key={path} {...{ repoId, iteration, path }} />
      ))}
    </div>
  )
}
