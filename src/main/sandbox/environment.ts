import type { Environment } from '../process/command'
import { stableMark } from '../process/marks'
import type { SandboxSpec } from './sandbox'

export function pick(env: Environment, wanted: (name: string) => boolean): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => wanted(name)))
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
