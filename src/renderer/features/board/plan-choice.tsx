import { FileText, Files, ListPlus, Sparkles } from 'lucide-react'
import type { ReactElement } from 'react'
import * as Aria from 'react-aria-components'
import { PLAN_FORMAT_LABELS } from '@shared/labels'
import { PlanFormat } from '@shared/model/plan'
import type { Board, RepoStatus } from '@shared/model/status'
import { type Action, client, useAction, useRepo } from '../../client'
import { Button, Callout, EmptyState, LinkButton, Page, Select, toast } from '../../ui'
import { routeTo } from '../documents/place'
import styles from './board-page.module.css'

interface ChoiceProps {
  repoId: string
  board: Board
}

const useChoosePlan = (repoId: string): Action<[string]> =>
  useAction((plan: string) => client.call('settings.set', { repoId, settings: { plan } }))

/** The plan's file name, which is a list to choose from where there are others. */
export function PlanSwitch({ repoId, board: { plan, candidates } }: ChoiceProps): ReactElement {
  const choose = useChoosePlan(repoId)
  const running = Boolean(useRepo(repoId)?.run)
  const others = candidates.filter(({ file }) => file !== plan?.file)
  const options = [...(plan ? [plan] : []), ...others].map(({ file, format }) => ({
    value: file,
    label: file,
    description: PLAN_FORMAT_LABELS[format],
  }))
  return (
    <div className={styles.planFile}>
      {others.length > 0 ? (
        <Select
          aria-label="Plan"
          placeholder="Use another plan"
          options={options}
          value={plan?.file ?? null}
          isDisabled={running}
          onChange={choose.run}
        />
      ) : (
        <code className="dim truncate">{plan?.file}</code>
      )}
    </div>
  )
}

export function SeveralPlans({ repoId, board: { candidates, chosen } }: ChoiceProps): ReactElement | null {
  const choose = useChoosePlan(repoId)
  if (chosen || candidates.length < 2) return null
  const buttons = candidates.map(({ file }) => (
    <Button key={file} size="sm" icon={FileText} onPress={() => choose.run(file)}>
      {file}
    </Button>
  ))
  return (
    <Callout tone="attention" icon={Files} title="Which plan should the loop work on?" actions={buttons}>
      This repository has {candidates.length}. Until you choose, it uses {candidates[0]?.file}.
    </Callout>
  )
}

const FORMAT_PITCHES: Record<PlanFormat, string> = {
  agent: 'A file for each task, with criteria, steps and dependencies, beside a PRD. Best for a large project.',
  prd: 'User stories with criteria and priorities, in one file. Best for one feature.',
  features: 'You write a spec, and the first iteration turns it into features, tests and init.sh. Best for a new app.',
  checklist: 'Checkboxes in a Markdown file. The quickest to write by hand.',
  prompt: 'No tasks: one prompt, repeated until the agent is done and the checks pass.',
}

export function useStartPlan(repo: RepoStatus): Action<[PlanFormat]> {
  return useAction(async (format: PlanFormat) => {
    const { written } = await client.call('plan.init', { repoId: repo.id, path: repo.path, format })
    // A saved choice of a file that is gone would hide the new plan.
    await client.call('settings.set', { repoId: repo.id, settings: { plan: null } })
    toast(written.length > 0 ? `Wrote ${written.join(', ')}` : 'That plan was there already')
  })
}

export function NoPlan({ repo, board }: { repo: RepoStatus; board: Board }): ReactElement {
  const start = useStartPlan(repo)
  const lost = board.problem?.file
  return (
    <Page narrow>
      <EmptyState
        icon={ListPlus}
        title={lost ? `${lost} is missing` : 'Start a plan'}
        actions={
          <>
            <LinkButton variant="primary" icon={Sparkles} to={routeTo(repo.id, { view: 'draft' })}>
              Draft it with an agent
            </LinkButton>
            {board.candidates.length > 0 && <PlanSwitch repoId={repo.id} board={board} />}
          </>
        }
      >
        The loop works from a plan kept in the repository. Have an agent draft one from your idea, or choose a format
        below and write it yourself. No file is overwritten.
      </EmptyState>
      <div className={styles.formats}>
        {PlanFormat.options.map((format) => (
          <Aria.Button
            key={format}
            className={styles.format}
            isDisabled={start.pending}
            onPress={() => start.run(format)}
          >
            <strong>{PLAN_FORMAT_LABELS[format]}</strong>
            <span className="dim">{FORMAT_PITCHES[format]}</span>
          </Aria.Button>
        ))}
      </div>
    </Page>
  )
}
