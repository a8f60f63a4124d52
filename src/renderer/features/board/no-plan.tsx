import { Files, ListPlus, Sparkles } from 'lucide-react'
import type { ReactElement } from 'react'
import * as Aria from 'react-aria-components'
import { PLAN_FORMAT_LABELS } from '@shared/labels'
import { StartingFormat } from '@shared/model/plan'
import type { Board, RepoStatus } from '@shared/model/status'
import { type Action, client, useAction } from '../../client'
import { EmptyState, LinkButton, Page, toast } from '../../ui'
import { routeTo } from '../documents/place'
import { UseIssuesButton } from '../issues/issues-dialog'
import styles from './no-plan.module.css'
import { PlanSwitch } from './plan-choice'

const FORMAT_PITCHES: Record<StartingFormat, string> = {
  agent: 'A file for each task, with criteria, steps and dependencies, beside a PRD. Best for a large project.',
  prd: 'User stories with criteria and priorities, in one file. Best for one feature.',
  features: 'You write a spec, and the first iteration turns it into features, tests and init.sh. Best for a new app.',
  checklist: 'Checkboxes in a Markdown file. The quickest to write by hand.',
  prompt: 'No tasks: one prompt, repeated until the agent is done and the checks pass.',
}

export function useStartPlan(repo: RepoStatus): Action<[StartingFormat]> {
  return useAction(async (format: StartingFormat) => {
    const { written } = await client.call('plan.init', { repoId: repo.id, path: repo.path, format })
    // A saved choice of a file that is gone would hide the new plan.
    await client.call('settings.set', { repoId: repo.id, settings: { plan: null } })
    toast(written.length > 0 ? `Wrote ${written.join(', ')}` : 'That plan was there already')
  })
}

export function NoPlan({ repo, board }: { repo: RepoStatus; board: Board }): ReactElement {
  const start = useStartPlan(repo)
  const lost = board.problem?.file
  if (!lost && board.candidates.length > 0) {
    return (
      <Page narrow>
        <EmptyState
          icon={Files}
          title="Which plan should the loop work on?"
          actions={<PlanSwitch repoId={repo.id} board={board} />}
        >
          This repository has {board.candidates.length}. Choose one, or check out the branch that is named after it.
        </EmptyState>
      </Page>
    )
  }
  return (
    <Page narrow>
      <div className={styles.intro}>
        <EmptyState
          icon={ListPlus}
          title={lost ? `${lost} is missing` : 'Start a plan'}
          actions={
            <>
              <LinkButton variant="primary" icon={Sparkles} to={routeTo(repo.id, { view: 'draft' })}>
                Draft it with an agent
              </LinkButton>
              <UseIssuesButton repoId={repo.id} />
              {board.candidates.length > 0 && <PlanSwitch repoId={repo.id} board={board} />}
            </>
          }
        >
          The loop works from labelled issues, or from a plan kept in the repository. Have an agent draft one from your
          idea, or choose a format below and write it yourself. No file is overwritten.
        </EmptyState>
      </div>
      <div className={styles.formats}>
        {StartingFormat.options.map((format) => (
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
