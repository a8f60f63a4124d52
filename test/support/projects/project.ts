import type { ToolchainName } from '../toolchains'

/** The user's machine, as a project's set-up sees it. */
export interface Machine {
  home: string
  /** The `bin` folder of each toolchain that the project named. */
  bins: Partial<Record<ToolchainName, string>>
  /** Runs a script as the user, on the host, in the project's folder. */
  sh(script: string, ...values: string[]): Promise<string>
}

export interface Project {
  toolchains: ToolchainName[]
  /** Toolchains that the user does not have on PATH. */
  offPath?: ToolchainName[]
  files: Record<string, string>
  /** What the user did before the first commit, such as installing. Returns flags for the run. */
  setUp?(machine: Machine): Promise<string[] | void>
  /** What the agent does in the sandbox before it commits. */
  work: string
  /** The agent leaves its work for Nightloop to commit, through the project's hooks. */
  hasHooks?: true
  /** In the checks' output, the sign that the real tests ran. */
  passed: RegExp
  /** What the user can still do afterwards, in place. */
  afterwards?: string
}
