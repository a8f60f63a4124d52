import type { ReactElement } from 'react'
import type { RepoSettings } from '@shared/model/settings'
import { useCall, useOverview } from '../../client'
import { NUMBER } from './codecs'
import { SwitchSetting, TextSetting } from './controls'
import { Group } from './settings-layout'
import type { Bind } from './use-bindings'

export function LaneSettings({ bind, repoId }: { bind: Bind<RepoSettings>; repoId: string }): ReactElement {
  const { concurrency } = useOverview().settings
  const oneLane = useCall('lanes.advice', { repoId }).data?.oneLane
  return (
    <Group title="Several tasks at once">
      <TextSetting<number>
        bound={bind('parallel')}
        codec={NUMBER}
        label="Lanes"
        help={
          oneLane ??
          `Each works on a task in a worktree, and its work lands once it passes on the tip. “Agents at a time”, now ${concurrency}, limits lanes too.`
        }
      />
      <SwitchSetting
        bound={bind('serialChecks')}
        label="Checks take turns"
        help="One lane’s checks run at a time. For checks that share a port or a database."
      />
    </Group>
  )
}
