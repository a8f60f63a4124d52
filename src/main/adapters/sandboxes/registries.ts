import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Environment } from '../process/command'
import { pick } from '../process/environment'
import { hostExec } from '../process/exec'
import { userHome } from './environment'

const ASK_TIMEOUT_MS = 15_000
const URLS = /https?:\/\/[^\s"'`,|)]+/g

/** Of each tool's settings file, the lines that say where packages come from. Tokens are on other lines. */
const SETTINGS_FILES: [path: string, lines: RegExp][] = [
  ['.npmrc', /^(@[\w.-]+:)?registry\s*=/],
  ['.yarnrc', /^registry\s/],
  ['.yarnrc.yml', /^npmRegistryServer:/],
  ...['.config/pip/pip.conf', '.pip/pip.conf', 'Library/Application Support/pip/pip.conf'].map(
    (path): [string, RegExp] => [path, /^(\[\w+\]|((extra[-_])?index[-_]url|trusted[-_]host)\s*[=:])/],
  ),
  ['.config/go/env', /^GO(PROXY|SUMDB)=/],
  ['Library/Application Support/go/env', /^GO(PROXY|SUMDB)=/],
  ['.cargo/config.toml', /^(\[[^[]|(replace-with|registry|index)\s*=)/],
]
const SETTINGS_VARIABLES =
  /^(npm_config_registry|YARN_(NPM_)?REGISTRY(_SERVER)?|(PIP|UV)_(EXTRA_)?INDEX_URL|PIP_TRUSTED_HOST|UV_DEFAULT_INDEX|GOPROXY|GOSUMDB)$/i

/** Commands that print a tool's registry, its default included, and the part of the output that holds it. */
const QUESTIONS: [argv: string[], answer: RegExp][] = [
  [['npm', 'config', 'get', 'registry'], /.*/s],
  [['python3', '-m', 'pip', 'download', '--help'], /--index-url <url>.*?\(default\s+[^)]+/s],
  [['go', 'env', 'GOPROXY'], /.*/s],
  [['gem', 'sources'], /.*/s],
]

export interface RegistrySettings {
  /** Relative to the home. */
  files: Record<string, string>
  env: Environment
  hosts: string[]
}

/** The registries that the user configured, without the credentials for them. */
export async function registrySettings(hostEnv: Environment): Promise<RegistrySettings> {
  const files: Record<string, string> = {}
  for (const [path, wanted] of SETTINGS_FILES) {
    const text = await readFile(join(userHome(hostEnv), path), 'utf8').catch(() => '')
    const lines = text.split('\n').map((line) => line.trim())
    const kept = withoutLogins(lines.filter((line) => wanted.test(line)).join('\n'))
    if (hostsIn(kept).length > 0) files[path] = `${kept}\n`
  }
  const named = Object.entries(pick(hostEnv, (name) => SETTINGS_VARIABLES.test(name)))
  const env = Object.fromEntries(named.map(([name, value]) => [name, withoutLogins(value)]))
  return { files, env, hosts: hostsIn([...Object.values(files), ...Object.values(env)].join('\n')) }
}

/** Slow, so it waits until a host is in question. It runs in the home: a repository's settings are the agent's. */
export async function askToolsForRegistries(hostEnv: Environment, signal: AbortSignal): Promise<string[]> {
  // A wide terminal keeps pip's help from breaking a URL across lines.
  const exec = hostExec({ cwd: userHome(hostEnv), env: { ...hostEnv, COLUMNS: '1000', PYTHONSAFEPATH: '1' } })
  const answers = QUESTIONS.map(async ([argv, answer]) => {
    const { stdout } = await exec({ argv }, { timeoutMs: ASK_TIMEOUT_MS, signal })
    return answer.exec(stdout.toString())?.[0] ?? ''
  })
  return hostsIn((await Promise.all(answers)).join('\n'))
}

function withoutLogins(text: string): string {
  return text.replace(/(?<=:\/\/)[^/\s]*@/g, '')
}

function hostsIn(text: string): string[] {
  const hosts = (text.match(URLS) ?? []).flatMap((url) => {
    try {
      return new URL(url).host
    } catch {
      return []
    }
  })
  return [...new Set(hosts)]
}
