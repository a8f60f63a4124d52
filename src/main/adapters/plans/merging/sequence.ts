import { diffArrays } from 'diff'
import type { Sides } from './sides'

/** A sequence holds lines and keys. A key stands for a task or a property, and no plan has a NUL of its own. */
export const keyToken = (key: string): string => `\0${key}\n`
export const keyOf = (token: string): string | null => (token.startsWith('\0') ? token.slice(1, -1) : null)

const isKey = (token = ''): boolean => token.startsWith('\0')
const isBlank = (token: string): boolean => token.trim() === ''
const isBreak = (token: string): boolean => /^\s*([-=*_]{3,}\s*)?$/.test(token)
const isBullet = (token: string): boolean => /^([-*+]|\d+[.)])\s/.test(token)
const levelOf = (token = ''): number => /^#+(?=\s)/.exec(token)?.[0].length ?? 0

interface Changes {
  kept: Set<number>
  /** By the index of the base token that they stand before. */
  added: Map<number, string[]>
}

/** An entry that begins like its neighbour comes out of a diff cut in the middle. This slides it up to its heading. */
function slideUp({ kept, added }: Changes, base: string[]): void {
  for (const [at, tokens] of [...added]) {
    if (levelOf(tokens.find((token) => !isBlank(token))) > 0 || !kept.has(at)) continue
    for (let by = 1; by < tokens.length && kept.has(at - by) && !added.has(at - by); by++) {
      if (base[at - by] !== tokens.at(-by)) break
      if (levelOf(base[at - by]) === 0) continue
      added.delete(at)
      added.set(at - by, [...tokens.slice(-by), ...tokens.slice(0, -by)])
      break
    }
  }
}

function changesOf(base: string[], side: string[], ignored: ReadonlySet<string>): Changes {
  const indexes = [...base.keys()].filter((index) => !ignored.has(base[index] ?? ''))
  const changes: Changes = { kept: new Set(), added: new Map() }
  const without = (tokens: string[]): string[] => tokens.filter((token) => !ignored.has(token))
  let passed = 0
  let at = 0
  for (const { added, removed, value } of diffArrays(without(base), without(side))) {
    if (added) {
      changes.added.set(at, [...(changes.added.get(at) ?? []), ...value])
      continue
    }
    for (const index of removed ? [] : indexes.slice(passed, passed + value.length)) {
      changes.kept.add(index)
      at = index + 1
    }
    passed += value.length
  }
  slideUp(changes, base)
  return changes
}

/** Cuts added tokens into what was written as one: a key, a heading with its text, a paragraph or a bullet. */
function entriesOf(tokens: string[]): string[][] {
  const hasBreaks = tokens.some(isBreak)
  const entries: string[][] = []
  let first: string | undefined
  let blanks: string[] = []
  const starts = (token: string, previous: string): boolean => {
    if (first === undefined || isKey(token) || isKey(first)) return true
    if (levelOf(first) > 0) return levelOf(token) > 0 && levelOf(token) <= levelOf(first)
    if (isBreak(token) || /^\s/.test(token)) return false
    return levelOf(token) > 0 || (isBullet(token) ? isBullet(first) : !hasBreaks || isBreak(previous))
  }
  for (const [index, token] of tokens.entries()) {
    if (isBlank(token)) {
      blanks.push(token)
      continue
    }
    if (starts(token, tokens[index - 1] ?? '')) {
      entries.push([])
      first = token
    }
    entries.at(-1)?.push(...blanks, token)
    blanks = []
  }
  if (entries.length === 0) return [blanks]
  entries.at(-1)?.push(...blanks)
  return entries
}

const coreOf = (entry: string[]): string[] =>
  entry.slice(
    entry.findIndex((token) => !isBlank(token)),
    entry.findLastIndex((token) => !isBlank(token)) + 1,
  )

function placesOf(tokens: string[], run: string[]): number[] {
  return [...tokens.keys()].filter((at) => run.every((token, offset) => tokens[at + offset] === token))
}

/** Puts their entries among those that we added at the same place: after ours, and only if we lack them. */
function weave(ours: string[], theirs: string[], weHave: (run: string[]) => boolean): string[] {
  const woven: string[] = []
  let rest = ours
  const pass = (count: number): void => {
    for (const token of rest.slice(0, count)) woven.push(token)
    rest = rest.slice(count)
  }
  for (const entry of entriesOf(theirs)) {
    const core = coreOf(entry)
    const here = core.length > 0 ? placesOf(rest, core)[0] : undefined
    if (here !== undefined) pass(here + core.length)
    else if (isKey(core[0])) {
      // A task stops short of our new text, which may be the heading of another section.
      const text = rest.findIndex((token) => !isKey(token) && !isBlank(token))
      pass(rest.slice(0, text === -1 ? undefined : text).findLastIndex(isKey) + 1)
      woven.push(...entry)
    } else if (core.length === 0 || !weHave(core)) {
      pass(rest.length)
      for (const token of entry) woven.push(token)
    }
  }
  return [...woven, ...rest]
}

/**
 * Makes their additions, moves and removals on our sequence. It never conflicts: what both added is kept, once.
 * Every key given belongs in the result, so the caller leaves out those that do not.
 */
export function mergeSequence(sides: Sides<string[]>, { removes = true } = {}): string[] {
  const { ours, theirs } = sides
  const [ourTokens, theirTokens] = [new Set(ours), new Set(theirs)]
  const base = sides.base.filter((token) => !isKey(token) || (ourTokens.has(token) && theirTokens.has(token)))
  const their = changesOf(base, theirs, new Set())
  const our = changesOf(base, ours, new Set([...their.added.values()].flat().filter(isKey)))
  const staying = (index: number): string[] =>
    our.kept.has(index) && (their.kept.has(index) || !removes) ? base.slice(index, index + 1) : []
  const places = [...base.keys(), base.length]
  const old = places.flatMap(staying)
  const mine = places.flatMap((index) => [...(our.added.get(index) ?? []), ...staying(index)])
  const weHave = (run: string[]): boolean => {
    const count = placesOf(mine, run).length
    return count > placesOf(old, run).length || count >= placesOf(theirs, run).length
  }
  return places.flatMap((index) => {
    const [ourNew = [], theirNew] = [our.added.get(index), their.added.get(index)]
    return [...(theirNew ? weave(ourNew, theirNew, weHave) : ourNew), ...staying(index)]
  })
}

/** The order of the keys that `keeps` accepts. */
export function mergeOrder(sides: Sides<string[]>, keeps: (key: string) => boolean): string[] {
  const tokens = (keys: string[]): string[] => keys.filter(keeps).map(keyToken)
  const merged = mergeSequence({ base: tokens(sides.base), ours: tokens(sides.ours), theirs: tokens(sides.theirs) })
  return merged.flatMap((token) => keyOf(token) ?? [])
}
