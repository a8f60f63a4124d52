import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '@shared/format'
import { type AgentChoice, AgentId } from '@shared/model/agent'
import { type Schedule, Webhook } from '@shared/model/settings'

/** How a setting's value is typed and shown. `parse` throws what was expected instead; the schema checks the range. */
export interface ValueKind<T> {
  /** Its stand-in in help. */
  placeholder: string
  parse(text: string): T
  format(value: T): string
}

function expected(what: string): never {
  throw new Error(`use ${what}`)
}

export function text(placeholder: string): ValueKind<string> {
  return { placeholder, parse: (typed) => (typed.trim() ? typed : expected('some text')), format: String }
}

/** May be empty. */
export const argument: ValueKind<string> = { placeholder: 'ARG', parse: String, format: String }

export function choice<T extends string>(options: readonly T[]): ValueKind<T> {
  return {
    placeholder: options.length > 4 ? 'NAME' : options.join('|'),
    parse: (typed) =>
      options.find((option) => option === typed.trim().toLowerCase()) ?? expected(`one of ${options.join(', ')}`),
    format: String,
  }
}

export const toggle: ValueKind<boolean> = {
  placeholder: 'on|off',
  parse: (typed) => /^(on|true|yes)$/i.test(typed) || (/^(off|false|no)$/i.test(typed) ? false : expected('on or off')),
  format: (value) => (value ? 'on' : 'off'),
}

function numeric(placeholder: string, pattern: RegExp, example: string): ValueKind<number> {
  return { placeholder, parse: (typed) => Number(pattern.exec(typed.trim())?.[1] ?? expected(example)), format: String }
}

export const whole = numeric('N', /^(-?\d+)$/, 'a whole number, such as 10')
export const decimal = numeric('N', /^(\d*\.?\d+)$/, 'a number, such as 1.5')
export const dollars = numeric('USD', /^\$?(\d*\.?\d+)$/, 'an amount of dollars, such as 2.50')
export const percent = numeric('PERCENT', /^(\d+)%?$/, 'a whole percentage, such as 30')

export const tokens: ValueKind<number> = {
  placeholder: 'N',
  parse(typed) {
    const [, amount, unit] =
      /^(\d+$|\d*\.?\d+(?=[km]))([km]?)$/i.exec(typed.trim()) ?? expected('a count, such as 500000, 500k or 2M')
    return Math.round(Number(amount) * (unit ? (/k/i.test(unit) ? 1e3 : 1e6) : 1))
  },
  format: String,
}

const UNIT_MS = { d: DAY_MS, h: HOUR_MS, m: MINUTE_MS, s: SECOND_MS, ms: 1 }
const DURATION_PART = /(\d+(?:\.\d+)?)(ms|s|m|h|d)/g

export const duration: ValueKind<number> = {
  placeholder: 'D',
  parse(typed) {
    const compact = typed.toLowerCase().replaceAll(' ', '')
    if (!compact || compact.replace(DURATION_PART, '')) expected('a duration with its unit, such as 90s, 15m or 2h')
    const parts = [...compact.matchAll(DURATION_PART)]
    return Math.round(parts.reduce((ms, [, amount, unit]) => ms + Number(amount) * UNIT_MS[unit as 'ms'], 0))
  },
  format(ms) {
    const [unit, size] = Object.entries(UNIT_MS).find(([, size]) => ms >= size && ms % size === 0) ?? ['s', SECOND_MS]
    return `${ms / size}${unit}`
  },
}

export const clockTime: ValueKind<string> = {
  placeholder: 'HH:MM',
  parse: (typed) =>
    /^([01]?\d|2[0-3]):[0-5]\d$/.exec(typed.trim())?.[0].padStart(5, '0') ?? expected('HH:MM, such as 06:30'),
  format: String,
}

export const clockRange: ValueKind<{ from: string; to: string }> = {
  placeholder: 'HH:MM-HH:MM',
  parse(typed) {
    const [, from = '', to = ''] =
      /^([\d:]+)[-–]([\d:]+)$/.exec(typed.trim()) ?? expected('two times, such as 22:00-06:30')
    return { from: clockTime.parse(from), to: clockTime.parse(to) }
  },
  format: ({ from, to }) => `${from}-${to}`,
}

const DAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat']

/** "mon", or "fri-mon", which runs over the weekend. */
function daysIn(range: string): number[] {
  const [first = 0, last = first] = range.split('-').map((day) => DAYS.indexOf(choice(DAYS).parse(day)))
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, offset) => (first + offset) % 7)
}

export const schedule: ValueKind<Schedule> = {
  placeholder: '[DAYS] HH:MM-HH:MM',
  parse(typed) {
    const words = typed.trim().split(/[\s,]+/)
    const hours = clockRange.parse(words.pop() ?? '')
    return { days: [...new Set((words.length > 0 ? words : ['sun-sat']).flatMap(daysIn))].sort(), ...hours }
  },
  format: (value) => `${value.days.map((day) => DAYS[day]).join(',')} ${clockRange.format(value)}`,
}

export const agentChoice: ValueKind<AgentChoice> = {
  placeholder: 'NAME[:MODEL]',
  parse(typed) {
    const [agent = '', ...model] = typed.split(':')
    return { agent: choice(AgentId.options).parse(agent), model: model.join(':') || null }
  },
  format: ({ agent, model }) => (model ? `${agent}:${model}` : agent),
}

/** Whoever has the whole address can post to it, so only its origin is shown. */
export const secretUrl: ValueKind<string> = {
  placeholder: 'URL',
  parse: (typed) => Webhook.shape.url.safeParse(typed).data ?? expected('an http or https address'),
  format: (url) => `${new URL(url).origin}/…`,
}

export const webhook: ValueKind<Webhook> = {
  placeholder: '[KIND=]URL',
  parse(typed) {
    const [, kind = 'json', url = ''] = /^(?:(\w+)=)?(.*)$/s.exec(typed) ?? []
    return { kind: choice(Webhook.shape.kind.options).parse(kind), url: secretUrl.parse(url) }
  },
  format: ({ kind, url }) => `${kind}=${secretUrl.format(url)}`,
}
