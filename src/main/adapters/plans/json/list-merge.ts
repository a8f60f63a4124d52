import type { Snapshot } from '../editing/editor'
import { type JsonSide, mergeJson } from '../merging/json'
import { mapSides, type MergeContext, type Sides } from '../merging/sides'
import { type JsonShape, readTaskList } from './task-list'

export function mergeTaskLists(
  file: string,
  sides: Sides<Snapshot | null>,
  context: MergeContext,
  shape: JsonShape,
): string {
  const lists = mapSides(
    sides,
    (side) => side && { ...readTaskList(side.files, file, shape), ids: side.tasks.map((task) => task.id) },
  )
  return mergeJson({ ...lists, ours: lists.ours as JsonSide }, context)
}
