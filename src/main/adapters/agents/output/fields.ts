// The CLIs change their events between versions, so a field of the wrong type reads as absent and never throws.

export type Fields = Record<string, unknown>

export function fields(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {}
}

export function items(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(fields) : []
}

export function text(value: unknown): string {
  return typeof value === 'string' ? value : ''
}

export function amount(value: unknown): number | null {
  return typeof value === 'number' && Number.isFinite(value) && value >= 0 ? value : null
}

/** Null when none of the values is an amount. */
export function total(...values: unknown[]): number | null {
  const amounts = values.map(amount).filter((value) => value !== null)
  return amounts.length ? amounts.reduce((sum, value) => sum + value) : null
}

/** Null for anything but a JSON object. */
export function parseFields(json: string): Fields | null {
  if (!json.startsWith('{') || !json.endsWith('}')) return null
  try {
    return JSON.parse(json) as Fields
  } catch {
    return null
  }
}
