import type { Node } from 'jsonc-parser'
import type { Field } from '../editing/editor'
import { propertyOf, scalarOf } from './parse'
import { fieldProperty } from './task-list'
import { isDone, KEYS, priorityOf } from './vocabulary'

/** Open, but not what a fresh or reopened task would be called. */
const UNDER_WAY = /progress|block|doing|active|wip|fail|skip|cancel|defer|review/i

/** The way a file writes things, learned from its entries, so that what we write looks like the rest. */
export class Habits {
  private readonly doneValues = new Map<string, unknown>()

  constructor(private readonly models: Node[]) {}

  private values(keys: readonly string[]): Node[] {
    return this.models.flatMap((model) => propertyOf(model, keys)?.value ?? [])
  }

  /** The key under which entries hold this field, if any does. */
  keyOf(field: Field): string | undefined {
    for (const model of this.models) {
      const property = fieldProperty(model, field)
      if (property) return property.key
    }
    return undefined
  }

  doneKey(): string {
    return this.models.map((model) => propertyOf(model, KEYS.done)?.key).find(Boolean) ?? KEYS.done[0]
  }

  doneValue(key: string, done: boolean): unknown {
    const question = `${key} ${done}`
    if (!this.doneValues.has(question)) {
      const words = this.values([key]).filter((value) => value.type === 'string')
      const usual = words.find((word) => isDone(word) === done && !UNDER_WAY.test(word.value as string))
      const fallback = key.toLowerCase() !== 'status' ? done : done ? 'done' : 'pending'
      this.doneValues.set(question, usual?.value ?? fallback)
    }
    return this.doneValues.get(question)
  }

  /** Returns the function that spells a priority as the file does: 1, "P1" or "high". */
  priorities(): (priority: number) => unknown {
    const values = this.values(KEYS.priority)
    const spellings = new Map(values.map((value) => [priorityOf(value), value.value as unknown]))
    const lettered = /^P\d/.test(scalarOf(values[0]) ?? '')
    return (priority) => spellings.get(priority) ?? (lettered ? `P${priority}` : priority)
  }

  /** An id as the file writes it, which for some is as a number. */
  idValue(id: string): string | number {
    const numeric = propertyOf(this.models[0], KEYS.id)?.value.type === 'number'
    return numeric && String(Number(id)) === id ? Number(id) : id
  }

  /** Returns the function that gives the next id in the file's series, or null where entries have no ids. */
  idSeries(): (() => string) | null {
    const ids = this.values(KEYS.id).map((value) => scalarOf(value) ?? '')
    if (ids.length === 0) return null
    const numbered = ids.flatMap((id) => {
      const digits = /\d{1,12}$/.exec(id)?.[0]
      return digits ? [{ prefix: id.slice(0, -digits.length), digits }] : []
    })
    const { prefix, digits } = numbered.at(-1) ?? { prefix: 'TASK-', digits: '0' }
    const series = numbered.filter((id) => id.prefix === prefix)
    const width = series.some((id) => id.digits.startsWith('0')) ? digits.length : 1
    let last = series.reduce((highest, id) => Math.max(highest, Number(id.digits)), 0)
    return () => prefix + String(++last).padStart(width, '0')
  }
}
