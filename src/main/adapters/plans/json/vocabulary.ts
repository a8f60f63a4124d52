import type { Node } from 'jsonc-parser'
import { type Property, propertyOf, scalarOf } from './parse'

/** The names that real plans give each thing. The first is used where a file shows no habit of its own. */
export const KEYS = {
  list: ['userStories', 'tasks', 'features', 'stories', 'items'],
  id: ['id', 'taskId'],
  title: ['title', 'name', 'description', 'task', 'feature', 'summary'],
  description: ['description'],
  criteria: ['acceptanceCriteria', 'criteria', 'passCriteria', 'acceptance', 'dod', 'validation'],
  steps: ['steps'],
  priority: ['priority'],
  dependsOn: ['dependencies', 'dependsOn', 'depends', 'blockedBy'],
  done: ['passes', 'complete', 'completed', 'done', 'passed', 'pass', 'status'],
  notes: ['notes'],
  section: ['category', 'phase'],
  spec: ['specFilePath', 'spec', 'specFile', 'file'],
  /** The text of a step or criterion that is an object. */
  itemText: ['description', 'text', 'title', 'name', 'criterion', 'id', 'step'],
} as const

const DONE_WORDS = new Set(['true', 'yes', 'done', 'complete', 'completed', 'pass', 'passed', 'passing', 'closed'])
const DONE_SIGN = /^[1✓✔✅☑√]\uFE0F?$/u
const PRIORITY_WORDS = new Map(
  Object.entries({ critical: 0, urgent: 0, highest: 0, high: 1, medium: 2, normal: 2, low: 3, lowest: 4 }),
)

export const isDone = (node: Node | undefined): boolean => meansDone(node?.value)

export function meansDone(value: unknown): boolean {
  const word = String(value).normalize('NFKC').toLowerCase()
  return DONE_WORDS.has(word.replace(/[^\p{L}]/gu, '')) || DONE_SIGN.test(word.trim())
}

/** 2, "2", "P2", "P2-Medium" and "medium" are all 2. */
export function priorityOf(node: Node | undefined): number | null {
  if (node?.type === 'number') return Number.isFinite(node.value) ? (node.value as number) : null
  return priorityIn(scalarOf(node) ?? '')
}

/** For the tools that know only these three. */
export const priorityWord = (priority: number): string => (priority <= 1 ? 'high' : priority < 3 ? 'medium' : 'low')

export function priorityIn(words: string): number | null {
  const text = words.trim().toLowerCase()
  const digits = /^p?(-?\d{1,9}(?:\.\d+)?)/.exec(text)?.[1]
  return digits === undefined ? (PRIORITY_WORDS.get(/[a-z]+/.exec(text)?.[0] ?? '') ?? null) : Number(digits)
}

export function itemTextOf(item: Node): string {
  return scalarOf(item) ?? scalarOf(propertyOf(item, KEYS.itemText)?.value) ?? ''
}

/** A list of strings or objects, or one string standing for a list. */
export function textsOf(node: Node | undefined): string[] {
  const items = node?.type === 'array' ? (node.children ?? []) : node ? [node] : []
  return items.map(itemTextOf).filter((text) => text.trim() !== '')
}

export function dependenciesOf(node: Node | undefined): string[] {
  const ids = node?.type === 'string' ? (node.value as string).split(',') : textsOf(node)
  return [...new Set(ids.map((id) => id.trim()).filter((id) => !/^(none|n\/a|-|)$/i.test(id)))]
}

/** An entry's description, unless that is what serves as its title. */
export function descriptionProperty(entry: Node): Property | undefined {
  const description = propertyOf(entry, KEYS.description)
  return description === propertyOf(entry, KEYS.title) ? undefined : description
}
