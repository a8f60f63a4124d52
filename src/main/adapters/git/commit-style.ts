import { basename, join } from 'node:path'
import { childrenOf } from '../process/paths'
import { readPlainFile } from '../process/plain-file'
import { FATAL } from './git'
import type { WorkTree } from './work-tree'

const SUBJECTS_READ = 30
/** The strictest of commitlint's shared configurations. */
const LINE_CHARS = 72
const CONVENTIONAL = /^(build|chore|ci|docs|feat|fix|perf|refactor|revert|style|test)(?:\(([^)]+)\))?!?: (.+)$/
const LINTER_CONFIG = /^(\.commitlintrc(\..+)?|commitlint\.config\..+|\.?cz\.(toml|json|yaml)|cog\.toml)$/

/** By a subject's first word. Anything else is a feature. */
const TYPES: [RegExp, string][] = [
  [/^revert\b/i, 'revert'],
  [/^(reopen|restore iteration|merge)\b/i, 'chore'],
  [/^(fix|repair|correct)\b/i, 'fix'],
  [/^test\b/i, 'test'],
  [/^document\b/i, 'docs'],
  [/^(refactor|rename|extract|simplify)\b/i, 'refactor'],
]

export interface CommitStyle {
  conventional: boolean
  /** Angular's rules have no `chore`. */
  chore: string
  /** The commonest, where every subject has one. */
  scope: string | null
  lowerCase: boolean
}

/** `linterConfig` is the text of commitlint's or a like tool's settings; null where there are none. */
export function styleOf(subjects: string[], linterConfig: string | null): CommitStyle {
  const parsed = subjects.flatMap((subject) => {
    const match = CONVENTIONAL.exec(subject)
    return match ? [match] : []
  })
  const scopes = parsed.flatMap(([, , scope]) => scope ?? [])
  const uses = (scope: string): number => scopes.filter((each) => each === scope).length
  const [commonest = null] = [...scopes].sort((a, b) => uses(b) - uses(a))
  return {
    conventional: linterConfig !== null || parsed.length > subjects.length / 2,
    chore: linterConfig?.includes('config-angular') ? 'build' : 'chore',
    scope: scopes.length === parsed.length ? commonest : null,
    lowerCase:
      subjects.length >= 5 && subjects.filter((subject) => /^\p{Ll}/u.test(subject)).length > subjects.length * 0.8,
  }
}

export async function readStyle({ git, location: { topDir } }: WorkTree): Promise<CommitStyle> {
  const { stdout } = await git.attempt(['log', '--no-merges', `-${SUBJECTS_READ}`, '--format=%s'], [FATAL])
  const textOf = (file: string): string => readPlainFile(file)?.content.toString() ?? ''
  const own = childrenOf(topDir).find((file) => LINTER_CONFIG.test(basename(file)))
  const manifest = textOf(join(topDir, 'package.json'))
  const config = own ? textOf(own) : /"commitlint"\s*:\s*\{/.test(manifest) ? manifest : null
  return styleOf(stdout.toString().split('\n').slice(0, -1), config)
}

const withLowerStart = (text: string): string => text.replace(/^[\p{L}\p{N}]+/u, (word) => word.toLowerCase())

/** One of Nightloop's own messages, as the repository writes them. A subject may begin with a task's id and a colon. */
export function inStyle(message: string, style: CommitStyle): string {
  const [subject = '', ...body] = message.split('\n')
  // Linters pass over git's own wording of a merge.
  if (subject.startsWith('Merge branch ')) return message
  const [, id, title = subject] = (!CONVENTIONAL.test(subject) && /^(\S*[\d-]\S*): (.+)$/.exec(subject)) || []
  if (!style.conventional) return style.lowerCase && !id ? withLowerStart(message) : message

  const [, ownType, ownScope, words = title] = CONVENTIONAL.exec(title) ?? []
  const type = ownType ?? TYPES.find(([pattern]) => pattern.test(words))?.[1] ?? 'feat'
  const scope = ownScope ?? style.scope
  const start = `${type === 'chore' ? style.chore : type}${scope ? `(${scope})` : ''}: `
  // An id that is made from the title can be as long.
  const end = id && id.length <= LINE_CHARS / 3 ? ` (${id})` : ''
  const [first = '', ...cut] = wrap(withLowerStart(words.trim()), Math.max(LINE_CHARS - start.length - end.length, 10))
  const paragraphs = [cut.length > 0 || (id && !end) ? subject : '', body.join('\n').trim()].filter(Boolean)
  const lines = paragraphs.flatMap((text) => ['', ...text.split('\n').flatMap((line) => wrap(line, LINE_CHARS))])
  return [`${start}${first.replace(/[.\s]+$/, '') || 'update'}${end}`, ...lines].join('\n')
}

/** Breaks at spaces, and inside a word that is longer than a line. */
function wrap(line: string, width: number): string[] {
  return line.match(new RegExp(String.raw`\S.{0,${width - 1}}(?<!\s)(?=\s|$)|\S{${width}}`, 'g')) ?? ['']
}
