import { Check, CircleDashed, RotateCw, TriangleAlert } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import type { AgentStatus, SandboxStatus } from '@shared/contract/setup'
import { SANDBOX_LABELS } from '@shared/labels'
import { useCall } from '../../client'
import { Button, Card, CopyButton, ErrorState, IconButton, LoadingState, Mark, type Look } from '../../ui'
import { openLogin } from '../consoles/store'
import styles from './tools-panel.module.css'

const READY: Look = { tone: 'running', icon: Check }
const GAP: Look = { tone: 'attention', icon: TriangleAlert }
const ABSENT: Look = { tone: 'neutral', icon: CircleDashed }

interface ToolProps {
  name: string
  look: Look
  state: string
  action?: ReactNode
  children: ReactNode
}

function Tool({ name, look, state, action, children }: ToolProps): ReactElement {
  return (
    <li className={styles.tool}>
      <strong>{name}</strong>
      <Mark {...look}>{state}</Mark>
      <span className={styles.detail}>{children}</span>
      <span>{action}</span>
    </li>
  )
}

function Agent({ agent, isNeeded }: { agent: AgentStatus; isNeeded: boolean }): ReactElement {
  const { id, label, path, version, loggedIn, installCommand, apiKeys } = agent
  if (!path) {
    const copy = installCommand && (
      <CopyButton text={installCommand} label={`Copy the command that installs ${label}`} />
    )
    return (
      <Tool name={label} look={isNeeded ? GAP : ABSENT} state="Not installed" action={copy}>
        <code>{installCommand}</code>
      </Tool>
    )
  }
  const login = (
    <Button
      size="sm"
      variant={loggedIn ? 'ghost' : 'secondary'}
      aria-label={`Log in to ${label}`}
      onPress={() => openLogin(id)}
    >
      Log in
    </Button>
  )
  const state = loggedIn === null ? 'Installed' : loggedIn ? 'Logged in' : 'Needs a login'
  return (
    <Tool name={label} look={loggedIn === false ? GAP : READY} state={state} action={login}>
      Version {version ?? 'unknown'}. {loggedIn === null && 'It does not say whether it is logged in. '}
      {apiKeys.length > 0 &&
        `Your shell has ${apiKeys.join(' and ')}, which is passed only if you name it in a repository’s settings.`}
    </Tool>
  )
}

function Sandbox({
  sandbox: { kind, problem, confines },
  isNeeded,
}: {
  sandbox: SandboxStatus
  isNeeded: boolean
}): ReactElement {
  return (
    <Tool
      name={SANDBOX_LABELS[kind]}
      look={problem ? (isNeeded ? GAP : ABSENT) : READY}
      state={problem ? 'Not ready' : 'Ready'}
    >
      {problem ?? confines}
    </Tool>
  )
}

/** The agents and sandboxes on this machine, each gap with the step that closes it. */
export function ToolsPanel(): ReactElement {
  const { data, error, reload } = useCall('setup.tools', {})
  if (error) return <ErrorState title="The agents could not be listed" error={error} onRetry={reload} />
  if (!data) return <LoadingState>Looking for agents and sandboxes…</LoadingState>
  const agents = data.agents
    .filter(({ id }) => id !== 'custom' && id !== 'acp')
    .sort((a, b) => Number(!a.path) - Number(!b.path))
  const overAcp = data.agents
    .flatMap(({ commands = [] }) => commands)
    .filter(({ label }) => !agents.some((agent) => agent.path && agent.label.includes(label)))
  const sandboxes = data.sandboxes.filter(({ kind }) => kind !== 'none')
  const again = <IconButton size="sm" icon={RotateCw} label="Look again" onPress={reload} />
  return (
    <>
      <Card flush title="Agents: you need one" actions={again}>
        <ul>
          {agents.map((agent, index) => (
            <Agent key={agent.id} agent={agent} isNeeded={index === 0 && overAcp.length === 0} />
          ))}
          {overAcp.map(({ label, command }) => (
            <Tool key={command[0]} name={label} look={READY} state="Installed">
              Runs over ACP, as <code>{command.join(' ')}</code>. Choose it in a repository’s settings.
            </Tool>
          ))}
        </ul>
      </Card>
      <Card flush title="Sandboxes: you need one">
        <ul>
          {sandboxes.map((sandbox) => (
            <Sandbox key={sandbox.kind} sandbox={sandbox} isNeeded={sandboxes.every(({ problem }) => problem)} />
          ))}
        </ul>
      </Card>
    </>
  )
}
