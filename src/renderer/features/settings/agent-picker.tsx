import type { ReactElement } from 'react'
import type { AgentStatus } from '@shared/contract/setup'
import { AgentId } from '@shared/model/agent'
import type { RepoSettings } from '@shared/model/settings'
import { type Option, useDraft } from '../../ui'
import { SelectSetting } from './controls'
import type { Bind } from './use-bindings'

/** What was written for one agent, and means nothing to another. */
export type OwnSettings = Pick<RepoSettings, 'model' | 'agentArgs'>

interface Props {
  repoId: string
  bind: Bind<RepoSettings>
  agents: Option<AgentId>[]
  found: AgentStatus[]
  help: string
}

/** The agents, and each ACP agent on PATH as a choice of its own that also fills in its command. */
export function AgentPicker({ bind, repoId, agents, found, help }: Props): ReactElement {
  const [agent, args] = [bind('agent'), bind('agentArgs')]
  const overAcp = found
    .flatMap(({ commands = [] }) => commands)
    .map(({ label, command }) => ({
      value: `acp ${command.join(' ')}`,
      label: `${label} over ACP`,
      description: command.join(' '),
      command,
    }))
  const current = overAcp.find(
    ({ command }) => agent.value === 'acp' && command.every((word, at) => args.value[at] === word),
  )

  const selected = current?.value ?? agent.value
  const [earlier, remember] = useDraft<Record<string, OwnSettings>>(`agents of ${repoId}`, {})

  function save(value: string): Promise<void> {
    const chosen = overAcp.find((option) => option.value === value)
    const known = { ...earlier, [selected]: { model: bind('model').value, agentArgs: args.value } }
    remember(known)
    const own = known[value] ?? { model: null, agentArgs: chosen?.command ?? [] }
    return bind.saveTogether({ agent: chosen ? 'acp' : AgentId.parse(value), ...own })
  }
  return (
    <SelectSetting<string>
      bound={{ value: selected, save }}
      label="Agent"
      help={help}
      options={[...agents, ...overAcp.map(({ value, label, description }) => ({ value, label, description }))]}
    />
  )
}
