import { z } from 'zod'

export const ObjectId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, 'give a full object id')

export const DiffTarget = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('commit'), commit: ObjectId }),
  /** All that it changed, committed or not. Also for work that was rolled back. */
  z.object({ kind: z.literal('iteration'), iteration: z.number().int() }),
  /** From the last accepted state: what the verdict was about, earlier attempts' leftovers included. */
  z.object({ kind: z.literal('judged'), iteration: z.number().int() }),
  /** What the run left on the branch. */
  z.object({ kind: z.literal('run'), runId: z.number().int() }),
])
export type DiffTarget = z.infer<typeof DiffTarget>

/** Paths are relative to the top of the repository. */
export const DiffFile = z.object({
  status: z.enum(['added', 'modified', 'deleted', 'renamed']),
  path: z.string(),
  oldPath: z.string(),
  binary: z.boolean(),
  linesAdded: z.number(),
  linesRemoved: z.number(),
  /** Why it starts folded. */
  fold: z.enum(['bookkeeping', 'lock-file']).nullable(),
})
export type DiffFile = z.infer<typeof DiffFile>

export const Diff = z.object({
  /** What to ask `diff.file` for. Null is the empty tree. */
  from: ObjectId.nullable(),
  to: ObjectId.nullable(),
  files: z.array(DiffFile),
  /** Files beyond the limit of the list. */
  omitted: z.number(),
  /** Why there is nothing to show, in a sentence: the repository or the commits are gone, or it is still running. */
  missing: z.string().nullable(),
})
export type Diff = z.infer<typeof Diff>

export const DiffLine = z.object({
  kind: z.enum(['context', 'added', 'removed']),
  /** Without its line end. */
  text: z.string(),
  oldLine: z.number().nullable(),
  newLine: z.number().nullable(),
  /** The file ends here, with no line break. */
  noNewline: z.literal(true).optional(),
})
export type DiffLine = z.infer<typeof DiffLine>

export const Hunk = z.object({ header: z.string(), lines: z.array(DiffLine) })
export type Hunk = z.infer<typeof Hunk>

/** `url` is a data URL of a raster image. An SVG is shown as text. */
export const Image = z.object({ url: z.string(), bytes: z.number() })
export type Image = z.infer<typeof Image>

const sizes = { oldBytes: z.number().nullable(), newBytes: z.number().nullable() }

export const FileDiff = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('text'), hunks: z.array(Hunk) }),
  z.object({ kind: z.literal('image'), old: Image.nullable(), new: Image.nullable() }),
  z.object({ kind: z.literal('binary'), ...sizes }),
  z.object({ kind: z.literal('too-large'), ...sizes }),
  /** No lines differ, and `note` says what does: the name, the mode, an empty file, a nested repository. */
  z.object({ kind: z.literal('no-lines'), note: z.string() }),
])
export type FileDiff = z.infer<typeof FileDiff>

export const Commit = z.object({ id: z.string(), subject: z.string(), author: z.string(), at: z.string() })
export type Commit = z.infer<typeof Commit>
