import { getNodeValue, type Node } from 'jsonc-parser'
import { parseJson, propertyOf } from './parse'
import {
  indentAt,
  type Layout,
  type Member,
  memberIndent,
  membersOf,
  render,
  replaceNode,
  rewriteMembers,
  sourceOf,
  spansLines,
} from './splice'
import { itemTextOf, KEYS } from './vocabulary'

export const parseObject = (source: string): Node => parseJson('the task', source)

/** Sets one property in the source of an object, adding it last if it is new. `undefined` removes it. */
export function setProperty(source: string, key: string, value: unknown, layout: Layout): string {
  const object = parseObject(source)
  const property = propertyOf(object, [key])
  const members = membersOf(source, object)
  if (value === undefined) {
    return property
      ? rewriteMembers(
          source,
          object,
          members.filter(({ from }) => from !== property.index),
          layout,
        )
      : source
  }
  if (property && JSON.stringify(getNodeValue(property.value)) === JSON.stringify(value)) return source
  const rendered = render(value, layout, memberIndent(source, object, layout))
  if (property) return replaceNode(source, property.value, rendered)
  return rewriteMembers(source, object, [...members, { source: `${JSON.stringify(key)}: ${rendered}` }], layout)
}

const textKeyOf = (item: Node): string => propertyOf(item, KEYS.itemText)?.key ?? 'description'

/** A new step or criterion in the image of another: as plain text, or as an object with its other values blank. */
function itemLike(model: Node | undefined, value: unknown, position: number): unknown {
  if (model?.type !== 'object') return value
  const blanks: Record<string, unknown> = { string: '', boolean: false, number: position }
  const pairs = Object.entries(getNodeValue(model) as object).map(([key, old]) => [key, blanks[typeof old]])
  return { ...Object.fromEntries(pairs), [textKeyOf(model)]: value }
}

/** Sets a list property. Items that stay keep their bytes, and a reworded object keeps its other keys. */
export function setList(
  source: string,
  key: string,
  values: (string | number)[],
  layout: Layout,
  model?: Node,
): string {
  const list = propertyOf(parseObject(source), [key])?.value
  if (list?.type === 'string' && values.length <= 1) return setProperty(source, key, String(values[0] ?? ''), layout)
  const items = list?.type === 'array' ? (list.children ?? []) : []
  if (!list || items.length === 0) {
    return setProperty(
      source,
      key,
      values.map((value, index) => itemLike(model, value, index + 1)),
      layout,
    )
  }

  const unused = new Set(items.keys())
  const take = (from: number | undefined): number | undefined =>
    from !== undefined && unused.delete(from) ? from : undefined
  const texts = items.map(itemTextOf)
  const kept = values.map((value) => take([...unused].find((from) => texts[from] === String(value))))
  const members = values.map((value, index): Member => {
    const from = kept[index] ?? take(index)
    const item = from === undefined ? undefined : items[from]
    if (!item) {
      const last = items.at(-1) as Node
      const indent = spansLines(sourceOf(source, last)) ? indentAt(source, last.offset) : null
      return { source: render(itemLike(last, value, index + 1), layout, indent) }
    }
    let own = sourceOf(source, item)
    if (kept[index] === undefined) {
      own = item.type === 'object' ? setProperty(own, textKeyOf(item), value, layout) : JSON.stringify(value)
    }
    const numbered = propertyOf(item, ['step'])?.value.type === 'number'
    return { from, source: numbered && from !== index ? setProperty(own, 'step', index + 1, layout) : own }
  })
  return rewriteMembers(source, list, members, layout)
}
