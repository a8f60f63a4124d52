import { type ReactElement, useState } from 'react'
import { plural } from '@shared/format'
import { PLAN_FORMAT_LABELS } from '@shared/labels'
import { DraftFormat, type Proposal } from '@shared/model/draft'
import { client, useAction, useCall } from '../../client'
import { Badge, Button, Callout, Dialog, Select, Spinner } from '../../ui'
import styles from './drafting.module.css'

const KEEPS: Record<DraftFormat, string> = {
  agent: 'A file for each task. Keeps criteria and dependencies',
  prd: 'One file. Keeps criteria, and the order as priorities',
  features: 'One file. Criteria become the steps of a feature',
  checklist: 'One Markdown file. Criteria become notes under a checkbox',
}
const FORMATS = DraftFormat.options.map((value) => ({
  value,
  label: PLAN_FORMAT_LABELS[value],
  description: KEEPS[value],
}))

interface WriteDialogProps {
  repoId: string
  proposal: Proposal
  taskFile: string | null
  onWritten: () => Promise<void>
  onClose: () => void
}

export function WriteDialog({ repoId, proposal, taskFile, onWritten, onClose }: WriteDialogProps): ReactElement {
  const [format, setFormat] = useState<DraftFormat>('agent')
  // The plan that this dialog writes must not turn it into one that adds to that plan.
  const [addsTo] = useState(taskFile)
  const placement = { repoId, proposal, target: addsTo ? ('existing' as const) : format }
  const preview = useCall('drafting.preview', placement)
  const write = useAction(() => client.call('drafting.write', placement).then(onWritten), { inline: true })
  const error = write.error ?? preview.error
  const tasks = plural(proposal.tasks.length, 'task')
  const footer = (
    <>
      <Button onPress={onClose}>Back to the draft</Button>
      <Button variant="primary" isDisabled={!preview.data} isPending={write.pending} onPress={() => write.run()}>
        {addsTo ? `Add ${tasks}` : `Write ${tasks}`}
      </Button>
    </>
  )
  return (
    <Dialog
      title={addsTo ? `Add to ${addsTo}` : 'Write the plan'}
      description="Whatever you have written in these files stays. Nothing is committed."
      footer={footer}
      onClose={onClose}
    >
      {!addsTo && (
        <Select label="Format" description={KEEPS[format]} options={FORMATS} value={format} onChange={setFormat} />
      )}
      {error && (
        <Callout role="alert" tone="rejected">
          {error.message}
        </Callout>
      )}
      {!preview.data && !error && <Spinner />}
      {preview.data && (
        <ul aria-label="Files" tabIndex={0} className={styles.files}>
          {preview.data.map(({ file, isNew }) => (
            <li key={file}>
              <code className="truncate">{file}</code>
              <Badge tone={isNew ? 'neutral' : 'running'}>{isNew ? 'new' : 'added to'}</Badge>
            </li>
          ))}
        </ul>
      )}
    </Dialog>
  )
}
