import type { ReactElement } from 'react'
import type { RepoSettings } from '@shared/model/settings'
import { TEXT } from './codecs'
import { SwitchSetting, TextSetting } from './controls'
import { Group } from './settings-layout'
import type { Bind } from './use-bindings'

export function IssueSettings({ bind }: { bind: Bind<RepoSettings> }): ReactElement {
  return (
    <Group title="Issues">
      <TextSetting
        bound={bind('issues')}
        codec={TEXT}
        mono
        label="Issue label"
        help="The open issues with this label are the tasks, in place of a plan. On GitHub, Gitea or Forgejo."
        placeholder="None"
      />
      <SwitchSetting
        bound={bind('pullRequests')}
        label="Open draft pull requests"
        help="Pushes each finished issue on its own branch. Later runs take up its comments, failed CI and conflicts."
      />
      <TextSetting
        bound={bind('forge')}
        codec={TEXT}
        mono
        label="The repository’s page"
        help="Only where origin does not give it, or has changed. Your token is sent there."
        placeholder="From origin"
      />
    </Group>
  )
}
