import type { Command, Environment } from '../../process/command'

/** Real paths. A readable or writable path shows through a hidden folder above it, and the reverse. */
export interface FilePolicy {
  hidden: string[]
  readable: string[]
  writable: string[]
  /** Inside writable folders. */
  readOnly: string[]
}

export interface Programs {
  bash: string
  /** Linux only. */
  bwrap?: string
  socat?: string
  rg?: string
}

export interface NetworkPolicy {
  hosts: string[]
  /** The rest is for macOS, where the sandbox shares the host's loopback and sockets. */
  localPorts: number[]
  socketFolders: string[]
  allowLocalBinding: boolean
}

/** The process that holds sandbox-runtime, which is a singleton, and its proxy. */
export interface HostCalls {
  start(input: { programs: Programs; network: NetworkPolicy }): Promise<void>
  setNetwork(network: NetworkPolicy): void
  /** Returns a shell command that runs `command` confined. */
  wrap(input: { command: string; files: FilePolicy }): Promise<string>
}

export interface HostQuestions {
  /** About a host that is not on the list. */
  mayReach(input: { host: string; port?: number }): Promise<boolean>
}

/** The process that stays inside the sandbox to run quick commands. Bytes travel as base64. */
export interface RunnerCalls {
  exec(input: {
    job: number
    command: Command & { cwd: string; env: Environment }
    timeoutMs: number
    input?: string
    stream: boolean
  }): Promise<{ code: number | null; stdout: string; stderr: string; timedOut: boolean }>
  abort(job: number): void
}

export interface RunnerReports {
  output(input: { job: number; text: string }): void
}
