import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { hostExec } from '../../process/exec'
import { passesThrough } from '../../process/paths'
import { agentFolders, trustedEnvironment, userHome } from '../environment'
import type { SandboxSpec } from '../sandbox'

const GIT_TIMEOUT_MS = 30_000
/** Identity, LFS, and what decides whether a file counts as changed. No helper, signing key or header. */
const CARRIED =
  /^((user|author|committer)\.(name|email)|filter\.lfs\.\w+|lfs\.(?!url|pushurl)\w+|core\.(autocrlf|eol|safecrlf)|init\.defaultbranch)$/

/** The user's and the system's git settings as they apply to this repository, as files relative to a home. */
export async function gitSettings(spec: SandboxSpec): Promise<Record<string, string>> {
  const home = userHome(spec.hostEnv)
  const settings = await globalSettings(spec)
  const copyOf = async (key: string, name: string): Promise<string> => {
    const standard = join(spec.hostEnv.XDG_CONFIG_HOME || join(home, '.config'), 'git', name)
    const file = settings.get(key)?.replace(/^~(?=\/)/, () => home) ?? standard
    return passesThrough(file, agentFolders(spec)) ? '' : readFile(file, 'utf8').catch(() => '')
  }
  const carried = [...settings].filter(([key]) => CARRIED.test(key))
  return {
    '.gitconfig': carried.map(([key, value]) => configEntry(key, value)).join(''),
    '.config/git/ignore': await copyOf('core.excludesfile', 'ignore'),
    '.config/git/attributes': await copyOf('core.attributesfile', 'attributes'),
  }
}

async function globalSettings(spec: SandboxSpec): Promise<Map<string, string>> {
  // The repository is named so that `includeIf "gitdir:…"` gives the identity that the user has in it.
  const env = { ...trustedEnvironment(spec), GIT_DIR: spec.gitDir, GIT_COMMON_DIR: spec.commonGitDir }
  const { stdout } = await hostExec({ cwd: spec.stateDir, env, keepLeftovers: true })(
    { argv: ['git', 'config', '--list', '--show-scope', '-z'] },
    { timeoutMs: GIT_TIMEOUT_MS },
  )
  const settings = new Map<string, string>()
  for (const [, scope, key = '', value = 'true'] of stdout.toString().matchAll(/(\w+)\0([^\n\0]+)(?:\n([^\0]*))?\0/g)) {
    // Git for Windows keeps its line-ending setting at the system's level, which a guest does not see.
    if (scope === 'system' || scope === 'global') settings.set(key, value)
  }
  return settings
}

export function configEntry(key: string, value: string): string {
  const [section, ...rest] = key.split('.')
  const name = rest.pop()
  const quoted = value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')
  return `[${[section, ...rest.map((part) => `"${part}"`)].join(' ')}]\n\t${name} = "${quoted}"\n`
}
