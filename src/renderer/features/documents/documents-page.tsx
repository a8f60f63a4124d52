import { type ReactElement, useState } from 'react'
import type { PlanDocument } from '@shared/model/plan'
import { useRepo, useTopic } from '../../client'
import { useRoute } from '../../router'
import { ErrorState, LoadingState } from '../../ui'
import { DraftView } from '../drafting/draft-view'
import { DocumentList } from './document-list'
import { DocumentView } from './document-view'
import styles from './documents-page.module.css'
import { NextIteration } from './next-iteration'
import { OutlineSlot } from './outline'
import type { Place } from './place'
import { nameOf } from './roles'
import { useUnsavedFiles } from './use-document'

function placeOf(query: URLSearchParams, documents: PlanDocument[]): Place {
  const view = query.get('view')
  if (view === 'next' && documents.length > 0) return { view }
  const shown = documents.find(({ file }) => file === query.get('file')) ?? documents[0]
  return shown && view !== 'draft' ? { file: shown.file } : { view: 'draft' }
}

export function DocumentsPage({ repoId }: { repoId: string }): ReactElement {
  const repo = useRepo(repoId)
  const { query } = useRoute()
  const { data, error, reload } = useTopic('documents', { repoId })
  const draft = useTopic('draft', { repoId })
  const unsaved = useUnsavedFiles(repoId)
  const [outlineSlot, setOutlineSlot] = useState<HTMLElement | null>(null)
  if (!data || !repo) return error ? <ErrorState error={error} onRetry={reload} /> : <LoadingState />

  // A document that has left the plan stays in the list for as long as it has unsaved text.
  const gone = unsaved.filter((file) => !data.documents.some((document) => document.file === file))
  const documents = [...data.documents, ...gone.map((file) => ({ role: 'spec' as const, file, exists: false }))]
  if (documents.length === 0 && data.problem && data.problem.kind !== 'missing') {
    return <ErrorState title="The plan cannot be read" error={data.problem} onRetry={reload} />
  }
  const place = placeOf(query, documents)
  const open = documents.find(({ file }) => 'file' in place && file === place.file)

  return (
    <div key={repoId} className={styles.page}>
      {documents.length > 0 && (
        <DocumentList
          repoId={repoId}
          documents={documents}
          unsaved={unsaved}
          draft={draft.data}
          current={place}
          outlineRef={setOutlineSlot}
        />
      )}
      <OutlineSlot value={outlineSlot}>
        {open ? (
          <DocumentView key={open.file} repoId={repoId} document={open} name={nameOf(open, documents)} />
        ) : 'view' in place && place.view === 'next' ? (
          <NextIteration repo={repo} documents={documents} hasUnsaved={unsaved.length > 0} />
        ) : (
          <DraftView repo={repo} draft={draft} documents={documents} taskFile={data.problem ? null : data.taskFile} />
        )}
      </OutlineSlot>
    </div>
  )
}
