import type { z } from 'zod'
import { messageOf, NightloopError } from '@shared/errors'
import { DAY_MS } from '@shared/format'
import { parsePlainly } from '@shared/plain-issues'
import { duration, type ValueKind } from './value-kinds'

interface Naming {
  /** Both the key of `config` and the flag of `run`. */
  name: string
  short?: string
  help: string
  /** `run` has no flag for it. */
  savedOnly?: true
}

/** A row for every field, so that a new setting does not compile until the command knows it. */
export type SettingsTable<S> = {
  [Field in keyof S]: Naming &
    (NonNullable<S[Field]> extends (infer Item)[]
      ? { each: ValueKind<Item> }
      : { one: ValueKind<NonNullable<S[Field]>> })
}

export interface Setting extends Naming {
  field: string
  kind: ValueKind<unknown>
  /** It takes several values, or its flag several times. */
  isList: boolean
  defaultValue: unknown
  /** Throws a usage error that calls the setting `label`. */
  parse(typed: string[], label: string): unknown
  /** One entry for each value; none for an unset one. */
  format(value: unknown): string[]
}

export function settingsOf<S extends object>(table: SettingsTable<S>, schema: z.ZodObject, defaults: S): Setting[] {
  const rows = Object.entries<Naming & ({ each: ValueKind<unknown> } | { one: ValueKind<unknown> })>(table as never)
  return rows.map(([field, row]) => {
    const isList = 'each' in row
    const kind = isList ? row.each : row.one
    return {
      ...row,
      field,
      kind,
      isList,
      defaultValue: defaults[field as keyof S],
      parse(typed, label) {
        if (!isList && typed.length > 1) refuse(label, typed.join(' '), 'give one value, in quotes if it has spaces')
        const values = typed.map((one) => parseValue(kind, one, label))
        const checked = parsePlainly(schema.shape[field] as z.ZodType, isList ? values : values[0])
        if (checked.success) return checked.data
        return refuse(label, typed.join(' '), fixFor(checked.error.issues[0], kind))
      },
      format: (value) => (value === null ? [] : [value].flat().map((one) => kind.format(one))),
    }
  })
}

export function parseValue<T>(kind: ValueKind<T>, typed: string, label: string): T {
  try {
    return kind.parse(typed)
  } catch (error) {
    return refuse(label, typed, messageOf(error))
  }
}

function refuse(label: string, typed: string, fix: string): never {
  // What follows NAME= may be a secret, given where only a variable's name belongs.
  throw new NightloopError('usage', `${label} cannot be “${typed.replace(/=.+/s, '=…')}”: ${fix}.`)
}

function fixFor(issue: z.core.$ZodIssue | undefined, kind: ValueKind<unknown>): string {
  if (issue?.code === 'too_small' && issue.origin === 'number') {
    return `use ${issue.inclusive ? 'at least' : 'more than'} ${kind.format(issue.minimum)}`
  }
  if (issue?.code === 'too_big' && issue.origin === 'number') {
    const most = Number(issue.maximum)
    return `use at most ${kind.format(kind === duration && most > DAY_MS ? most - (most % DAY_MS) : most)}`
  }
  return issue?.message ?? 'use another value'
}
