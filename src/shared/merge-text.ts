import { diff3Merge } from 'node-diff3'

/** Lines that both sides changed, each in its own way. */
export interface Conflict {
  mine: string[]
  theirs: string[]
}

export interface Merge {
  /** Agreed lines, and the conflicts between them. */
  parts: (string[] | Conflict)[]
  conflicts: Conflict[]
}

export type Resolution = 'mine' | 'theirs' | 'both'

/** Merges by lines two texts that both began as `base`. */
export function mergeTexts(mine: string, base: string, theirs: string): Merge {
  if (base === theirs || mine === theirs) return { parts: [mine.split('\n')], conflicts: [] }
  const parts = diff3Merge(mine.split('\n'), base.split('\n'), theirs.split('\n')).map(
    (region) => region.ok ?? { mine: region.conflict.a, theirs: region.conflict.b },
  )
  return { parts, conflicts: parts.flatMap((part) => (Array.isArray(part) ? [] : part)) }
}

/** `resolutions` go with the conflicts, in order. One that has none keeps both sides. */
export function mergedText({ parts, conflicts }: Merge, resolutions: Resolution[] = []): string {
  const resolve = (conflict: Conflict): string[] => {
    const resolution = resolutions[conflicts.indexOf(conflict)] ?? 'both'
    return resolution === 'both' ? [...conflict.mine, ...conflict.theirs] : conflict[resolution]
  }
  return parts.flatMap((part) => (Array.isArray(part) ? part : resolve(part))).join('\n')
}
