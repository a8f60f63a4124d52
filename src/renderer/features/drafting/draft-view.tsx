import { type ReactElement, type ReactNode, useState } from 'react'
import { dotted, formatUsage } from '@shared/format'
import type { Draft, DraftBrief, DraftProblem } from '@shared/model/draft'
import type { PlanDocument } from '@shared/model/plan'
import type { RepoStatus } from '@shared/model/status'
import { client, type Remote, useAction } from '../../client'
import { Button, Callout, Dialog, ErrorState, LoadingState } from '../../ui'
import { Pane } from '../documents/pane'
import styles from './drafting.module.css'
import { IdeaForm } from './idea-form'
import { Questions } from './questions'
import { Review } from './review'
import { Working } from './working'

interface DraftViewProps {
  repo: RepoStatus
  draft: Remote<Draft | null>
  documents: PlanDocument[]
  taskFile: string | null
}

function Problem({ message, answer, actions }: DraftProblem & { actions: ReactNode }): ReactElement {
  return (
    <Callout role="alert" tone="rejected" title="The agent did not finish" actions={actions}>
      {message}
      {answer && (
        <details className={styles.answer}>
          <summary>What it said</summary>
          <pre>{answer}</pre>
        </details>
      )}
    </Callout>
  )
}

function StartOver({ repoId }: { repoId: string }): ReactElement {
  const [asking, setAsking] = useState(false)
  const discard = useAction(() => client.call('drafting.discard', { repoId }))
  const footer = (
    <>
      <Button onPress={() => setAsking(false)}>Keep it</Button>
      <Button variant="danger" isPending={discard.pending} onPress={() => discard.run()}>
        Discard the draft
      </Button>
    </>
  )
  return (
    <>
      <Button variant="ghost" onPress={() => setAsking(true)}>
        Start over
      </Button>
      {asking && (
        <Dialog size="sm" title="Start over?" footer={footer} onClose={() => setAsking(false)}>
          The agent’s work and your changes to it are discarded. Your description stays.
        </Dialog>
      )}
    </>
  )
}

export function DraftView({ repo, draft: remote, documents, taskFile }: DraftViewProps): ReactElement {
  const repoId = repo.id
  const { data: draft, error, reload } = remote
  const start = useAction((brief: DraftBrief) => client.call('drafting.start', { repoId, brief }))
  if (draft === undefined) return error ? <ErrorState error={error} onRetry={reload} /> : <LoadingState />

  const startOver = <StartOver repoId={repoId} />
  const problem = draft?.problem && <Problem {...draft.problem} actions={!draft.reply && startOver} />
  if (draft?.working) return <Working repo={repo} working={draft.working} usage={draft.usage} />
  if (!draft?.reply) {
    return (
      <IdeaForm repo={repo} documents={documents} draft={draft} start={start}>
        {problem}
      </IdeaForm>
    )
  }

  const { reply, replyId, brief, usage } = draft
  const cost = `cost so far: ${formatUsage(usage)}`
  if (reply.kind === 'questions') {
    return (
      <Pane
        title="The agent has questions"
        subtitle={dotted('It chooses for itself where you leave one open', cost)}
        actions={startOver}
      >
        {problem}
        <Questions
          draftKey={`draft-answers:${repoId}`}
          questions={reply.questions}
          isPending={start.pending}
          onAnswer={(answers) => start.run({ ...brief, mayAsk: false, answers })}
        />
      </Pane>
    )
  }
  return (
    <Review
      key={replyId}
      repoId={repoId}
      replyId={replyId}
      reply={reply}
      taskFile={taskFile}
      subtitle={dotted('Nothing is written until you say so', cost)}
      startOver={startOver}
      onRevise={(revision) => start.run({ ...brief, mayAsk: false, revision })}
    >
      {problem}
    </Review>
  )
}
