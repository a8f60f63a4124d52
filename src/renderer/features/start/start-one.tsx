import { useState, type ReactElement } from 'react'
import type { CallOutput } from '@shared/contract'
import { describeOpen } from '@shared/counts'
import { dotted } from '@shared/format'
import { SANDBOX_LABELS } from '@shared/labels'
import { RepoSettings } from '@shared/model/settings'
import type { RepoStatus } from '@shared/model/status'
import { routes } from '@shared/routes'
import { client, useCall } from '../../client'
import { agentName } from '../../agent-name'
import { navigate } from '../../router'
import { Checkbox, Dialog, ErrorState, TextField } from '../../ui'
import { LaneNotes } from '../lanes/lane-notes'
import { OrderDialog } from '../lanes/order-dialog'
import { RepoFindings } from '../preflight/repo-findings'
import { usePreflights, warningOn } from '../preflight/use-preflights'
import { CLOCK, DOLLARS, NUMBER, TOKENS } from '../settings/codecs'
import { ContinueOnBlock, StartFrame } from './start-frame'
import styles from './start.module.css'
import { closeStart } from './store'
import { describeDeadline, useLimit } from './use-limit'

const { shape } = RepoSettings

function StartForm({
  repo,
  settings,
  proposedIterations,
}: CallOutput<'settings.get'> & { repo: RepoStatus }): ReactElement {
  const lanes = useLimit<number | null>(settings.parallel, NUMBER, shape.parallel)
  const parallel = lanes.value ?? 1
  const advice = useCall('lanes.advice', { repoId: repo.id }).data
  const [isOrdering, setOrdering] = useState(false)
  const [worktree, setWorktree] = useState(settings.worktree)
  const preflightOf = usePreflights([repo.id], true, 0, parallel, worktree)
  const preflight = preflightOf(repo.id)
  const cap = useLimit<number | null>(
    settings.maxIterations ?? proposedIterations,
    NUMBER,
    shape.maxIterations.unwrap(),
  )
  const dollars = useLimit(settings.maxCostUsd, DOLLARS, shape.maxCostUsd)
  const tokens = useLimit(settings.maxTokens, TOKENS, shape.maxTokens)
  const until = useLimit(settings.until, CLOCK, shape.until)
  const [continues, setContinues] = useState(settings.onBlock === 'continue')

  const start = async (): Promise<void> => {
    // A cap that was left as proposed is not the user's own limit, and so is not spent on questions.
    const isProposed = settings.maxIterations === null && cap.value === proposedIterations
    const limits = {
      maxIterations: isProposed ? null : cap.value,
      maxCostUsd: dollars.value,
      maxTokens: tokens.value,
      until: until.value,
      parallel,
    }
    const onBlock = continues ? 'continue' : 'stop'
    const { repoId } = await client.call('runs.start', { repoId: repo.id, overrides: { ...limits, onBlock, worktree } })
    if (repoId !== repo.id) navigate(routes.repo(repoId))
  }
  // In place of the form: inside it, the dialog's Enter would start the run.
  if (isOrdering)
    return (
      <OrderDialog
        repo={repo}
        overrides={{
          maxCostUsd: dollars.value === undefined ? settings.maxCostUsd : dollars.value,
          maxTokens: tokens.value === undefined ? settings.maxTokens : tokens.value,
        }}
        mayBeBilled={preflight.doing !== null || !!warningOn(preflight, 'billing')}
        onClose={() => setOrdering(false)}
      />
    )
  return (
    <StartFrame
      title={`Start ${repo.name}`}
      description={dotted(
        repo.total > 0 && describeOpen(repo),
        agentName(settings.agent, repo),
        settings.model,
        SANDBOX_LABELS[settings.sandbox],
      )}
      repos={[repo]}
      preflightOf={preflightOf}
      isValid={[cap, dollars, tokens, until, lanes].every((limit) => limit.value !== undefined)}
      onStart={start}
    >
      <div className={styles.limits}>
        <TextField {...cap.field} label="Iteration cap" autoFocus />
        <TextField {...dollars.field} label="Budget" placeholder="None" />
        <TextField {...tokens.field} label="Token budget" placeholder="None" unit={undefined} />
        <TextField
          {...until.field}
          label="Nothing new after"
          description={describeDeadline(until.value)}
          placeholder="No deadline"
        />
      </div>
      <div className={styles.lanes}>
        <TextField {...lanes.field} label="Lanes" />
        <p className="dim">How many tasks run at once, each in a worktree of its own.</p>
      </div>
      {parallel > 1 && advice && <LaneNotes lanes={parallel} advice={advice} onPropose={() => setOrdering(true)} />}
      {/* In lanes, a question always costs only its task. */}
      {(parallel === 1 || advice?.oneLane) && <ContinueOnBlock isSelected={continues} onChange={setContinues} />}
      {!repo.parentId && (
        <Checkbox
          isSelected={worktree}
          onChange={setWorktree}
          description={
            warningOn(preflight, 'changes')
              ? 'Recommended: this checkout has uncommitted changes, and a worktree keeps the agent away from them.'
              : 'The agent gets its own folder and branch, so that you can keep working here.'
          }
        >
          Run in a new worktree
        </Checkbox>
      )}
      <RepoFindings repos={[repo]} preflightOf={preflightOf} headingOf={() => <h3>Preflight</h3>} />
    </StartFrame>
  )
}

export function StartOne({ repo }: { repo: RepoStatus }): ReactElement | undefined {
  const { data, error, reload } = useCall('settings.get', { repoId: repo.id })
  if (!error) return data && <StartForm repo={repo} {...data} />
  return (
    <Dialog title={`Start ${repo.name}`} onClose={closeStart}>
      <ErrorState error={error} onRetry={reload} />
    </Dialog>
  )
}
