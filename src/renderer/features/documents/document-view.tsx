import { Check, FilePlus, FileWarning, Pencil, ScrollText } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, useState } from 'react'
import { MAX_DOCUMENT_CHARS } from '@shared/contract/documents'
import { plural } from '@shared/format'
import type { PlanDocument } from '@shared/model/plan'
import { client, useAction, useTopic } from '../../client'
import { Button, Callout, CopyButton, EmptyState, ErrorState, LoadingState } from '../../ui'
import { ConflictDialog } from './conflict-dialog'
import styles from './documents-page.module.css'
import { MarkdownEditor } from './markdown-editor'
import { Pane } from './pane'
import { ProgressLog } from './progress-log'
import { ROLES } from './roles'
import { type OpenDocument, useDocument } from './use-document'

interface DocumentProps {
  repoId: string
  document: PlanDocument
}

function Missing({ repoId, document: { role, file } }: DocumentProps): ReactElement {
  const create = useAction(async () => {
    const text =
      role === 'prompt' ? await client.call('documents.ownPrompt', { repoId, mode: 'implement' }) : ROLES[role].template
    await client.call('documents.save', { repoId, file, base: '', text })
  })
  const button = (
    <Button variant="primary" icon={FilePlus} isPending={create.pending} onPress={() => create.run()}>
      Create it
    </Button>
  )
  return (
    <EmptyState icon={ROLES[role].icon} title={`There is no ${file} yet`} actions={button}>
      {role === 'prompt'
        ? 'It will begin as a copy of Nightloop’s prompt, for you to change.'
        : 'The loop runs without it.'}
    </EmptyState>
  )
}

function Clash({ file, open: { clash, settle } }: { file: string; open: OpenDocument }): ReactElement | null {
  const [choosing, setChoosing] = useState(false)
  if (!clash) return null
  const button = (
    <Button size="sm" onPress={() => setChoosing(true)}>
      Choose what to keep
    </Button>
  )
  return (
    <>
      <Callout role="alert" tone="attention" title="The file changed while you were editing" actions={button}>
        Your changes overlap in {plural(clash.conflicts.length, 'place')}. Both versions are kept until you choose.
      </Callout>
      {choosing && <ConflictDialog file={file} merge={clash} onSettle={settle} onClose={() => setChoosing(false)} />}
    </>
  )
}

function LostSave({ restore, dismiss, isInHand }: NonNullable<OpenDocument['lostSave']>): ReactElement {
  if (isInHand) {
    return (
      <Callout role="status" title="The agent has written over your changes">
        Nightloop puts them back when this iteration ends, and says so in the Inbox.
      </Callout>
    )
  }
  const buttons = (
    <>
      <Button size="sm" variant="ghost" onPress={dismiss}>
        Leave it
      </Button>
      <Button size="sm" onPress={restore}>
        Bring my changes back
      </Button>
    </>
  )
  return (
    <Callout role="alert" tone="attention" title="Your changes were written over" actions={buttons}>
      The lines that you added during a run are no longer in the file.
    </Callout>
  )
}

export function DocumentView({ repoId, document, name }: DocumentProps & { name: string }): ReactElement {
  const { role, file } = document
  const { data, error, reload } = useTopic('document', { repoId, file })
  const open = useDocument(repoId, file, data?.text ?? null)
  const [editsLog, setEditsLog] = useState(false)
  const { isUnsaved, clash, save } = open
  // While the engine is out of reach, the editor stays.
  const problem = data?.problem ?? (data && error?.code === 'disconnected' ? undefined : error?.message)
  const isMissing = data?.text === null
  const isTooLong = (data?.text?.length ?? 0) > MAX_DOCUMENT_CHARS
  const readsLog = role === 'log' && !editsLog && !isUnsaved
  const canSave = isUnsaved && !clash && !problem

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 's' || !(event.metaKey || event.ctrlKey)) return
    event.preventDefault()
    if (canSave && !save.pending) save.run()
  }

  function content(): ReactElement {
    if (problem) return <ErrorState title={`${file} cannot be opened`} error={{ message: problem }} onRetry={reload} />
    if (!data) return <LoadingState />
    if (isMissing && !isUnsaved) return <Missing repoId={repoId} document={document} />
    if (readsLog) return <ProgressLog log={open.text} />
    if (isTooLong && !isUnsaved) {
      return (
        <EmptyState icon={FileWarning} title="Too long to edit here">
          {file} has more than 500,000 characters. Open it in your own editor, or split it.
        </EmptyState>
      )
    }
    return <MarkdownEditor label={name} value={open.text} onChange={open.edit} isMarkdown={!file.endsWith('.sh')} />
  }

  const actions = isUnsaved ? (
    <>
      {problem && <CopyButton label="Copy your unsaved text" text={open.text} />}
      <Button variant="ghost" onPress={open.revert}>
        Revert
      </Button>
      <Button variant="primary" isDisabled={!canSave} isPending={save.pending} onPress={() => save.run()}>
        Save
      </Button>
    </>
  ) : role === 'log' ? (
    <Button icon={readsLog ? Pencil : ScrollText} onPress={() => setEditsLog(readsLog)}>
      {readsLog ? 'Edit' : 'Read'}
    </Button>
  ) : (
    <span role="status" className={styles.saved}>
      <Check size={14} aria-hidden />
      Saved
    </span>
  )
  const hasActions = isUnsaved || (data && !isMissing && !problem)
  return (
    <Pane title={name} file={file} subtitle={ROLES[role].purpose} actions={hasActions && actions} onKeyDown={onKeyDown}>
      {clash && <Clash file={file} open={open} />}
      {/* Steering is deleted once it has been followed. */}
      {open.lostSave && role !== 'steering' && <LostSave {...open.lostSave} />}
      {isMissing && isUnsaved && !problem && (
        <Callout tone="attention" title={`${file} was deleted while you were editing`}>
          Your text is still here. Saving brings the file back.
        </Callout>
      )}
      {content()}
    </Pane>
  )
}
