import { onTestFinished } from 'vitest'
import { openEngine } from '@main/api/open-engine'
import type { Client } from '@shared/contract'
import type { PhoneStatus } from '@shared/contract/replies'

export const STORE_QUESTION = 'DECIDE:Which store?\n1. Redis — it needs a server\n2. SQLite'

/** Settings for an agent that says `promise` on its first call, and does its task on every later one. */
export function askingOnce(promise: string) {
  const script = `cat > .git/last-prompt
    [ -e .git/asked ] || { : > .git/asked; printf '<promise>%s</promise>\\n' "$1"; exit; }
    echo done > "$NIGHTLOOP_TASK_ID.js"
    sed -i.bak "/\\"$NIGHTLOOP_TASK_ID\\"/,/passes/s/false/true/" .agent/tasks.json && rm .agent/tasks.json.bak
    git add -A && git commit -qm "Do $NIGHTLOOP_TASK_ID"`
  return { agent: 'custom' as const, agentArgs: ['sh', '-c', script, 'sh', promise] }
}

export function phoneStatus(client: Client) {
  return new Promise<PhoneStatus>((resolve) => {
    const stop = client.subscribe('replies', {}, (status) => (stop(), resolve(status)))
  })
}

/** The next engine on a data folder. Without `resumeRuns` it is one that a command started. */
export async function nextEngine(home: string, resumeRuns: boolean) {
  const opened = await openEngine({ home, resumeRuns })
  let closed: Promise<void> | undefined
  const close = () => (closed ??= opened.close())
  onTestFinished(close)
  return { ...opened, close }
}
