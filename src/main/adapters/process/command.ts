export type Environment = Record<string, string>

export interface Command {
  argv: string[]
  /** Defaults to the project folder. */
  cwd?: string
  /** Added to the environment that the sandbox gives every command. */
  env?: Environment
}

export interface ExecOptions {
  timeoutMs: number
  input?: string | Buffer
  /** Aborting ends the command's whole tree; the call still resolves. */
  signal?: AbortSignal
  /** Receives standard output and error as they come, which are then not collected. */
  onOutput?: (text: string) => void
}

export interface ExecResult {
  /** Null after a death by signal. */
  code: number | null
  stdout: Buffer
  stderr: string
  timedOut: boolean
}

export type Exec = (command: Command, options: ExecOptions) => Promise<ExecResult>

export interface Exit {
  code: number | null
  signal: string | null
}

/** A command line, ready to be spawned on the host, that runs a command in its sandbox. */
export interface Launch {
  file: string
  args: string[]
  cwd: string
  env: Environment
  /** It runs in a process namespace of its own, which no descendant can outlive. */
  contained?: boolean
  /** Ends all that the process spawned as `pid` has started, detached children too: TERM, the grace time, KILL. */
  end(pid: number, graceMs: number): Promise<void>
}
