import type { AgentError, AgentEvent, AgentId, Usage } from '@shared/model/agent'
import type { Command, Environment, Exit } from '../process/command'

export interface AgentRequest {
  model: string | null
  /** The user's extra arguments; for `custom` and `acp`, the whole command. */
  args: string[]
  /** A fresh folder for this one process, at the same path inside the sandbox, for hook scripts and the like. */
  scratchDir: string
  /** The private home, where there is one. */
  homeDir: string | null
  sandboxed: boolean
  /** The agent is only to look: for drafting and second opinions. */
  readOnly: boolean
  maxSubagents: number
  /** What is left of the tightest dollar budget, for CLIs that can stop themselves. */
  budgetUsd: number | null
  /** The agent may not end its turn while one of these commands fails, at most `rounds` times. */
  stopHook: { checks: string[]; rounds: number; timeoutMs: number } | null
  resume: Conversation | null
  /** Names of the variables that the user passes, for a CLI that must be told which login to use. */
  namedVariables?: string[]
  /** The user's real home, when their own MCP servers are to be brought into a sandbox. */
  userHome?: string
}

/** A conversation that can be resumed. `usage` is what the CLI had reported by its end, so that none is counted twice. */
export interface Conversation {
  id: string
  usage: Usage
}

export interface AgentReport {
  /** The top-level agent's final message, the only text in which a claim counts. */
  finalMessage: string
  /** The stream's own final result came, without an error. For plain text: exit code 0. */
  clean: boolean
  /** From the CLI's own error events, never from words in files or tool output. */
  error: AgentError | null
  /** Of this process alone. */
  usage: Usage
  conversation: Conversation | null
}

export interface AgentReader {
  /** Takes terminal output in pieces of any size, in bounded memory. Never throws. */
  push(text: string): AgentEvent[]
  /** Returns the events of an unfinished last line, and the report. */
  finish(exit: Exit): { events: AgentEvent[]; report: AgentReport }
}

export interface Agent {
  id: AgentId
  label: string
  /** Null where the user gives the whole command. */
  binary: string | null
  /** It is driven by a helper program of ours, which a sandbox with an image of its own cannot run. */
  needsHostRuntime?: boolean
  installCommand: string | null
  reportsCost: boolean
  reportsTokens: boolean
  hosts: string[]
  /** Variables that switch billing to a metered key. */
  apiKeyVariables: string[]
  /** Variables that stand in for a login and leave billing as it is. */
  tokenVariables: string[]
  /** Whether `stopHook` and `resume` of a request have any effect. */
  hasStopHook: boolean
  canResume: boolean
  credentialFiles: string[]
  configPaths: string[]
  /** A login that needs no browser callback. */
  login: Command | null
  /** Another way in, to offer beside the login. */
  loginAdvice?: string
  /** For its login and its runs in a sandbox, where the system's keychain is out of reach. */
  sandboxEnv?: Environment
  /** Arguments that make the CLI exit with 0 only when it is logged in, where it has such a command. */
  loginStatusArgs?: string[]
  /** Writes what the CLI needs into the scratch folder or home, and returns its command. The prompt goes to standard input. */
  prepare(request: AgentRequest): Promise<Command>
  createReader(prompt: string, request: AgentRequest): AgentReader
}
