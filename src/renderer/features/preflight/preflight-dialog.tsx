import { RotateCw } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { useOverview } from '../../client'
import { Button, Checkbox, Dialog } from '../../ui'
import { TestNotice } from '../notices/test-notice'
import { RepoFindings } from './repo-findings'
import { closePreflight } from './store'
import { usePreflights } from './use-preflights'

/** For one repository, or with no id for all. */
export function PreflightDialog({ repoId }: { repoId?: string }): ReactElement {
  const repos = useOverview().repos.filter((repo) => repoId === undefined || repo.id === repoId)
  const [round, setRound] = useState(0)
  const [showAll, setShowAll] = useState(repos.length === 1)
  const preflightOf = usePreflights(
    repos.map((repo) => repo.id),
    false,
    round,
  )
  const isBusy = repos.some((repo) => preflightOf(repo.id).doing !== null)
  const footer = (
    <>
      <Button icon={RotateCw} isDisabled={isBusy} onPress={() => setRound(round + 1)}>
        Check again
      </Button>
      <Button variant={isBusy ? 'secondary' : 'primary'} onPress={closePreflight}>
        {isBusy ? 'Cancel' : 'Done'}
      </Button>
    </>
  )
  return (
    <Dialog
      size="lg"
      title="Preflight"
      description="What could spoil the night, found while you are still awake. It runs each repository’s checks once."
      footer={footer}
      onClose={closePreflight}
    >
      <TestNotice />
      <RepoFindings
        repos={repos}
        preflightOf={preflightOf}
        headingOf={(repo) => <h3 className="truncate">{repo.name}</h3>}
        inFull={showAll}
      />
      <Checkbox isSelected={showAll} onChange={setShowAll}>
        Also show what is fine
      </Checkbox>
    </Dialog>
  )
}
