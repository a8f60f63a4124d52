import type { SessionUpdate } from '@agentclientprotocol/sdk/unstable'

/** The bridge's first argument, as JSON. The agent's command follows it, and the prompt is on standard input. */
export interface BridgeOptions {
  model: string | null
  /** The kinds of tool whose permission requests are granted; null for all. */
  allowedKinds: string[] | null
  /** How long the agent may take to open a session. */
  startMs: number
  /** How much of that is left once it has printed something that is not ACP. */
  strayMs: number
}

/** One line of the bridge's output. Whatever the agent prints is wrapped, so it can never pass for one of these. */
export type BridgeEvent =
  | { type: 'update'; update: SessionUpdate }
  | { type: 'output'; text: string }
  | { type: 'result'; stopReason: string; tokens: number | null }
  /** The agent answered a request with an error. */
  | { type: 'refusal'; code: number; message: string; logins: string[] }
  /** It did not start, did not answer or ended. */
  | { type: 'failure'; message: string }

export function report(event: BridgeEvent): void {
  process.stdout.write(`${JSON.stringify(event)}\n`)
}
