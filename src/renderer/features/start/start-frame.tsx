import { Play } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import type { RepoStatus } from '@shared/model/status'
import { useAction } from '../../client'
import { Button, Callout, Checkbox, Dialog } from '../../ui'
import { askToNotify } from '../notices/browser-notices'
import type { Preflight } from '../preflight/use-preflights'
import styles from './start.module.css'
import { closeStart } from './store'
import { useConsent } from './use-consent'

interface StartFrameProps {
  title: string
  description: string
  /** Those that would be started. */
  repos: RepoStatus[]
  preflightOf: (repoId: string) => Preflight
  isValid: boolean
  onStart: () => Promise<void>
  children: ReactNode
}

/** What both start dialogs share: nothing starts before the preflight has finished and its questions are answered. */
export function StartFrame({
  title,
  description,
  repos,
  preflightOf,
  isValid,
  onStart,
  children,
}: StartFrameProps): ReactElement {
  const consent = useConsent(repos, preflightOf)
  const start = useAction(
    async () => {
      void askToNotify()
      await onStart()
      closeStart()
    },
    { inline: true },
  )
  const isChecked = repos.every((repo) => preflightOf(repo.id).doing === null)
  const canStart = isValid && isChecked && consent.given && repos.length > 0
  const footer = (
    <>
      <div className={styles.questions}>
        {consent.questions}
        {start.error && (
          <Callout role="alert" tone="rejected">
            {start.error.message}
          </Callout>
        )}
      </div>
      <Button onPress={closeStart}>Cancel</Button>
      <Button type="submit" variant="primary" icon={Play} isDisabled={!canStart} isPending={start.pending}>
        {repos.length > 1 ? `Start ${repos.length} loops` : 'Start'}
      </Button>
    </>
  )
  return (
    <Dialog
      title={title}
      description={description}
      footer={footer}
      onClose={closeStart}
      onSubmit={() => canStart && start.run()}
    >
      {children}
    </Dialog>
  )
}

export function ContinueOnBlock(props: { isSelected: boolean; onChange: (selected: boolean) => void }): ReactElement {
  return (
    <Checkbox {...props} description="A question then costs only its task and those that depend on it, not the night.">
      Continue with other tasks when one is blocked
    </Checkbox>
  )
}
