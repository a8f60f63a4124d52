import stripAnsi from 'strip-ansi'
import type { Snapshot } from '../editing/editor'
import { overlayFiles, type PlanFiles } from '../files'
import { mergeOutlines, type Outline, outlineOf, type Parts } from '../merging/outline'
import { mapSides, type MergeContext, plainText, savedLike, type Sides } from '../merging/sides'
import type { Checklist } from './checklist'

/** Stands for the task's indentation in its notes, which follow it when it moves to another depth. */
const MARGIN = '\0'

function outline({ lines, items }: Checklist, ids: string[]): Outline {
  const idOf = new Map(items.map((item, index) => [item, ids[index] ?? '']))
  return outlineOf(
    lines,
    items.map((item) => {
      const { start, notesEnd, end, indent, bullet, opener, mark } = item
      const notes = lines.slice(start + 1, notesEnd)
      const parts = new Map([
        ['bullet', bullet + opener],
        ['done', mark],
        ['title', stripAnsi(lines[start] ?? '').slice((indent + bullet + opener + mark).length, -1)],
        [
          'description',
          notes
            .map((line) => (line.trim() && line.startsWith(indent) ? MARGIN + line.slice(indent.length) : line))
            .join(''),
        ],
      ])
      const parent = (item.parent && idOf.get(item.parent)) ?? null
      return { id: idOf.get(item) ?? '', start, ownEnd: notesEnd, end, indent, parent, done: item.task.done, parts }
    }),
  )
}

function render(parts: Parts, indent: string): string {
  const [bullet, done, title, notes = ''] = ['bullet', 'done', 'title', 'description'].map((name) => parts.get(name))
  return `${indent}${bullet}${done}${title}\n${notes.replaceAll(MARGIN, indent)}`
}

export function mergeChecklists(
  file: string,
  sides: Sides<Snapshot | null>,
  context: MergeContext,
  load: (files: PlanFiles, file: string) => Checklist,
): string {
  const outlines = mapSides(sides, (side) => {
    if (!side) return outlineOf([], [])
    const plain = overlayFiles(side.files, { [file]: plainText(side.files.read(file) ?? '') })
    return outline(
      load(plain, file),
      side.tasks.map((task) => task.id),
    )
  })
  return savedLike(sides.ours?.files.read(file) ?? '', mergeOutlines(outlines, context, render) || '# Plan\n')
}
