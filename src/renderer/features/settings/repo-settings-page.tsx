import { Bot, CalendarClock, Gauge, LifeBuoy, ListChecks, ListTodo, Rows3, Shield } from 'lucide-react'
import type { ReactElement } from 'react'
import type { CallOutput } from '@shared/contract'
import { RepoSettings } from '@shared/model/settings'
import type { RepoStatus } from '@shared/model/status'
import { client, useCall, refresh } from '../../client'
import { ErrorState, LoadingState, Page } from '../../ui'
import { AgentSettings } from './agent-settings'
import { LaneSettings } from './lane-settings'
import { GuardSettings, LimitSettings, TurnSettings } from './limit-settings'
import { SandboxSettings } from './sandbox-settings'
import { SettingsLayout } from './settings-layout'
import { useBindings } from './use-bindings'
import { CheckSettings, PlanSettings } from './work-settings'

const WHERE_SAVED = 'Changes are saved as you make them, outside the repository, where the agent cannot reach them.'
const DURING_A_RUN =
  'A loop is running. Checks, protected paths, caps, budgets and timeouts apply from its next iteration, unless a flag set them; all else from the next run.'

function Form({
  repo,
  settings,
  detectedChecks,
  proposedIterations,
  proposedSetUp,
}: CallOutput<'settings.get'> & { repo: RepoStatus }): ReactElement {
  const save = async (change: Partial<RepoSettings>): Promise<void> => {
    await client.call('settings.set', { repoId: repo.id, settings: change, unconfirmed: true })
    await refresh('settings.get')
  }
  const bind = useBindings<RepoSettings>(repo.id, settings, RepoSettings.shape, save)
  const sections = [
    { id: 'agent', title: 'Agent', icon: Bot, content: <AgentSettings bind={bind} repoId={repo.id} /> },
    { id: 'sandbox', title: 'Sandbox', icon: Shield, content: <SandboxSettings bind={bind} repo={repo} /> },
    {
      id: 'checks',
      title: 'Checks',
      icon: ListChecks,
      content: <CheckSettings bind={bind} repoId={repo.id} detected={detectedChecks} />,
    },
    { id: 'plan', title: 'Plan', icon: ListTodo, content: <PlanSettings bind={bind} proposedSetUp={proposedSetUp} /> },
    { id: 'lanes', title: 'Lanes', icon: Rows3, content: <LaneSettings bind={bind} repoId={repo.id} /> },
    {
      id: 'limits',
      title: 'Limits',
      icon: Gauge,
      content: <LimitSettings bind={bind} proposed={proposedIterations} />,
    },
    { id: 'guards', title: 'Guards', icon: LifeBuoy, content: <GuardSettings bind={bind} /> },
    { id: 'schedule', title: 'Schedule', icon: CalendarClock, content: <TurnSettings bind={bind} repo={repo} /> },
  ]
  return (
    <Page>
      <SettingsLayout sections={sections} note={repo.run ? DURING_A_RUN : WHERE_SAVED} />
    </Page>
  )
}

export function RepoSettingsPage({ repo }: { repo: RepoStatus }): ReactElement {
  const { data, error, reload } = useCall('settings.get', { repoId: repo.id })
  if (data) return <Form repo={repo} {...data} />
  return error ? <ErrorState error={error} onRetry={reload} /> : <LoadingState />
}
