import { Sparkles } from 'lucide-react'
import { type ReactElement, type ReactNode, useState } from 'react'
import { plural } from '@shared/format'
import type { DraftBrief, DraftReply, Proposal } from '@shared/model/draft'
import { routes } from '@shared/routes'
import { client } from '../../client'
import { navigate } from '../../router'
import { Button, Callout, Tabs, TextArea, TextField, toast, useDraft } from '../../ui'
import { MarkdownEditor } from '../documents/markdown-editor'
import { Pane } from '../documents/pane'
import { DraftTasks } from './draft-tasks'
import styles from './drafting.module.css'
import { WriteDialog } from './write-dialog'

interface ReviewProps {
  repoId: string
  replyId: string
  reply: Extract<DraftReply, { kind: 'proposal' }>
  taskFile: string | null
  subtitle: string
  startOver: ReactNode
  onRevise: (revision: DraftBrief['revision']) => void
  children: ReactNode
}

export function Review({
  repoId,
  replyId,
  reply,
  taskFile,
  subtitle,
  startOver,
  onRevise,
  children,
}: ReviewProps): ReactElement {
  const fresh = { replyId, proposal: reply.proposal, wish: '' }
  const [kept, keep, forgetEdits] = useDraft(`draft-review:${repoId}`, fresh)
  const [, , forgetIdea] = useDraft(`draft-idea:${repoId}`, '')
  const [tab, setTab] = useState<'tasks' | 'prd'>('tasks')
  const [writing, setWriting] = useState(false)
  const edits = kept.replyId === replyId ? kept : fresh
  const { proposal, wish } = edits
  const change = (part: Partial<Proposal>): void => keep({ ...edits, proposal: { ...proposal, ...part } })

  const onWritten = async (): Promise<void> => {
    navigate(routes.repo(repoId))
    toast(`${plural(proposal.tasks.length, 'task')} added to the plan`)
    await client.call('drafting.discard', { repoId })
    forgetEdits()
    forgetIdea()
  }
  const actions = (
    <>
      {startOver}
      <Button variant="primary" onPress={() => setWriting(true)}>
        {taskFile ? 'Add to the plan…' : 'Write the plan…'}
      </Button>
    </>
  )
  const tabs = [
    { id: 'tasks' as const, label: 'Tasks', count: proposal.tasks.length },
    { id: 'prd' as const, label: 'PRD' },
  ]
  return (
    <Pane title={proposal.title || 'Review the draft'} subtitle={subtitle} actions={actions}>
      {children}
      <Tabs aria-label="Draft" tabs={tabs} value={tab} onChange={setTab}>
        <div className={styles.panel}>
          {tab === 'prd' ? (
            <>
              <TextArea label="Summary" rows={2} value={proposal.summary} onChange={(summary) => change({ summary })} />
              <MarkdownEditor label="Drafted PRD" value={proposal.prd} onChange={(prd) => change({ prd })} />
            </>
          ) : (
            <>
              {reply.assumptions.length > 0 && (
                <Callout title="The agent assumed">{reply.assumptions.map((text) => `• ${text}`).join('\n')}</Callout>
              )}
              <DraftTasks tasks={proposal.tasks} onChange={(tasks) => change({ tasks })} />
            </>
          )}
        </div>
      </Tabs>
      <form
        className={styles.revise}
        onSubmit={(event) => {
          event.preventDefault()
          onRevise({ proposal, wish })
        }}
      >
        <TextField
          aria-label="What should the agent change?"
          placeholder="Ask the agent for a change, such as “split task 2”"
          value={wish}
          onChange={(text) => keep({ ...edits, wish: text })}
        />
        <Button type="submit" icon={Sparkles} isDisabled={wish.trim() === ''}>
          Redraft
        </Button>
      </form>
      {writing && (
        <WriteDialog
          repoId={repoId}
          proposal={proposal}
          taskFile={taskFile}
          onWritten={onWritten}
          onClose={() => setWriting(false)}
        />
      )}
    </Pane>
  )
}
