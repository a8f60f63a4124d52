import type { ReactElement } from 'react'
import type { AgentStatus } from '@shared/contract/setup'
import { AgentId } from '@shared/model/agent'
import type { RepoSettings } from '@shared/model/settings'
import type { Option } from '../../ui'
import { SelectSetting } from './controls'
import type { Bind } from './use-bindings'

interface Props {
  bind: Bind<RepoSettings>
  agents: Option<AgentId>[]
  found: AgentStatus[]
  help: string
}

/** The agents, and each ACP agent on PATH as a choice of its own that also fills in its command. */
export function AgentPicker({ bind, agents, found, help }: Props): ReactElement {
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

  async function save(value: string): Promise<void> {
    const chosen = overAcp.find((option) => option.value === value)
    await agent.save(chosen ? 'acp' : AgentId.parse(value))
    // A command that was filled in here would break any other agent.
    if (chosen || current) await args.save(chosen?.command ?? [])
  }
  return (
    <SelectSetting<string>
      bound={{ value: current?.value ?? agent.value, save }}
      label="Agent"
      help={help}
      options={[...agents, ...overAcp.map(({ value, label, description }) => ({ value, label, description }))]}
    />
  )
}
