import type { TaskFields } from '@shared/model/plan'
import { splitLines } from '@shared/text'
import { mergeOutlines, type Outline, outlineOf, type Parts } from '../merging/outline'
import { mapSides, type MergeContext, plainText, savedLike, type Sides } from '../merging/sides'
import type { ReadTask } from '../task-ids'
import type { Snapshot } from './editor'

/** A file in which each task is a run of whole lines. */
export interface Blocks {
  /** Each with its line end, and without the BOM. */
  lines: string[]
  blocks: { start: number; end: number; task: ReadTask }[]
  /** The line before which the first task of an empty plan goes. */
  firstPlace: number
}

/** How a format writes one task. Every block is plain text: no BOM, and \n at the end of each line. */
export interface BlockCodec {
  read(file: string, text: string): Blocks
  update(block: string, fields: Partial<TaskFields>): string
  setDone(block: string, done: boolean): string
  setId(block: string, id: string): string
  /** Null where tasks have no ids. */
  nextId(taken: ReadonlySet<string>, tasks: ReadTask[]): string | null
  /** An open task with only a title, in the image of a neighbour. A `twin` is a part of that neighbour. */
  create(title: string, neighbour: string | undefined, twin: boolean): string
  /** Whether a blank line goes between tasks where the file shows no habit. */
  spaced: boolean
  /** Whether a line above a task is a remark on it, which a new task must not come between. */
  isRemark?(line: string): boolean
  toParts(block: string): Parts
  fromParts(parts: Parts): string
}

export const linesOf = (text: string): string[] => splitLines(text.replace(/^\uFEFF/, ''))

export function mergeBlocks(
  file: string,
  sides: Sides<Snapshot | null>,
  context: MergeContext,
  codec: BlockCodec,
): string {
  const outlines = mapSides(sides, (side): Outline => {
    if (!side) return outlineOf([], [])
    const { lines, blocks } = codec.read(file, plainText(side.files.read(file) ?? ''))
    const tasks = blocks.map(({ start, end, task }, index) => {
      const parts = codec.toParts(lines.slice(start, end).join(''))
      return {
        id: side.tasks[index]?.id ?? '',
        start,
        ownEnd: end,
        end,
        parent: null,
        indent: '',
        done: task.done,
        parts,
      }
    })
    return outlineOf(lines, tasks)
  })
  const merged = mergeOutlines(outlines, context, (parts) => codec.fromParts(parts))
  return savedLike(sides.ours?.files.read(file) ?? '', merged)
}
