import { getNodeValue, type Node } from 'jsonc-parser'
import { parseJson, propertyOf, scalarOf } from '../json/parse'
import { type Layout, layoutOf, type Member, replaceNode, rewriteMembers, sourceOf } from '../json/splice'
import { isDone, itemTextOf, KEYS } from '../json/vocabulary'
import { mergeOrder } from './sequence'
import { isStamp, mapSides, type MergeContext, pick, type Sides } from './sides'

/** One side's JSON. For a plan file, `list` holds its tasks and `ids` are theirs. */
export interface JsonSide {
  text: string
  root: Node
  list?: Node
  ids?: string[]
}

type Value = { side: JsonSide; node: Node } | undefined
/** Where a value is, for the report of a conflict. `key` is null for a task itself, and for the whole file. */
interface Spot {
  taskId: string | null
  key: string | null
}

const NAMED_FIELDS = { criteria: KEYS.criteria, dependsOn: KEYS.dependsOn, branch: ['branchName'] }

const meaningOf = (value: Value): string | undefined => value && JSON.stringify(getNodeValue(value.node))
const isProperty = (owner: Value, key: string, keys: readonly string[]): boolean =>
  propertyOf(owner?.node, keys)?.key === key

function childrenOf(value: Value): Map<string, Value> {
  if (!value) return new Map()
  const { side, node } = value
  return new Map(
    (node.children ?? []).map((child, index) => {
      const [name, held = child] = child.type === 'property' ? (child.children ?? []) : []
      const key = node === side.list ? side.ids?.[index] : (name?.value as string | undefined)
      return [key ?? scalarOf(propertyOf(child, KEYS.id)?.value) ?? itemTextOf(child), { side, node: held }]
    }),
  )
}

/** Steps and subtasks carry ticks of their own, so they merge one by one unless both sides changed the list. */
function mergesByItem(values: Sides<Value>): boolean {
  const lists = (Object.values(values) as Value[]).map((value) => {
    const keys = [...childrenOf(value).keys()]
    const items = value?.node.children ?? []
    return keys.length === items.length && items.every((item) => item.type === 'object') ? keys.join('\n') : null
  })
  return !lists.includes(null) && new Set(lists).size < 3
}

class JsonMerge {
  constructor(
    private readonly layout: Layout,
    private readonly context: MergeContext,
  ) {}

  /** The source of the merged value, or undefined where there is none. */
  value(values: Sides<Value>, spot: Spot, holdsTasks: boolean): string | undefined {
    const { ours, theirs } = values
    const sources = mapSides(values, (value) => value && this.source(value.side, value.node))
    const meant = holdsTasks ? null : mapSides(values, meaningOf)
    if (meant && sources.ours === sources.base) return sources.theirs
    if (meant && (meant.theirs === meant.base || meant.theirs === meant.ours)) return sources.ours
    if (meant && meant.ours === meant.base) return sources.theirs
    if (ours && ours.node.type === theirs?.node.type) {
      const isList = ours.node.type === 'array' && (ours.node === ours.side.list || mergesByItem(values))
      if (isList || ours.node.type === 'object') return this.members(values, ours, spot)
    }
    this.context.conflict(spot.taskId, spot.key ?? 'text')
    return sources.theirs
  }

  private source(side: JsonSide, node: Node): string {
    const source = sourceOf(side.text, node)
    return side.text.includes('\r') === this.layout.eol.includes('\r')
      ? source
      : source.replace(/\r\n?|\n/g, this.layout.eol)
  }

  /** Whichever side ticked or reopened the task wins over one that only changed its word for being open. */
  private tick(values: Sides<Value>): string | undefined {
    const done = mapSides(values, (value) => isDone(value?.node))
    const oursWins = done.ours !== done.base || meaningOf(values.theirs) === meaningOf(values.base)
    const winner = oursWins ? values.ours : values.theirs
    return winner && this.source(winner.side, winner.node)
  }

  private member(owners: Sides<Value>, values: Sides<Value>, key: string, spot: Spot): string | undefined {
    const { ours, theirs } = values
    if (owners.ours?.node.type === 'array') {
      const isTask = owners.ours.node === owners.ours.side.list
      if (isTask && !this.context.keeps(key)) return undefined
      if (ours && theirs) return this.value(values, isTask ? { taskId: key, key: null } : spot, false)
      const only = isTask || !values.base ? (ours ?? theirs) : undefined
      return only && this.source(only.side, only.node)
    }
    const is = (keys: readonly string[]): boolean =>
      isProperty(owners.ours, key, keys) || isProperty(owners.theirs, key, keys)
    if (spot.taskId !== null && is(KEYS.done)) return this.tick(values)
    if (isStamp(key)) return pick(mapSides(values, (value) => value && this.source(value.side, value.node)))
    const field = Object.entries(NAMED_FIELDS).find(([, keys]) => is(keys))?.[0] ?? key
    const list = ours?.side.list
    const holdsTasks = Boolean(theirs && list && (list === ours.node || list.parent?.parent === ours.node))
    return this.value(values, { ...spot, key: spot.key ?? field }, holdsTasks)
  }

  private members(owners: Sides<Value>, { side, node }: NonNullable<Value>, spot: Spot): string {
    const children = mapSides(owners, childrenOf)
    const places = new Map((node.children ?? []).map((child, from) => [child, from]))
    const members = new Map<string, Member>()
    for (const key of new Set([...children.ours.keys(), ...children.theirs.keys()])) {
      const values = mapSides(children, (all) => all.get(key))
      const source = this.member(owners, values, key, spot)
      if (source === undefined) continue
      const own = values.ours?.node
      const holder = node.type === 'object' ? own?.parent : own
      const name = own && holder ? side.text.slice(holder.offset, own.offset) : `${JSON.stringify(key)}: `
      members.set(key, { source: node.type === 'object' ? name + source : source, from: holder && places.get(holder) })
    }
    const keys = mapSides(children, (all) => [...all.keys()])
    const merged = mergeOrder(keys, (key) => members.has(key)).flatMap((key) => members.get(key) ?? [])
    const text = rewriteMembers(side.text.slice(0, node.offset + node.length), node, merged, this.layout)
    return text.slice(node.offset)
  }
}

/** Merges by key and by task, and keeps our bytes wherever our value stays. `taskId` owns a file that is a spec. */
export function mergeJson(
  sides: Sides<JsonSide | null> & { ours: JsonSide },
  context: MergeContext,
  taskId: string | null = null,
): string {
  const { text, root, list } = sides.ours
  const values = mapSides<JsonSide | null, Value>(sides, (side) => (side ? { side, node: side.root } : undefined))
  const source = new JsonMerge(layoutOf(text), context).value(values, { taskId, key: null }, list !== undefined)
  return source === undefined ? text : replaceNode(text, root, source)
}

export const jsonSide = (file: string, text: string): JsonSide => ({ text, root: parseJson(file, text) })
