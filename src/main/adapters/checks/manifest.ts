import { parse } from 'jsonc-parser'
import { parse as parseToml } from 'smol-toml'

export function recordOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {}
}

/** As much of a package.json as can be read. */
export function parseManifest(text: string | null | undefined): Record<string, unknown> {
  try {
    return recordOf(parse((text ?? '').trimStart()))
  } catch {
    // Nested too deeply for the parser's stack.
    return {}
  }
}

/** Empty if the file is invalid, as the tool that reads it will then fail its own check. */
export function tomlOf(text: string): Record<string, unknown> {
  try {
    return parseToml(text, { integersAsBigInt: 'asNeeded' })
  } catch {
    return {}
  }
}

export function scriptsOf(text: string | null | undefined): Map<string, string> {
  const entries = Object.entries(recordOf(parseManifest(text).scripts))
  return new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'))
}
