import { Pause, Play, Square, type LucideIcon } from 'lucide-react'
import type { ReactElement } from 'react'
import { hasWorkLeft, startable } from '@shared/counts'
import { iterationsInHand } from '@shared/lanes'
import type { RepoStatus } from '@shared/model/status'
import { client, useAction } from '../../client'
import { Button, IconButton } from '../../ui'
import { openStart } from '../start/store'

export interface RunControl {
  label: string
  icon: LucideIcon
  primary?: boolean
  /** Already under way. */
  pending?: boolean
  perform: () => unknown
}

const isPaused = ({ state, run }: RepoStatus): boolean => state === 'paused' || run?.wait?.reason === 'paused'

export function controlsOf(repo: RepoStatus): RunControl[] {
  const { id: repoId, run } = repo
  if (!run) return [{ label: 'Start', icon: Play, primary: hasWorkLeft(repo), perform: () => openStart(repoId) }]
  const stop = {
    label: 'Stop',
    icon: Square,
    pending: run.stopping,
    perform: () => client.call('runs.stop', { repoId }),
  }
  if (run.stopping) return [stop]
  const resume = (): Promise<number> => client.call('runs.resume', { repoId })
  if (isPaused(repo)) return [{ label: 'Resume', icon: Play, primary: true, perform: resume }, stop]
  if (run.pausing) return [{ label: 'Cancel the pause', icon: Play, perform: resume }, stop]
  const label = iterationsInHand(run).length > 1 ? 'Pause after these' : run.current ? 'Pause after this' : 'Pause'
  return [{ label, icon: Pause, perform: () => client.call('runs.pause', { repoId }) }, stop]
}

export function controlsOfAll(repos: RepoStatus[]): RunControl[] {
  const active = repos.filter((repo) => repo.run)
  const paused = active.filter((repo) => isPaused(repo) || repo.run?.pausing)
  return [
    active.length > paused.length && { label: 'Pause all', icon: Pause, perform: () => client.call('runs.pause', {}) },
    paused.length > 0 && { label: 'Resume all', icon: Play, perform: () => client.call('runs.resume', {}) },
    active.length > 0 && { label: 'Stop all', icon: Square, perform: () => client.call('runs.stop', {}) },
    startable(repos).length > 0 && { label: 'Start all', icon: Play, primary: true, perform: () => openStart() },
  ].filter((control) => control !== false)
}

/** With `subject`, it is only an icon, named for what it acts on. */
export function RunButton({ control, subject }: { control: RunControl; subject?: string }): ReactElement {
  const action = useAction(() => Promise.resolve(control.perform()))
  const props = { icon: control.icon, isPending: action.pending || control.pending, onPress: () => action.run() }
  return subject ? (
    <IconButton {...props} size="sm" label={`${control.label}: ${subject}`} />
  ) : (
    <Button {...props} variant={control.primary ? 'primary' : 'secondary'}>
      {control.label}
    </Button>
  )
}
