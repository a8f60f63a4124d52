import { Workflow } from 'lucide-react'
import type { ReactElement } from 'react'
import type { ProposedLink } from '@shared/contract/lanes'
import { dotted, formatUsage, plural } from '@shared/format'
import type { Plan } from '@shared/model/plan'
import type { RepoSettings } from '@shared/model/settings'
import type { RepoStatus } from '@shared/model/status'
import { agentName } from '../../agent-name'
import { refresh, useAction, useTopic } from '../../client'
import { Button, Callout, Dialog, ErrorState, LoadingState, Spinner, useDraft } from '../../ui'
import { saveEdit } from '../board/plan-edits'
import styles from './lanes.module.css'
import { OrderEditor } from './order-editor'
import { useOrderProposal } from './use-order-proposal'

const TITLE = 'Propose dependencies'

interface OrderDialogProps {
  repo: RepoStatus
  /** The budgets that were typed into Start. */
  overrides: Partial<RepoSettings>
  mayBeBilled: boolean
  onClose: () => void
}

/** The plan may have lost tasks since the proposal was made. */
function stillInPlan(links: ProposedLink[], { tasks }: Plan): ProposedLink[] {
  const ids = new Set(tasks.map(({ id }) => id))
  return links
    .map((link) => ({ ...link, dependsOn: link.dependsOn.filter((id) => ids.has(id)) }))
    .filter(({ id, dependsOn }) => ids.has(id) && dependsOn.length > 0)
}

function Proposal({ repo, plan, overrides, mayBeBilled, onClose }: OrderDialogProps & { plan: Plan }): ReactElement {
  // It was paid for, so it is kept until it is saved or discarded.
  const [kept, keep, discard] = useDraft<ProposedLink[] | null>(`order:${repo.id}:${plan.file}`, null)
  const { usage, steps, isWorking, problem, ask, cancel } = useOrderProposal(repo.id, overrides, keep)
  const links = kept && stillInPlan(kept, plan)
  const count = plural(links?.flatMap(({ dependsOn }) => dependsOn).length ?? 0, 'dependency', 'dependencies')
  const save = useAction(
    async () => {
      await saveEdit(repo.id, { type: 'add-dependencies', links: links ?? [] }, `Added ${count}`)
      await refresh('lanes.advice')
      onClose()
      discard()
    },
    { inline: true },
  )
  const spent = (usage.costUsd ?? usage.tokens) !== null && `${formatUsage(usage)} spent`
  const failure = problem ?? save.error?.message
  const footer = links ? (
    <>
      <Button onPress={discard}>Discard</Button>
      <Button variant="primary" isPending={save.pending} onPress={() => save.run()}>
        {links.length > 0 ? `Add ${count}` : 'Go on with none'}
      </Button>
    </>
  ) : (
    <>
      <Button onPress={isWorking ? cancel : onClose}>{isWorking ? 'Cancel' : 'Back'}</Button>
      <Button variant="primary" icon={Workflow} isPending={isWorking} onPress={ask}>
        {problem ? 'Try again' : 'Ask the agent'}
      </Button>
    </>
  )
  return (
    <Dialog title={TITLE} description={dotted(repo.name, plan.file, spent)} footer={footer} onClose={onClose}>
      {failure && (
        <Callout role="alert" tone="rejected">
          {failure}
        </Callout>
      )}
      {links ? (
        <OrderEditor repoId={repo.id} plan={plan} links={links} onChange={keep} />
      ) : isWorking ? (
        <div className={styles.working}>
          <Spinner />
          <strong role="status">The agent is reading the plan and the code</strong>
          <span className="dim truncate">{dotted(steps.at(-1)?.tool, steps.at(-1)?.text)}</span>
        </div>
      ) : (
        <>
          <p>
            {agentName(repo.agent, repo)} reads the open tasks and the code, and says which tasks must wait for which.
            You can change its proposal before anything is written. The call counts against your budgets.
          </p>
          {mayBeBilled && <Callout tone="attention">This agent may be billed by use.</Callout>}
          {repo.sandbox === 'none' && (
            <Callout tone="attention">With no sandbox, the agent can read and change whatever you can.</Callout>
          )}
        </>
      )}
    </Dialog>
  )
}

export function OrderDialog(props: OrderDialogProps): ReactElement {
  const { data, error, reload } = useTopic('board', { repoId: props.repo.id })
  if (data?.plan) return <Proposal {...props} plan={data.plan} />
  const problem = error ?? data?.problem
  return (
    <Dialog title={TITLE} onClose={props.onClose}>
      {problem ? <ErrorState error={problem} onRetry={reload} /> : <LoadingState />}
    </Dialog>
  )
}
