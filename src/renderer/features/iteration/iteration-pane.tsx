import { Check, Undo2 } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { dotted, formatDuration, formatTime, formatTokens, formatUsd } from '@shared/format'
import type { IterationDetail } from '@shared/model/review'
import type { RepoStatus } from '@shared/model/status'
import { taskName } from '@shared/task-names'
import { useCall, useRepo } from '../../client'
import { agentName } from '../../agent-name'
import { navigate, useRoute, withQuery } from '../../router'
import { Badge, Callout, ErrorState, LoadingState, Tabs, VerdictMark } from '../../ui'
import type { Jump } from '../diff/diff-options'
import { TranscriptTab } from '../transcript/transcript-tab'
import { ChangesTab, judgedScope, targetOf, type ChangesTabProps, type Scope } from './changes-tab'
import { Evidence } from './evidence'
import { IterationActions, type Decisions } from './iteration-actions'
import { elapsedMs, type IterationKey } from './names'
import { PaneFrame } from './pane-frame'
import { PromptTab } from './prompt-tab'
import { ScreenshotsTab } from './screenshots-tab'
import { useKeys } from './use-keys'
import { VerdictCard } from './verdict-card'

function factsOf(detail: IterationDetail, repo: RepoStatus | undefined): string {
  const { startedAt, agent, model, attempt, tokens, costUsd, verdict } = detail
  return dotted(
    formatTime(startedAt),
    verdict && formatDuration(elapsedMs(detail)),
    agentName(agent, repo) + (model ? ` (${model})` : ''),
    attempt > 1 && `attempt ${attempt}`,
    tokens !== null && formatTokens(tokens),
    verdict && (costUsd === null ? 'cost unknown' : formatUsd(costUsd)),
  )
}

function Details({ detail, diff, scope, onScope }: Omit<ChangesTabProps, 'jump' | 'onJump'>): ReactElement {
  const { repoId, iteration, verdict, review, screenshots, missing } = detail
  const { path, query } = useRoute()
  const [openingTab] = useState(verdict ? 'changes' : 'transcript')
  const [jump, setJump] = useState<Jump | null>(null)

  const tabs = [
    { id: 'changes', label: 'Changes', count: diff.data?.missing ? undefined : diff.data?.files.length },
    { id: 'transcript', label: 'Transcript' },
    { id: 'prompt', label: 'Prompt' },
    ...(screenshots.length > 0 ? [{ id: 'screenshots', label: 'Screenshots', count: screenshots.length }] : []),
  ]
  const ids = tabs.map(({ id }) => id)
  const tab = ids.find((id) => id === query.get('tab')) ?? openingTab
  const show = (id = 'changes'): void =>
    navigate(withQuery(path, { ...Object.fromEntries(query), tab: id, at: null }), { replace: true })
  const leaveFor = (id?: string): void => {
    setJump(null)
    show(id)
  }
  useKeys({ v: () => leaveFor(ids[ids.indexOf(tab) + 1]) })

  const chooseScope = (chosen: Scope): void => {
    onScope(chosen)
    setJump(null)
  }
  const jumpToFinding = (place: Jump): void => {
    onScope(judgedScope(detail))
    setJump(place)
    show('changes')
  }

  return (
    <>
      {review?.decision === 'rejected' && (
        <Callout tone="rejected" icon={Undo2} title={`You rejected this (${formatTime(review.at)}).`}>
          {review.note}
        </Callout>
      )}
      <VerdictCard detail={detail} onJump={jumpToFinding} />
      {missing.length > 0 && <Callout tone="attention">{missing.join('\n')}</Callout>}
      <Evidence detail={detail} />
      <Tabs aria-label="Evidence" tabs={tabs} value={tab} onChange={leaveFor}>
        {tab === 'changes' && <ChangesTab {...{ detail, diff, scope, jump }} onScope={chooseScope} onJump={setJump} />}
        {tab === 'transcript' && <TranscriptTab repoId={repoId} iteration={iteration} live={verdict === null} />}
        {tab === 'prompt' && <PromptTab prompt={detail.prompt} />}
        {tab === 'screenshots' && <ScreenshotsTab detail={detail} />}
      </Tabs>
    </>
  )
}

interface IterationPaneProps extends IterationKey, Decisions {
  /** Named in the heading, where iterations of several repositories are shown in turn. */
  repoName?: string
}

/** Everything about one iteration. Give it a `key`, so that nothing carries over to the next. */
export function IterationPane({ repoId, iteration, repoName, ...decisions }: IterationPaneProps): ReactElement {
  const repo = useRepo(repoId)
  const { data, error, reload } = useCall('history.get', { repoId, iteration })
  const [scope, setScope] = useState<Scope>('iteration')

  const diff = useCall('diff.files', { repoId, target: targetOf(scope, iteration) })
  if (!data) return error ? <ErrorState error={error} onRetry={reload} /> : <LoadingState />
  return (
    <PaneFrame
      label={`Iteration ${iteration}`}
      title={
        <>
          <span className="dim">{`${repoName ?? ''} #${iteration}`.trim()}</span> {taskName(data)}
        </>
      }
      facts={
        <>
          <VerdictMark verdict={data.verdict} asks={data.asks} />
          {data.review?.decision === 'accepted' && <Badge icon={Check}>Reviewed</Badge>}
          <span>{factsOf(data, repo)}</span>
        </>
      }
      actions={<IterationActions row={data} {...decisions} />}
    >
      <Details detail={data} diff={diff} scope={scope} onScope={setScope} />
    </PaneFrame>
  )
}
