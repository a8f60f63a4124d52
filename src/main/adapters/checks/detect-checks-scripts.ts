import type { Folder } from './detect-checks-folder'
import { parseManifest, scriptsOf } from './manifest'

const LOCKFILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' }

/** Quick checks come first. Of each row, the first script that is safe to run unattended is taken. */
const SCRIPT_NAMES = [
  ['typecheck', 'type-check', 'check-types', 'check:types', 'types:check', 'test:types', 'types', 'tsc'],
  ['lint', 'lint:check', 'check:lint', 'lint:ci', 'eslint'],
  ['format:check', 'check:format', 'format-check', 'check-format', 'fmt:check', 'prettier:check', 'format', 'fmt'],
  ['build'],
  ['test', 'test:unit', 'test:ci', 'test:run', 'unit'],
]
const PLAYWRIGHT_NAMES = ['test:e2e', 'e2e', 'test:playwright', 'playwright']

export const REWRITES =
  /\s(?:--write|--fix|--apply|--update\w*|--update-snapshots|-u)(?![\w-]|=false)|\bprettier\b.*\s-w\b/
const WAITS =
  /\s(?:--watch|--watchAll|--ui|--headed|--debug)(?![\w-]|[= ]false)|\b(?:nodemon|vitest (?:watch|dev)|cypress open)\b|\b(?:tsc|mocha|vitest)\b.*\s-w\b/
export const SHIPS = /\b(?:deploy|publish|release|upload|docker|electron-builder|eas build)\b/
const ONLY_COMPARES = /\s(?:--check|-c|--list-different|-l|check|ci)(?![\w-])/
const SCRIPT_CHARS = 4000

/** A workspace's member has no lockfile of its own, and uses the root's manager. */
export function packageManager({ names, read }: Folder): string | undefined {
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(String(parseManifest(read('package.json')).packageManager))?.[1]
  const locked = Object.entries(LOCKFILES).find(([file]) => names.has(file))?.[1]
  return declared ?? locked ?? (names.has('package-lock.json') ? 'npm' : undefined)
}

export function isWorkspace({ names, read }: Folder): boolean {
  return names.has('pnpm-workspace.yaml') || parseManifest(read('package.json')).workspaces !== undefined
}

/** `text` is what the chosen scripts run. */
export function scriptChecks(folder: Folder, manager: string): { commands: string[]; text: string } {
  const scripts = scriptsOf(folder.read('package.json'))

  const buildsFirst = /\b(?:npm|pnpm|yarn|bun) (?:run )?build(?![\w:.-])/.test(textWithCallees('test', scripts))
  const isSafe = (name: string): boolean => {
    const text = textWithCallees(name, scripts)
    if (!text.trim() || text.includes('no test specified') || REWRITES.test(text) || WAITS.test(text)) return false
    if (name === 'build') return !SHIPS.test(text) && !buildsFirst
    return !['format', 'fmt'].includes(name) || ONLY_COMPARES.test(text)
  }
  const runsPlaywright = (name: string): boolean => textWithCallees(name, scripts).includes('playwright test')

  const chosen = SCRIPT_NAMES.flatMap((row) => row.find(isSafe) ?? [])
  if (!chosen.some(runsPlaywright)) {
    const candidates = [...PLAYWRIGHT_NAMES, ...scripts.keys()].filter((name) => /^\w[\w:.-]*$/.test(name))
    chosen.push(...candidates.filter((name) => runsPlaywright(name) && isSafe(name)).slice(0, 1))
  }
  // `bun test` is Bun's own runner, not the script.
  const commands = chosen.map((name) =>
    name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`,
  )
  return { commands, text: chosen.map((name) => textWithCallees(name, scripts)).join('\n') }
}

function textWithCallees(name: string, scripts: Map<string, string>): string {
  const reached = new Set([name])
  const texts = []
  for (const script of reached) {
    const text = (scripts.get(script) ?? '').slice(0, SCRIPT_CHARS)
    texts.push(text)
    for (const hook of [`pre${script}`, `post${script}`]) if (scripts.has(hook)) reached.add(hook)
    for (const call of text.matchAll(/\b(?:npm|pnpm|yarn|bun) (?:run )?([\w:.-]+)/g)) reached.add(call[1] ?? '')
  }
  return texts.join('\n')
}
