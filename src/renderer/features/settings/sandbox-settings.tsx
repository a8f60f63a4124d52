import type { ReactElement } from 'react'
import { SANDBOX_LABELS } from '@shared/labels'
import { SandboxKind, type RepoSettings } from '@shared/model/settings'
import type { RepoStatus } from '@shared/model/status'
import { useCall } from '../../client'
import { Callout } from '../../ui'
import { ENTRIES, LINES, numberOf, TEXT, WORDS } from './codecs'
import { SelectSetting, SwitchSetting, TextSetting } from './controls'
import { SandboxReset } from './sandbox-reset'
import { Group } from './settings-layout'
import type { Bind } from './use-bindings'

export function SandboxSettings({ bind, repo }: { bind: Bind<RepoSettings>; repo: RepoStatus }): ReactElement {
  const found = useCall('setup.tools', {}).data?.sandboxes
  const kind = bind('sandbox').value
  const status = found?.find((sandbox) => sandbox.kind === kind)
  const options = SandboxKind.options.map((value) => ({
    value,
    label: SANDBOX_LABELS[value],
    description: found?.some((sandbox) => sandbox.kind === value && sandbox.problem)
      ? 'Not ready on this machine'
      : undefined,
  }))
  const warning =
    kind === 'none'
      ? 'The agent runs as you, unattended, with your files, your keys and the whole network.'
      : status?.problem
  return (
    <>
      <Group title="Sandbox">
        <SelectSetting
          bound={bind('sandbox')}
          label="What confines the agent"
          help={kind !== 'none' && status?.confines}
          options={options}
          below={warning && <Callout tone="attention">{warning}</Callout>}
        />
        <TextSetting<string[]>
          bound={bind('env')}
          codec={WORDS}
          label="Variables to pass"
          help="Names only; the values come from your shell. Passing an API key can change who pays."
          placeholder="DATABASE_URL"
        />
        <TextSetting<string[]>
          bound={bind('allowRead')}
          codec={LINES}
          label="Folders to show"
          help={`Read-only, one on each line. The rest of your home stays hidden.${kind === 'sbx' ? ' Reset the sandbox after a change.' : ''}`}
          placeholder="../common"
        />
        {kind !== 'none' && <SandboxReset repo={repo} />}
      </Group>
      <Group title="Network">
        <TextSetting<string[]>
          bound={bind('allowHosts')}
          codec={ENTRIES}
          label="Allowed hosts"
          help="Besides the agent’s own. Any other host is refused, and shows up in the inbox. localhost:5432 opens one port of this machine."
          placeholder="api.example.com"
        />
        <TextSetting<string[]>
          bound={bind('ports')}
          codec={WORDS}
          label="Ports to publish"
          help="Reach a dev server in the sandbox from this machine: PORT, or HOST:SANDBOX."
          placeholder="3000"
        />
        <SwitchSetting
          bound={bind('allowLocalBinding')}
          label="Allow local servers on macOS"
          help="Tests that connect to a server of their own need this there. It also opens every local port to the agent."
        />
      </Group>
      <Group title="In a container">
        <TextSetting
          bound={bind('image')}
          codec={TEXT}
          mono
          label="Image"
          help="It must hold the agent and your toolchain."
          placeholder="None"
        />
        <TextSetting bound={bind('cpus')} codec={numberOf('cores')} label="Processor limit" placeholder="No limit" />
        <TextSetting bound={bind('memoryMb')} codec={numberOf('MB')} label="Memory limit" placeholder="No limit" />
      </Group>
    </>
  )
}
