import { exists, type PlanFiles, readIfPossible, type Texts } from '../files'

/** Where Claude Code's ralph-loop plugin keeps a loop: settings as front matter, then the prompt. */
export const PLUGIN_FILE = '.claude/ralph-loop.local.md'

const FRONT_MATTER = /^(\uFEFF?---[ \t]*(\r?\n))(.*?)^---[ \t]*(?:\r?\n|$)/ms

function frontMatterOf(text: string): RegExpExecArray | null {
  const match = FRONT_MATTER.exec(text)
  return match?.index === 0 ? match : null
}

function readState(files: PlanFiles): string {
  return (exists(files, PLUGIN_FILE) ? readIfPossible(files, PLUGIN_FILE) : null) ?? ''
}

export function withoutFrontMatter(text: string): string {
  return text.slice(frontMatterOf(text)?.[0].length ?? 0)
}

/** The plugin reads its front matter line by line, not as YAML, and so does this. */
export function pluginSetting(files: PlanFiles, key: string): string | null {
  const value = new RegExp(`^${key}:(.*)$`, 'm').exec(frontMatterOf(readState(files))?.[3] ?? '')?.[1]?.trim()
  return value === undefined || value === 'null' ? null : value.replace(/^(["'])(.*)\1$/, '$2') || null
}

/** A state file that names no session captures every Claude session in its folder. Naming one releases the others. */
export function releaseFromPlugin(files: PlanFiles): Texts {
  const text = readState(files)
  const [, opening, eol, settings] = frontMatterOf(text) ?? []
  if (opening === undefined || settings === undefined || pluginSetting(files, 'session_id') !== null) return {}
  const named = `${settings.replace(/^session_id:.*\r?\n/m, '')}session_id: nightloop${eol}`
  return { [PLUGIN_FILE]: opening + named + text.slice(opening.length + settings.length) }
}
