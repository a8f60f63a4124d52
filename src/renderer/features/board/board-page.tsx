import { FileText, FolderX, ListPlus, Repeat } from 'lucide-react'
import { type ReactElement, useDeferredValue, useMemo } from 'react'
import type { Plan } from '@shared/model/plan'
import type { Board, RepoStatus } from '@shared/model/status'
import { routes } from '@shared/routes'
import { useRepo, useTopic } from '../../client'
import { Button, EmptyState, ErrorState, LinkButton, LoadingState } from '../../ui'
import { IssueNotices } from '../issues/issue-notices'
import { useForgeStatus } from '../issues/use-forge'
import { openRepoDialog } from '../repos/store'
import { BoardContext } from './board-context'
import { BoardDialogs } from './board-dialogs'
import styles from './board-page.module.css'
import { changeBoard, useBoardState } from './board-store'
import { filterCards } from './cards'
import { Columns } from './columns'
import { DependencyGraph } from './dependency-graph'
import { NoPlan, useStartPlan } from './no-plan'
import { AwaitingInitializer, BrokenPlan, SuggestedLimits } from './notices'
import { PlanSwitch, SeveralPlans } from './plan-choice'
import { Toolbar } from './toolbar'
import { useCards } from './use-cards'

interface PlanProps {
  repo: RepoStatus
  board: Board
  plan: Plan
}

function PromptOnly({ repo, board, plan }: PlanProps): ReactElement {
  const start = useStartPlan(repo)
  const takesTasks = plan.fields.length > 0
  const addTasks = (): void =>
    takesTasks ? changeBoard(repo.id, { dialog: { kind: 'list' } }) : start.run('checklist')
  const actions = (
    <>
      <LinkButton icon={FileText} to={routes.repo(repo.id, 'documents')}>
        {takesTasks ? 'Read the plan' : 'Edit the prompt'}
      </LinkButton>
      <Button icon={ListPlus} isPending={start.pending} onPress={addTasks}>
        {takesTasks ? 'Add tasks' : 'Start a checklist'}
      </Button>
      {board.candidates.length > 1 && <PlanSwitch repoId={repo.id} board={board} />}
    </>
  )
  return (
    <EmptyState icon={Repeat} title="A prompt, with no task list" actions={actions}>
      Each iteration works from {plan.file}. The loop ends when the agent says that it is done and no check fails, or at
      its cap.
    </EmptyState>
  )
}

function PlanBoard({ repo, board, plan }: PlanProps): ReactElement {
  const cards = useCards(repo, board)
  const view = useMemo(() => ({ repoId: repo.id, plan, cards }), [repo.id, plan, cards])
  const filter = useDeferredValue(useBoardState(repo.id, (state) => state.filter))
  const shown = useMemo(() => filterCards(cards, filter), [cards, filter])
  const asGraph = useBoardState(repo.id, (state) => state.view === 'graph') && plan.fields.includes('dependsOn')
  return (
    <BoardContext value={view}>
      {plan.format === 'prompt' ? (
        <PromptOnly repo={repo} board={board} plan={plan} />
      ) : (
        <>
          <Toolbar board={board} shown={shown} />
          {asGraph ? <DependencyGraph shown={shown} /> : <Columns shown={shown} />}
        </>
      )}
      <BoardDialogs />
    </BoardContext>
  )
}

function MissingFolder({ repo }: { repo: RepoStatus }): ReactElement {
  const locate = (
    <Button variant="primary" onPress={() => openRepoDialog('relocate', repo.id)}>
      Locate the folder…
    </Button>
  )
  return (
    <EmptyState icon={FolderX} title="The folder is missing" actions={locate}>
      {repo.problem}
    </EmptyState>
  )
}

export function BoardPage({ repoId }: { repoId: string }): ReactElement {
  const repo = useRepo(repoId)
  const { data: board, error, reload } = useTopic('board', { repoId })
  const forge = useForgeStatus(repoId)
  if (!board || !repo) return error ? <ErrorState error={error} onRetry={reload} /> : <LoadingState />
  const { plan, problem } = board
  if (repo.missing) return <MissingFolder repo={repo} />
  if (problem?.kind === 'missing' && !(plan && repo.run)) return <NoPlan repo={repo} board={board} />
  return (
    <div className={styles.page}>
      <SeveralPlans repoId={repoId} board={board} />
      {forge?.label && <IssueNotices repoId={repoId} status={forge} hasTasks={plan !== null} />}
      {problem && !forge?.label && <BrokenPlan repoId={repoId} problem={problem} hasEarlier={plan !== null} />}
      {!plan && board.chosen && <PlanSwitch repoId={repoId} board={board} />}
      {plan?.needsInitializer && <AwaitingInitializer repoId={repoId} />}
      <SuggestedLimits repo={repo} />
      {plan && <PlanBoard key={`${repoId} ${plan.file}`} repo={repo} board={board} plan={plan} />}
    </div>
  )
}
