import { parse } from 'jsonc-parser'
import { HOUR_MS } from '@shared/format'

const SECRET_NAME = /token|key|secret|^(access|refresh)$/i
const NOT_A_SECRET = /type|url|uri|expir|last_/i
const STAMP_NAME = /^(expires(_?at)?|expiry_date|last_refresh)$/i
/** Gemini's key store is encrypted, and so all hexadecimal. */
const ENCRYPTED = /^[\da-f:]+$/i
/** A later expiry says nothing of a refresh, and a forged one must not lock new logins out. */
const STAMP_HORIZON_MS = 24 * HOUR_MS
const MAX_DEPTH = 6

interface Contents {
  secrets: Set<string>
  /** Times that rise with each refresh, by their place in the file. */
  stamps: Map<string, number>
}

/** Some CLIs keep their file after a logout or a failed refresh, with the tokens blanked. */
export function holdsLogin(text: string): boolean {
  return contentsOf(text).secrets.size > 0
}

/** Whether `candidate` has only lost secrets that `current` holds, or is from an earlier refresh. */
export function isWorse(candidate: string, current: string, now = Date.now()): boolean {
  const [ours, theirs] = [contentsOf(candidate), contentsOf(current)]
  if (theirs.secrets.size === 0) return false
  if (ours.secrets.size < theirs.secrets.size && [...ours.secrets].every((secret) => theirs.secrets.has(secret)))
    return true
  return [...theirs.stamps].some(
    ([place, stamp]) => stamp < now + STAMP_HORIZON_MS && (ours.stamps.get(place) ?? Infinity) < stamp,
  )
}

function contentsOf(text: string): Contents {
  const contents: Contents = { secrets: new Set(), stamps: new Map() }
  const visit = (value: unknown, path: string[]): void => {
    const name = path.at(-1) ?? ''
    if (typeof value === 'object' && value !== null) {
      if (path.length < MAX_DEPTH) for (const [key, inner] of Object.entries(value)) visit(inner, [...path, key])
    } else if (STAMP_NAME.test(name)) {
      const stamp = typeof value === 'string' ? Date.parse(value) : Number(value)
      if (!Number.isNaN(stamp)) contents.stamps.set(path.join('.'), stamp)
    } else if (typeof value === 'string' && value && isSecret(path)) contents.secrets.add(value)
  }
  if (ENCRYPTED.test(text.trim())) contents.secrets.add(text.trim())
  else visit(parseLeniently(text), [])
  return contents
}

/** Copilot files its tokens under each account's address, so there the parent's name is the one that tells. */
function isSecret(path: string[]): boolean {
  const [name = '', parent = ''] = path.toReversed()
  return name.includes('://') ? SECRET_NAME.test(name + parent) : SECRET_NAME.test(name) && !NOT_A_SECRET.test(name)
}

function parseLeniently(text: string): unknown {
  try {
    return parse(text.trimStart())
  } catch {
    // Nested too deeply for the parser's stack.
    return null
  }
}
