import type { PreflightFinding } from '@shared/contract/setup'
import type { RepoSettings } from '@shared/model/settings'

/** What to do about a finding, in words and, where it is a setting, as a button. */
export type Fix = Pick<PreflightFinding, 'fix' | 'remedy'>

const LISTS = {
  allowHosts: { verb: 'Allow', flag: '--allow-host' },
  allowRead: { verb: 'Allow reading', flag: '--allow-read' },
  copy: { verb: 'Copy', flag: '--copy' },
  env: { verb: 'Pass', flag: '--env' },
}

const asTyped = (value: string): string => (/^[\w./:@~-]+$/.test(value) ? value : JSON.stringify(value))

/** `what` names the values on the button, which has no room for a path. */
export function addToSetting(settings: RepoSettings, key: keyof typeof LISTS, values: string[], what: string): Fix {
  const { verb, flag } = LISTS[key]
  const flags = values.map((value) => `${flag} ${asTyped(value)}`).join(' ')
  return {
    fix: `${verb} ${what} in the settings, or with ${flags}`,
    remedy: { label: `${verb} ${what}`, settings: { [key]: [...new Set([...settings[key], ...values])] } },
  }
}

export function allowHosts(settings: RepoSettings, hosts: string[]): Fix {
  return addToSetting(settings, 'allowHosts', hosts, hosts.length === 1 ? 'this host' : 'these hosts')
}

export const ALLOW_LOCAL_SERVERS: Fix = {
  fix: 'Allow local servers in the settings, or with --allow-local-binding. That opens every local port to the agent.',
  remedy: { label: 'Allow local servers', settings: { allowLocalBinding: true } },
}
