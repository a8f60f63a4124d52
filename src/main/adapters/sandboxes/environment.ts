import { homedir } from 'node:os'
import type { Environment } from '../process/command'
import { pick } from '../process/environment'
import { pathOutside } from '../process/host-path'
import { stableMark } from '../process/marks'
import { realPaths } from '../process/paths'
import type { SandboxSpec } from './sandbox'

/** What makes the home the user's own: the macOS keychain goes by USER, and git looks in XDG_CONFIG_HOME. */
const ACCOUNT_VARIABLES = /^(HOME|USER|LOGNAME|XDG_CONFIG_HOME|XDG_DATA_HOME)$/
/** Few programs start on Windows without these. */
const WINDOWS_VARIABLES =
  /^(SystemRoot|SystemDrive|windir|ComSpec|PATHEXT|USERPROFILE|USERNAME|HOMEDRIVE|HOMEPATH|(LOCAL)?APPDATA|Program(Data|Files.*))$/i

export function accountVariables(hostEnv: Environment): Environment {
  const windows = process.platform === 'win32'
  return pick(hostEnv, (name) => ACCOUNT_VARIABLES.test(name) || (windows && WINDOWS_VARIABLES.test(name)))
}

/** The variables that the user named. An API key gets to an agent this way only. */
export function namedVariables({ hostEnv, settings }: SandboxSpec): Environment {
  return pick(hostEnv, (name) => settings.env.includes(name))
}

/** PATH, the locale and the named variables. */
export function smallEnvironment(spec: SandboxSpec): Environment {
  return { ...pick(spec.hostEnv, (name) => /^(PATH|LANG|LANGUAGE|LC_\w+|TZ)$/.test(name)), ...namedVariables(spec) }
}

/** The state folder keeps equal tags of two data folders apart. */
export function checkoutMark({ tag, stateDir }: Pick<SandboxSpec, 'tag' | 'stateDir'>): string {
  return stableMark(tag, stateDir)
}

export function userHome(hostEnv: Environment): string {
  return hostEnv.HOME || homedir()
}

/** Where an agent can put files, this repository's or another's. */
export function agentFolders(spec: SandboxSpec): string[] {
  return realPaths([spec.topDir, spec.commonGitDir, spec.stateDir, ...spec.hidden])
}

/** For programs that we run on the host. */
export function trustedEnvironment(spec: SandboxSpec): Environment {
  return { ...spec.hostEnv, PATH: pathOutside(spec.hostEnv, agentFolders(spec)) }
}
