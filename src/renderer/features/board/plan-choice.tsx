import { FileText, Files } from 'lucide-react'
import type { ReactElement } from 'react'
import { PLAN_FORMAT_LABELS } from '@shared/labels'
import type { Board } from '@shared/model/status'
import { type Action, client, useAction, useRepo } from '../../client'
import { Button, Callout, Select } from '../../ui'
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
          placeholder={plan ? 'Use another plan' : 'Choose a plan'}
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
