import type { Client } from '@shared/contract'
import type { SetupTarget } from '@shared/contract/setup'
import { NightloopError } from '@shared/errors'
import { AGENT_LABELS } from '@shared/labels'
import type { AgentId } from '@shared/model/agent'
import { follow, withEngine } from './engine'
import { print } from './output/print'

function terminalSize(): { cols: number; rows: number } {
  const { columns, rows } = process.stdout
  return { cols: Math.min(columns || 80, 1000), rows: Math.min(rows || 24, 1000) }
}

/** Joins this terminal to the CLI's own login inside the sandbox. No model runs, so its escapes pass as they are. */
export async function logIn(target: SetupTarget, agent: AgentId): Promise<void> {
  const { code } = await withEngine((client) =>
    follow(client, 'console', { ...target, login: agent, ...terminalSize() }, (event) => {
      if (event.type === 'opened') forwardInput(client, event.consoleId)
      else if (event.type === 'data') process.stdout.write(event.text)
      return event.type === 'exited' ? event : undefined
    }),
  ).finally(() => process.stdin.destroy())
  if (code !== 0)
    throw new NightloopError('login-needed', `${AGENT_LABELS[agent]}'s login did not finish. Try it again.`)
  print(`${AGENT_LABELS[agent]}'s login has ended. "nightloop doctor" shows whether it is stored.`)
}

function forwardInput(client: Client, consoleId: string): void {
  // Input can cross with the console's end, which the subscription reports.
  const ignore = (): void => {}
  if (process.stdin.isTTY) process.stdin.setRawMode(true)
  process.stdin.setEncoding('utf8').on('data', (text: string) => {
    client.call('console.write', { consoleId, text }).catch(ignore)
  })
  process.stdout.on('resize', () => {
    client.call('console.resize', { consoleId, ...terminalSize() }).catch(ignore)
  })
}
