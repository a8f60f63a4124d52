import { Archive } from 'lucide-react'
import type { ReactElement } from 'react'
import { plural } from '@shared/format'
import { client, useAction, useCall } from '../../client'
import { formatBytes } from '../../format-bytes'
import { Button, Card, ErrorState, LoadingState, toast } from '../../ui'
import styles from '../../ui/table.module.css'

export function DiskUsePanel(): ReactElement {
  const { data, error, reload } = useCall('retention.diskUse', {})
  const tidy = useAction(async () => {
    const { compressed, pruned } = await client.call('retention.run', {})
    toast(`Compressed ${plural(compressed, 'transcript')} and deleted ${pruned}. Verdicts always stay.`)
    reload()
  })
  if (!data) return error ? <ErrorState error={error} onRetry={reload} /> : <LoadingState />
  const rows = [
    ...data.repos.map(({ name, transcriptBytes }) => ({ label: `Transcripts of ${name}`, bytes: transcriptBytes })),
    { label: 'Verdicts and history', bytes: data.databaseBytes },
    { label: 'Search index', bytes: data.searchBytes },
  ]
  return (
    <Card
      flush
      title={`${formatBytes(rows.reduce((sum, { bytes }) => sum + bytes, 0))} on disk`}
      actions={
        <Button size="sm" icon={Archive} isPending={tidy.pending} onPress={() => tidy.run()}>
          Apply these rules now
        </Button>
      }
    >
      <table className={styles.table} aria-label="Disk use">
        <tbody>
          {rows
            .filter(({ bytes }) => bytes > 0)
            .sort((a, b) => b.bytes - a.bytes)
            .map(({ label, bytes }, index) => (
              <tr key={index}>
                <td className="truncate">{label}</td>
                <td>{formatBytes(bytes)}</td>
              </tr>
            ))}
        </tbody>
      </table>
    </Card>
  )
}
