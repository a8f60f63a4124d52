import type { SandboxStatus } from '@shared/contract/setup'
import type { AgentId } from '@shared/model/agent'
import type { RepoSettings } from '@shared/model/settings'
import type { Command, Environment, Exec, Launch } from '../process/command'

/** What one agent needs from a sandbox. */
export interface AgentNeeds {
  id: AgentId
  /** The CLI on the host; null where it is not installed there. */
  executable: string | null
  hosts: string[]
  /** Relative to the home. Shared between repositories through `loginsDir`, token refreshes included. */
  credentialFiles: string[]
  /** The user's own skills and MCP settings, relative to the home, for `shareAgentConfig`. */
  configPaths: string[]
}

export interface SandboxSpec {
  /** Marks every process of this checkout, so that a later engine can end survivors. */
  tag: string
  /** The folder that holds the plan, and the default working folder. */
  projectDir: string
  /** The top of the work tree, and git's folders as they were when the repository was added. */
  topDir: string
  gitDir: string
  commonGitDir: string
  /** The repository cannot be written: for drafting and second opinions. */
  readOnly: boolean
  /** Kept between sessions, for this checkout alone: the private home lives here. */
  stateDir: string
  loginsDir: string
  /** The data folder and the other registered repositories. */
  hidden: string[]
  /** Further host paths that must be readable, such as a custom agent's script. */
  readable: string[]
  /** The first is the agent of choice; the rest are fallbacks and the second opinion. */
  agents: AgentNeeds[]
  /** The calling command's or login shell's variables. Only PATH, the locale and `settings.env` get through. */
  hostEnv: Environment
  settings: Pick<
    RepoSettings,
    'allowHosts' | 'env' | 'ports' | 'allowLocalBinding' | 'image' | 'cpus' | 'memoryMb' | 'shareAgentConfig'
  >
  onHostRefused(host: string): void
  onWarning(message: string): void
}

export type SandboxTarget = Pick<SandboxSpec, 'tag' | 'projectDir' | 'stateDir' | 'hostEnv'>

export interface SandboxSession {
  /** Private to this session and at the same path inside and out. Removed on close. */
  tmpDir: string
  /** The private home as the host sees it; null where the agent uses the real home or one inside a VM. */
  homeDir: string | null
  /** For a PTY. With `stdinFile` (in `tmpDir`), standard input comes from that file. */
  launch(command: Command, options?: { stdinFile?: string; agent?: AgentId }): Promise<Launch>
  /** Runs a command on pipes. What it leaves running ends with it. */
  exec: Exec
  /** The same confinement at a cost of a few milliseconds a call, for git. */
  execQuick: Exec
  /** Takes effect at once, for the rest of the session. */
  allowHost(host: string): Promise<void>
  /** Ends every process of the session. Safe to call twice. */
  close(): Promise<void>
}

export interface SandboxBackend {
  /** Whether agent CLIs come from the host's PATH, as opposed to an image. */
  usesHostAgents: boolean
  probe(hostEnv: Environment): Promise<SandboxStatus>
  /** Rejects with a `sandbox-error` that says what to install. */
  open(spec: SandboxSpec): Promise<SandboxSession>
  /** Ends whatever a dead engine left running for this checkout. */
  endSurvivors(spec: SandboxTarget): Promise<void>
  /** Deletes what is kept for this checkout between sessions: its private home or its VMs. Shared logins stay. */
  remove(spec: SandboxTarget): Promise<void>
  /** What it keeps is of no use once the checkout's folder has gone. */
  tiedToFolder?: true
}
