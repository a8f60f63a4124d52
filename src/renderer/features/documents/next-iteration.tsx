import { Moon } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { dotted, plural } from '@shared/format'
import type { PlanDocument } from '@shared/model/plan'
import type { Mode } from '@shared/model/settings'
import type { RepoStatus } from '@shared/model/status'
import { client, useAction, useCall, useTopic } from '../../client'
import { Callout, CopyButton, EmptyState, ErrorState, LoadingState, optionsOf, SegmentedControl, Tabs } from '../../ui'
import { Markdown } from '../../ui/markdown'
import styles from './documents-page.module.css'
import { Pane } from './pane'

const MODE_LABELS: Record<Mode, string> = {
  implement: 'Implement',
  refactor: 'Refactor',
  review: 'Review',
  test: 'Test',
}

interface NextIterationProps {
  repo: RepoStatus
  documents: PlanDocument[]
  hasUnsaved: boolean
}

const fileOf = (documents: PlanDocument[], role: PlanDocument['role']): string | undefined =>
  documents.findLast((document) => document.role === role && document.exists)?.file

function useWatched(repoId: string, file: string | undefined): void {
  useTopic('document', file === undefined ? null : { repoId, file })
}

function SentPrompt({ repo, documents, hasUnsaved }: NextIterationProps): ReactElement {
  // An event of any of these has the prompt fetched again.
  useWatched(repo.id, fileOf(documents, 'prompt'))
  useWatched(repo.id, fileOf(documents, 'summary'))
  useWatched(repo.id, fileOf(documents, 'steering'))
  useTopic('board', { repoId: repo.id })
  const { data: prompt, error, reload } = useCall('runs.previewPrompt', { repoId: repo.id })
  if (error?.code === 'usage') {
    return (
      <EmptyState icon={Moon} title="Nothing would be sent">
        {error.message}
      </EmptyState>
    )
  }
  if (error) return <ErrorState error={error} onRetry={reload} />
  if (prompt === undefined) return <LoadingState />
  const facts = dotted(
    plural(prompt.trim().split(/\s+/).length, 'word'),
    repo.run?.current && 'as things stand while an iteration is under way',
    hasUnsaved && 'your unsaved edits are not in it',
  )
  return (
    <div className={styles.sheet}>
      <div className={styles.caption}>
        <span className="dim">{facts}</span>
        <CopyButton label="Copy the prompt" text={prompt} />
      </div>
      <pre role="region" aria-label="The prompt that is sent" tabIndex={0}>
        {prompt}
      </pre>
    </div>
  )
}

function OwnPrompt({ repo, documents, mode }: NextIterationProps & { mode: Mode }): ReactElement {
  const promptFile = fileOf(documents, 'prompt')
  const { data: prompt, error, reload } = useCall('documents.ownPrompt', { repoId: repo.id, mode })
  if (prompt === undefined) return error ? <ErrorState error={error} onRetry={reload} /> : <LoadingState />
  const use = mode === 'implement' ? `Not sent: ${promptFile} takes its place.` : `Sent after ${promptFile}.`
  return (
    <div className={styles.sheet}>
      <div className={styles.caption}>
        <span className="dim">{promptFile ? use : 'Sent first, followed by the task.'}</span>
        <CopyButton label="Copy the prompt" text={prompt} />
      </div>
      <div role="region" aria-label="Nightloop’s prompt" tabIndex={0}>
        <Markdown>{prompt}</Markdown>
      </div>
    </div>
  )
}

export function NextIteration(props: NextIterationProps): ReactElement {
  const { repo } = props
  const [tab, setTab] = useState<'sent' | 'own'>('sent')
  const { data, error, reload } = useCall('settings.get', { repoId: repo.id })
  const choose = useAction((mode: Mode) => client.call('settings.set', { repoId: repo.id, settings: { mode } }))
  if (!data) return error ? <ErrorState error={error} onRetry={reload} /> : <LoadingState />
  const { mode } = data.settings
  const tabs = [
    { id: 'sent' as const, label: 'Exactly what is sent' },
    { id: 'own' as const, label: `Our ${mode} prompt` },
  ]
  return (
    <Pane
      title="Next iteration"
      subtitle="The agent starts with no memory. This is all that it is told."
      actions={
        <SegmentedControl aria-label="Mode" options={optionsOf(MODE_LABELS)} value={mode} onChange={choose.run} />
      }
    >
      {repo.run && (
        <Callout>A run keeps the mode that it started with. A change here holds from the next run on.</Callout>
      )}
      <Tabs aria-label="Prompt" tabs={tabs} value={tab} onChange={setTab}>
        {tab === 'sent' ? <SentPrompt {...props} /> : <OwnPrompt {...props} mode={mode} />}
      </Tabs>
    </Pane>
  )
}
