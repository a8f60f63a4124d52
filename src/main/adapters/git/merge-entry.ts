import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { WorkTree } from './work-tree'
import type { Difference, Entry } from './trees'

export const CONFLICT = Symbol('conflict')

/** `merge-file` exits with the number of conflicts, up to 127, and with 255 for a binary file. */
const NOT_MERGED = [...Array.from({ length: 127 }, (_, index) => index + 1), 255]

/** One file as it is once `change` has been made to `onto`, line by line where both differ from the change's start. */
export async function mergeEntry(
  workTree: WorkTree,
  { from, to }: Difference,
  onto: Entry | null,
): Promise<Entry | null | typeof CONFLICT> {
  if (onto === from || onto === to) return to
  if (from === to) return onto
  if (!isFile(from) || !isFile(to) || !isFile(onto)) return CONFLICT
  const modeOf = (entry: Entry): string => entry.slice(0, 6)
  return workTree.withScratch(async ({ git, dir }) => {
    const files = await Promise.all(
      [onto, from, to].map(async (entry, index) => {
        const file = join(dir, String(index))
        await writeFile(file, await git.bytes(['cat-file', 'blob', entry.slice(7)]), { flag: 'wx' })
        return file
      }),
    )
    const merged = await git.attempt(['merge-file', '--stdout', '--quiet', ...files], NOT_MERGED)
    if (merged.code !== 0) return CONFLICT
    const id = await git.text(['hash-object', '-w', '--no-filters', '--stdin'], { input: merged.stdout })
    return `${modeOf(modeOf(from) === modeOf(to) ? onto : to)} ${id}`
  })
}

function isFile(entry: Entry | null): entry is Entry {
  return entry?.startsWith('100') ?? false
}
