import { posix } from 'node:path'
import { PlanFault } from './fault'

/** A project's files, by paths relative to its folder with forward slashes. */
export interface PlanFiles {
  /** Null when there is no such file. Throws a plan error for one that may not or cannot be read. */
  read(file: string): string | null
  /** The names in a folder, sorted; none when it does not exist. The project folder itself is '.'. */
  list(dir: string): string[]
}

/** New contents by path; null is a file that does not exist. */
export type Texts = Record<string, string | null>

export function overlayFiles(base: PlanFiles, texts: Texts): PlanFiles {
  return {
    read: (file) => (Object.hasOwn(texts, file) ? (texts[file] ?? null) : base.read(file)),
    list(dir) {
      const prefix = posix.normalize(dir) === '.' ? '' : posix.join(dir, '/')
      const names = new Set(base.list(dir))
      for (const [file, text] of Object.entries(texts)) {
        if (!file.startsWith(prefix)) continue
        const [name = '', ...deeper] = file.slice(prefix.length).split('/')
        if (text !== null) names.add(name)
        else if (deeper.length === 0) names.delete(name)
      }
      return [...names].sort()
    },
  }
}

export const NO_FILES: PlanFiles = { read: () => null, list: () => [] }

/** Remembers everything read, so that the same plan can be read again through `overlayFiles`. */
export function recordFiles(base: PlanFiles): { files: PlanFiles; texts: Texts } {
  const texts: Texts = {}
  const read = (file: string): string | null =>
    Object.hasOwn(texts, file) ? (texts[file] ?? null) : (texts[file] = base.read(file))
  return { files: { read, list: (dir) => base.list(dir) }, texts }
}

/** Goes by the listing, so that a large file is not read and `prompt.md` is not `PROMPT.md` on macOS. */
export function exists(files: PlanFiles, file: string): boolean {
  return files.list(posix.dirname(file)).includes(posix.basename(file))
}

/** For a file that is only a hint: one that cannot be read counts as absent. */
export function readIfPossible(files: PlanFiles, file: string): string | null {
  try {
    return files.read(file)
  } catch (error) {
    if (error instanceof PlanFault) return null
    throw error
  }
}

export function readRequired(files: PlanFiles, file: string): string {
  const text = files.read(file)
  if (text === null) {
    throw new PlanFault(
      'missing',
      file,
      null,
      'does not exist. Restore it, choose another plan, or run nightloop init.',
    )
  }
  if (text.trim() === '') {
    throw new PlanFault('invalid', file, null, 'is empty. If nothing is still writing it, restore it or fill it in.')
  }
  if (text.includes('\0')) throw new PlanFault('invalid', file, null, 'is not UTF-8 text. Save it as UTF-8.')
  return text
}
