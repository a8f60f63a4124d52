import { keyOf, keyToken, mergeOrder, mergeSequence } from './sequence'
import { isStamp, mapSides, type MergeContext, pick, type Sides, unlessOnlySpacing } from './sides'
import { mergeLines } from './text'

/** A task's own text, cut into pieces that merge apart from each other. */
export type Parts = Map<string, string>

export interface OutlineTask {
  parent: string | null
  done: boolean
  /** The indentation of its first line, which the parts leave out. */
  indent: string
  parts: Parts
}

/** A plan that is laid out in lines, as plain text. */
export interface Outline {
  tasks: Map<string, OutlineTask>
  /** What stands in the file (null) and in each task: lines, and keys for tasks. */
  contents: Map<string | null, string[]>
}

/** Cuts lines into an outline. A task's own text ends at `ownEnd`, and what is nested in it at `end`. */
export function outlineOf(
  lines: string[],
  tasks: (OutlineTask & { id: string; start: number; ownEnd: number; end: number })[],
): Outline {
  const byStart = new Map(tasks.map((task) => [task.start, task]))
  const tokens = (start: number, end: number): string[] => {
    const found: string[] = []
    for (let index = start; index < end; index = byStart.get(index)?.end ?? index + 1) {
      const task = byStart.get(index)
      found.push(task ? keyToken(task.id) : (lines[index] ?? ''))
    }
    return found
  }
  return {
    tasks: new Map(tasks.map((task) => [task.id, task])),
    contents: new Map<string | null, string[]>([
      [null, tokens(0, lines.length)],
      ...tasks.map((task) => [task.id, tokens(task.ownEnd, task.end)] as const),
    ]),
  }
}

/** The part named `done` follows whichever side ticked or reopened the task, and never conflicts. */
export function mergeParts(
  sides: Sides<Pick<OutlineTask, 'done' | 'parts'> | undefined>,
  onClash: (field: string) => void,
): Parts {
  const parts = mapSides(sides, (side) => side?.parts ?? new Map<string, string>())
  const merged: Parts = new Map()
  for (const name of new Set([...parts.ours.keys(), ...parts.theirs.keys()])) {
    const texts = mapSides(parts, (side) => side.get(name) ?? '')
    const ticked = sides.ours?.done !== (sides.base?.done ?? false)
    if (name === 'done') merged.set(name, ticked ? texts.ours : pick(texts))
    else if (isStamp(name)) merged.set(name, pick(texts))
    else if (!`${texts.ours}${texts.theirs}`.endsWith('\n'))
      merged.set(
        name,
        pick(texts, () => onClash(name)),
      )
    else
      merged.set(
        name,
        mergeLines(texts, () => onClash(name)),
      )
  }
  const names = mapSides(parts, (side) => [...side.keys()])
  return new Map(mergeOrder(names, (name) => merged.has(name)).map((name) => [name, merged.get(name) ?? '']))
}

/** `render` writes a task's own lines. Lines that belong to no task merge as a log does, so notes never conflict. */
export function mergeOutlines(
  sides: Sides<Outline>,
  context: MergeContext,
  render: (parts: Parts, indent: string) => string,
): string {
  const versionsOf = (id: string): Sides<OutlineTask | undefined> => mapSides(sides, (side) => side.tasks.get(id))
  const placed = new Map<string, Pick<OutlineTask, 'parent' | 'indent'>>()
  for (const id of new Set([...sides.ours.tasks.keys(), ...sides.theirs.tasks.keys()])) {
    const { base, ours, theirs } = versionsOf(id)
    const place = ours && (!theirs || theirs.parent === (base ?? ours).parent) ? ours : theirs
    if (place && context.keeps(id)) placed.set(id, place)
  }

  const written = new Set<string>()
  const writeTask = (id: string, indent: string): string => {
    written.add(id)
    const versions = versionsOf(id)
    const only = versions.ours && versions.theirs ? undefined : (versions.ours ?? versions.theirs)
    return (
      render(only?.parts ?? mergeParts(versions, (field) => context.conflict(id, field)), indent) + write(id, indent)
    )
  }
  /** A task keeps its depth below its parent, wherever the other side has put that. */
  const indentIn = (id: string, parent: string | null, outer: string): string => {
    const place = placed.get(id)
    const side = sides.ours.tasks.get(id) === place ? sides.ours : sides.theirs
    return outer + (place?.indent ?? '').slice(parent === null ? 0 : side.tasks.get(parent)?.indent.length)
  }
  const write = (parent: string | null, outer: string): string => {
    const belongs = (token: string): boolean =>
      keyOf(token) === null || placed.get(keyOf(token) ?? '')?.parent === parent
    const contents = mapSides(sides, (side) => (side.contents.get(parent) ?? []).filter(belongs))
    const tokens = mergeSequence(sides.ours.contents.has(parent) ? contents : { ...contents, base: [] })
    const texts = tokens.map((token) => {
      const id = keyOf(token)
      return id === null ? token : writeTask(id, indentIn(id, parent, outer))
    })
    // A new task whose parent the other side deleted goes to the top level.
    const orphans = parent === null ? [...placed.keys()] : []
    const last = tokens.findLastIndex((token) => keyOf(token) !== null)
    const lifted = orphans.map((id) => (written.has(id) ? '' : writeTask(id, '')))
    texts.splice(last === -1 ? texts.length : last + 1, 0, lifted.join(''))
    return texts.join('')
  }
  const asOurs = (parent: string | null): string =>
    (sides.ours.contents.get(parent) ?? [])
      .map((token) => {
        const task = sides.ours.tasks.get(keyOf(token) ?? '\0')
        return task ? render(task.parts, task.indent) + asOurs(keyOf(token)) : token
      })
      .join('')
  return unlessOnlySpacing(asOurs(null), write(null, ''))
}
