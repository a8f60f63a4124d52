import { ExternalLink, FileText, Gauge, Sprout } from 'lucide-react'
import type { ReactElement } from 'react'
import { formatRoughDuration, plural } from '@shared/format'
import type { PlanProblem } from '@shared/model/plan'
import type { RepoSettings } from '@shared/model/settings'
import type { RepoStatus } from '@shared/model/status'
import { routes } from '@shared/routes'
import { client, useAction, useCall } from '../../client'
import { Button, Callout, LinkButton, toast, useDraft } from '../../ui'

export function BrokenPlan({
  repoId,
  problem,
  hasEarlier,
}: {
  repoId: string
  problem: PlanProblem
  hasEarlier: boolean
}): ReactElement {
  const { file, line, kind, message } = problem
  const open = useAction((path: string) => client.call('diff.openInEditor', { repoId, path, line: line ?? undefined }))
  const action = file && kind !== 'missing' && (
    <Button size="sm" icon={ExternalLink} onPress={() => open.run(file)}>
      {line === null ? 'Open in editor' : `Open line ${line}`}
    </Button>
  )
  return (
    <Callout role="alert" tone="rejected" title="The plan cannot be read" actions={action}>
      {message}
      {hasEarlier && ' The board shows it as it last was.'}
    </Callout>
  )
}

export function AwaitingInitializer({ repoId }: { repoId: string }): ReactElement {
  const action = (
    <LinkButton size="sm" icon={FileText} to={routes.repo(repoId, 'documents')}>
      Write the spec
    </LinkButton>
  )
  return (
    <Callout icon={Sprout} title="The feature list is not written yet" actions={action}>
      Describe the app in app_spec.txt and start the loop. Its first iteration writes the list, the tests and init.sh.
    </Callout>
  )
}

function describeLimits(limits: Partial<RepoSettings>): string {
  const { maxCallsPerHour, timeoutMs, breakerNoProgress, breakerSameError, cooldownMs, maxIterations } = limits
  const phrases = [
    maxCallsPerHour && `${plural(maxCallsPerHour, 'call')} an hour`,
    timeoutMs && `${formatRoughDuration(timeoutMs)} for an iteration`,
    breakerNoProgress && `stop after ${breakerNoProgress} without progress`,
    breakerSameError && `stop after ${breakerSameError} with the same error`,
    cooldownMs && `try again after ${formatRoughDuration(cooldownMs)}`,
    maxIterations && `at most ${plural(maxIterations, 'iteration')}`,
    limits.completionPromise && `complete on “${limits.completionPromise}”`,
  ]
  return phrases.filter(Boolean).join(' · ')
}

/** The agent can write the files that these come from, so they are only ever offered. */
export function SuggestedLimits({ repo }: { repo: RepoStatus }): ReactElement | null {
  const { data: settings = {} } = useCall('plan.suggestedSettings', { repoId: repo.id })
  const [declined, decline] = useDraft(`declined-limits ${repo.id}`, '')
  const limits = describeLimits(settings)
  const accept = useAction(async () => {
    await client.call('settings.set', { repoId: repo.id, settings })
    toast('Saved in the settings of this repository')
  })
  if (limits === '' || limits === declined) return null
  const actions = (
    <>
      <Button size="sm" variant="ghost" onPress={() => decline(limits)}>
        No thanks
      </Button>
      <Button size="sm" isPending={accept.pending} onPress={() => accept.run()}>
        Use these limits
      </Button>
    </>
  )
  return (
    <Callout icon={Gauge} title="This repository has limits from another runner" actions={actions}>
      {limits}
    </Callout>
  )
}
