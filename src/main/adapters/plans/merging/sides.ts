import { lineEndOf } from '@shared/text'

export interface Sides<T> {
  base: T
  ours: T
  theirs: T
}

/** Both sides changed one thing, and `theirs` won. */
export interface PlanConflict {
  file: string
  /** Null for what belongs to no task, such as the plan's branch or a document. */
  taskId: string | null
  /** A field of `Task`, a key of the file, `task` where one side deleted what the other edited, or `text`. */
  field: string
}

/** What the merge of one file needs from the merge of the plan. */
export interface MergeContext {
  /** Whether the merged plan has this task. */
  keeps(id: string): boolean
  conflict(taskId: string | null, field: string): void
}

/** Keys that a tool rewrites at every save, ticks included. */
export const isStamp = (key: string): boolean =>
  /^((updated|closed|started)_?(at|date)|lastModified|updated|(completed|task)Count)$/i.test(key)

export function mapSides<From, To>(sides: Sides<From>, convert: (side: From) => To): Sides<To> {
  return { base: convert(sides.base), ours: convert(sides.ours), theirs: convert(sides.theirs) }
}

/** The value of the side that changed it, and `theirs` if both did. */
export function pick<T>({ base, ours, theirs }: Sides<T>, onClash?: () => void): T {
  if (theirs === base || theirs === ours) return ours
  if (ours !== base) onClash?.()
  return theirs
}

/** Without a BOM, and with every line ended by \n. */
export const plainText = (text: string): string =>
  text
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/(?<=[^\n])$/, '\n')

/** Plain text as `model` is saved. */
export function savedLike(model: string, plain: string): string {
  if (plain === plainText(model)) return model
  const body = /[^\r\n]$/.test(model) ? plain.replace(/\n$/, '') : plain
  return (model.startsWith('\uFEFF') ? '\uFEFF' : '') + body.replaceAll('\n', lineEndOf(model))
}

/** Spacing alone is not worth a write, and cannot be merged the same way twice. */
export function unlessOnlySpacing(ours: string, merged: string): string {
  const solid = (text: string): string => text.replace(/^\s*\n/gm, '')
  return solid(ours) === solid(merged) ? ours : merged
}
