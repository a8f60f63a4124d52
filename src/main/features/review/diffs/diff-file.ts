import type { CallInput } from '@shared/contract'
import { NightloopError } from '@shared/errors'
import type { DiffLine, FileDiff, Hunk, Image } from '@shared/model/diff'
import { isBinary, NESTED_REPOSITORY_MODE, type GitReader, type TreeEntry } from '@main/adapters/git'
import { isImage, MAX_IMAGE_BYTES, toImage } from './images'

const MAX_FILE_BYTES = MAX_IMAGE_BYTES
const MAX_LINES = 100_000
/** Longer lines are minified or generated, and would stall the page. */
const MAX_LINE_CHARS = 50_000
const CONTEXT_LINES = 3
const MODE_NAMES: Record<string, string> = { '100644': 'a plain file', '100755': 'executable', '120000': 'a link' }

export async function diffFile(reader: GitReader, input: CallInput<'diff.file'>): Promise<FileDiff> {
  const entryAt = async (tree: string | null, path: string): Promise<TreeEntry | undefined> =>
    tree === null ? undefined : (await reader.entries(tree, [path]))[0]
  const [before, after] = await Promise.all([entryAt(input.from, input.oldPath), entryAt(input.to, input.path)])
  const sides = [before, after].flatMap((side) => side ?? [])
  if (sides.length === 0) throw new NightloopError('not-found', `${input.path} is not part of these changes.`)
  const note = noteFor(before, after)
  if (note) return { kind: 'no-lines', note }

  const sizes = { oldBytes: before?.bytes ?? null, newBytes: after?.bytes ?? null }
  if (sides.some(({ bytes }) => bytes > MAX_FILE_BYTES)) return { kind: 'too-large', ...sizes }
  const blobs = await reader.readBlobs(sides.map(({ id }) => id))
  const contentOf = ({ id }: TreeEntry): Buffer => blobs.get(id) ?? Buffer.alloc(0)
  if (sides.some((side) => isBinary(contentOf(side)))) {
    const imageOf = (side?: TreeEntry): Image | null => (side ? toImage(side.path, contentOf(side)) : null)
    const images = sides.every(({ path }) => isImage(path))
    return images ? { kind: 'image', old: imageOf(before), new: imageOf(after) } : { kind: 'binary', ...sizes }
  }

  const hunks =
    before && after
      ? await reader.hunks(before.id, after.id, input.whole ? MAX_LINES : CONTEXT_LINES)
      : sides.map((side) => wholeFile(contentOf(side).toString(), after ? 'added' : 'removed'))
  const lines = hunks.flatMap((hunk) => hunk.lines)
  const tooLarge = lines.length > MAX_LINES || lines.some(({ text }) => text.length > MAX_LINE_CHARS)
  return tooLarge ? { kind: 'too-large', ...sizes } : { kind: 'text', hunks }
}

function noteFor(before?: TreeEntry, after?: TreeEntry): string | null {
  if ([before, after].some((side) => side?.mode === NESTED_REPOSITORY_MODE))
    return 'A repository of its own. Its files are not shown.'
  if (!before || !after) return (before ?? after)?.bytes === 0 ? 'An empty file.' : null
  if (before.id !== after.id) return null
  if (before.mode !== after.mode) return `It was ${MODE_NAMES[before.mode]} and is now ${MODE_NAMES[after.mode]}.`
  return before.path === after.path ? 'Unchanged.' : 'Renamed, with the same content.'
}

function wholeFile(content: string, kind: 'added' | 'removed'): Hunk {
  const added = kind === 'added'
  // One line past the limit is enough to refuse it.
  const texts = content.replace(/\r?\n$/, '').split(/\r?\n/, MAX_LINES + 1)
  const lines = texts.map((text, index): DiffLine => ({
    kind,
    text,
    oldLine: added ? null : index + 1,
    newLine: added ? index + 1 : null,
  }))
  if (!content.endsWith('\n')) Object.assign(lines.at(-1) ?? {}, { noNewline: true })
  return { header: added ? `@@ -0,0 +1,${lines.length} @@` : `@@ -1,${lines.length} +0,0 @@`, lines }
}
