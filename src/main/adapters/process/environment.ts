import { delimiter } from 'node:path'
import type { Environment } from './command'

/** A copy without unset entries or Electron's switch, and with Windows' `Path` under the one name `PATH`. */
export function cleanEnvironment(source: Record<string, string | undefined>): Environment {
  const env: Environment = {}
  for (const [name, value] of Object.entries(source)) {
    if (value === undefined || name === 'ELECTRON_RUN_AS_NODE') continue
    env[process.platform === 'win32' && name.toUpperCase() === 'PATH' ? 'PATH' : name] = value
  }
  return env
}

export function pick(env: Environment, wanted: (name: string) => boolean): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => wanted(name)))
}

export function pathEntries(env: Environment): string[] {
  return (env.PATH ?? '').split(delimiter).filter(Boolean)
}
