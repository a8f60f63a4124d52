import { messageOf, NightloopError } from './errors'
import { RepoSettings, GlobalSettings, Webhook } from './model/settings'
import { parseHost, parsePortPair } from './network'

// What the schemas cannot refuse, because version 0.1.0 stored such values and they must still open.

type Settings = Partial<RepoSettings> & Partial<GlobalSettings>

export interface ProjectPlace {
  /** The project's folder. */
  root?: string
  /** Its path inside the repository, where that is known. */
  prefix?: string
}

/** A leading slash means the project's top, as in a .gitignore, but nobody who types these means that. */
const ABSOLUTE = /^(~(\/|$)|[a-z]:\/|\/\/|\/(home|Users|Volumes|etc|mnt|opt|private|root|tmp|usr|var)\/.)/i

function unclosedBracket(pattern: string): string | undefined {
  const count = (mark: string): number => pattern.split(mark).length
  return ['[]', '{}'].find((pair) => count(pair.charAt(0)) > count(pair.charAt(1)))?.charAt(0)
}

function climbsOut(path: string, prefix: string): boolean {
  let depth = 0
  return `${prefix}/${path}`
    .split('/')
    .some((part) => (depth += part === '..' ? -1 : part === '' || part === '.' ? 0 : 1) < 0)
}

/** Why a protected pattern could match nothing, and what to write instead. */
export function patternProblem(pattern: string, { root, prefix }: ProjectPlace): string | null {
  const path = pattern.trim().replaceAll('\\', '/').replace(/^!/, '')
  if (path.startsWith('#')) return null
  const top = root && `${root.replaceAll('\\', '/')}/`
  const bracket = unclosedBracket(path)
  if (top && `${path}/`.startsWith(top))
    return `"${pattern}" is an absolute path. Write it from the project’s top: ${path.slice(top.length) || '.'}`
  if (ABSOLUTE.test(path))
    return `"${pattern}" is an absolute path. Write it from the project’s top, such as config/app.json.`
  if (prefix !== undefined && climbsOut(path, prefix))
    return `"${pattern}" is outside the repository. Only its own files can be protected.`
  if (bracket) return `"${pattern}" has a ${bracket} that is never closed. Close it, or write ? in its place.`
  if (path.replace(/\{.*\}|\[.*\]/g, '').includes(','))
    return `"${pattern}" is several patterns. Give each on its own, or write ? for a comma in a name.`
  return null
}

function refusalOf(parse: (text: string) => unknown): (text: string) => string | null {
  return (text) => {
    try {
      parse(text)
      return null
    } catch (error) {
      return messageOf(error)
    }
  }
}

function machineProblem(host: string): string | null {
  return /^[\p{L}\p{N}_[][^\s!]*$/u.test(host.trim())
    ? null
    : `"${host}" is not a host. Write it as for ssh, such as me@build-box.`
}

function repeatedWebhooks(webhooks: Webhook[]): string[] {
  const urls = webhooks.map(({ url }) => new URL(url))
  // Whoever has the whole address can post to it, so only its origin is named.
  return urls
    .filter(({ href }, index) => urls.findIndex((other) => other.href === href) < index)
    .map(({ origin }) => `The webhook at ${origin} is listed twice, and would get each notice twice. Keep one.`)
}

/** A sentence for each entry of these settings that cannot work. */
export function problemsInSettings(settings: Settings, place: ProjectPlace = {}): string[] {
  const { protect = [], allowHosts = [], ports = [], machines = [], webhooks = [] } = settings
  return [
    ...protect.map((pattern) => patternProblem(pattern, place)),
    ...allowHosts.map(refusalOf(parseHost)),
    ...ports.map(refusalOf(parsePortPair)),
    ...machines.map(machineProblem),
    ...repeatedWebhooks(webhooks),
  ].filter((problem) => problem !== null)
}

/** A bad entry that is stored already may stay, so that it does not stand in the way of other changes to its list. */
export function refuseNewProblems(change: Settings, stored: Settings, place?: ProjectPlace): void {
  const fresh = problemsInSettings(change, place)
  for (const known of problemsInSettings(stored, place))
    if (fresh.includes(known)) fresh.splice(fresh.indexOf(known), 1)
  if (fresh.length > 0) throw new NightloopError('usage', fresh.join('\n'))
}
