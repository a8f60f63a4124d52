import { Plus, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { AGENT_LABELS } from '@shared/labels'
import { AgentChoice, AgentId } from '@shared/model/agent'
import type { RepoSettings } from '@shared/model/settings'
import { useAction, useCall } from '../../client'
import { Button, IconButton, Select, type Option } from '../../ui'
import { openLogin } from '../consoles/store'
import { AgentPicker, type OwnSettings } from './agent-picker'
import { LINES, NUMBER, TEXT } from './codecs'
import { OptionalSetting, Setting, SettingInput, SwitchSetting, TextSetting } from './controls'
import { Group } from './settings-layout'
import styles from './settings.module.css'
import { partOf, type Bind, type Binding } from './use-bindings'

const OWN_MODEL = 'The agent’s default model'

interface ChoiceProps {
  choice: Pick<Binding<AgentChoice>, 'id' | 'value' | 'save'>
  label: string
  agents: Option<AgentId>[]
  onRemove?: () => void
}

function Choice({ choice, label, agents, onRemove }: ChoiceProps): ReactElement {
  const pick = useAction((agent: AgentId) => choice.save({ agent, model: null }))
  return (
    <div className={styles.line}>
      <Select
        aria-label={label}
        options={agents}
        value={choice.value.agent}
        onChange={pick.run}
        className={styles.medium}
      />
      <div className={styles.grow}>
        <SettingInput
          bound={partOf(choice, 'model', AgentChoice.shape.model)}
          codec={TEXT}
          label={`Model of ${label}`}
          placeholder={OWN_MODEL}
        />
      </div>
      {onRemove && <IconButton icon={X} label={`Remove ${label}`} onPress={onRemove} />}
    </div>
  )
}

function Fallbacks({
  bound,
  agents,
  next,
}: {
  bound: Binding<AgentChoice[]>
  agents: Option<AgentId>[]
  next: AgentChoice
}): ReactElement {
  const { id, value } = bound
  const save = useAction(bound.save)
  const rows = value.map((choice, index) => (
    <Choice
      key={index}
      label={`fallback ${index + 1}`}
      agents={agents}
      choice={{
        id: `${id}.${index}`,
        value: choice,
        save: (changed) => bound.save(value.map((old) => (old === choice ? changed : old))),
      }}
      onRemove={() => save.run(value.filter((other) => other !== choice))}
    />
  ))
  return (
    <Setting
      label="Fallbacks"
      help="Up to ten, tried in order when the agent hits a limit or an outage. The first choice returns after its reset."
      below={rows.length > 0 && <div className={styles.stack}>{rows}</div>}
    >
      <Button
        icon={Plus}
        isDisabled={!bound.schema.safeParse([...value, next]).success}
        onPress={() => save.run([...value, next])}
      >
        Add a fallback
      </Button>
    </Setting>
  )
}

export function AgentSettings({ bind, repoId }: { bind: Bind<RepoSettings>; repoId: string }): ReactElement {
  const found = useCall('setup.tools', {}).data?.agents
  const describe = (id: AgentId): string | undefined => {
    const status = found?.find((agent) => agent.id === id)
    if (id === 'acp') return 'Any command that speaks the Agent Client Protocol'
    if (!status || id === 'custom') return undefined
    if (!status.path) return 'Not installed'
    return `Version ${status.version ?? 'unknown'}${status.loggedIn === null ? '' : status.loggedIn ? ', logged in' : ', not logged in'}`
  }
  const agents = AgentId.options.map((id) => ({ value: id, label: AGENT_LABELS[id], description: describe(id) }))
  const agent = bind('agent').value
  const isCustom = agent === 'custom' || agent === 'acp'

  /** Unsaved text is one agent's too. */
  const own = <K extends keyof OwnSettings>(key: K): Binding<RepoSettings[K]> => ({
    ...bind(key),
    id: `${bind(key).id}:${agent}`,
  })

  const argsLabel = isCustom ? 'Command' : 'Extra arguments'
  const other: AgentChoice = { agent: agent === 'codex' ? 'claude' : 'codex', model: null }
  return (
    <>
      <Group title="Agent">
        <AgentPicker
          bind={bind}
          repoId={repoId}
          agents={agents}
          found={found ?? []}
          help={describe(agent) ?? 'The program that does the work.'}
        />
        {!isCustom && (
          <Setting
            label="Login"
            help="The sandbox has a login of its own. You make it once per agent, for all repositories."
          >
            <Button onPress={() => openLogin(agent, repoId)}>Log in</Button>
          </Setting>
        )}
        <TextSetting
          bound={own('model')}
          codec={TEXT}
          label="Model"
          help="A task can name its own."
          placeholder={OWN_MODEL}
        />
        <Setting
          label={argsLabel}
          below={<SettingInput<string[]> bound={own('agentArgs')} codec={LINES} label={argsLabel} />}
          help={
            isCustom
              ? `The program, then its arguments, one a line and without quotes. It ${agent === 'acp' ? 'must speak ACP' : 'gets the prompt'} on standard input.`
              : 'One a line, without quotes.'
          }
        />
        <SwitchSetting
          bound={bind('shareAgentConfig')}
          label="Bring my skills and MCP settings"
          help="Your own skills and MCP settings are absent in the sandbox. This brings them in, read-only."
        />
        <Fallbacks bound={bind('fallbacks')} agents={agents} next={other} />
      </Group>
      <Group title="How it works">
        <SwitchSetting
          bound={bind('keepContext')}
          label="Keep context"
          help="Continue one conversation across iterations, for up to 24 hours. Otherwise each starts fresh."
        />
        <TextSetting<number>
          bound={bind('stopHookRounds')}
          codec={NUMBER}
          label="Send it back while checks fail"
          help="How often the agent is refused the end of its turn; 0 is never. For Claude Code, Codex, Gemini and Copilot."
        />
        <OptionalSetting
          bound={bind('secondOpinion')}
          initial={other}
          label="Second opinion"
          help="Another agent reads the diff against the task’s criteria, and its objections reject the attempt. This costs an extra call."
        >
          {(choice) => <Choice choice={choice} label="the reviewer" agents={agents} />}
        </OptionalSetting>
      </Group>
    </>
  )
}
