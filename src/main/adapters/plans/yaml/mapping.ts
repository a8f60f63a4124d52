import { isMap, isNode, parseDocument, stringify } from 'yaml'
import { splitLines } from '@shared/text'
import type { Parts } from '../merging/outline'

const KEY = /^["']?([\p{L}_][^:#"'\r\n]*?)["']?[ \t]*:(?=\s|$)/u

/** Cuts a block mapping, in plain unindented text, into the lines of each key. Comments stay with the key above. */
export function splitKeys(mapping: string): Parts {
  const parts: Parts = new Map()
  let key = ''
  for (const line of splitLines(mapping)) {
    key = KEY.exec(line)?.[1] ?? key
    parts.set(key, (parts.get(key) ?? '') + line)
  }
  return parts
}

export const joinKeys = (parts: Parts): string => [...parts.values()].join('')

/** Sets one key of such a mapping, adding it last if it is new. Every other line and all comments stay. */
export function setKey(mapping: string, key: string, value: unknown): string {
  const parts = splitKeys(mapping)
  const old = parts.get(key) ?? ''
  const { contents } = parseDocument(old)
  const node = isMap(contents) ? contents.items[0]?.value : undefined
  const written = value === undefined ? '' : stringify({ [key]: value }, { lineWidth: 0 }).trimEnd()
  const valueEnd = isNode(node) ? old.slice(0, node.range[1]).trimEnd().length : old.length
  const after = old.slice(valueEnd) || '\n'
  // A comment at the end of the line would become part of a value that spans lines.
  const rest = written === '' || written.includes('\n') ? after.replace(/^[ \t]*(?=#)/, '\n') : after
  return joinKeys(parts.set(key, written === '' ? rest.replace(/^[ \t]*\n/, '') : written + rest))
}

/** Merges know the key that holds the tick as `done`. */
export function withDoneKey(parts: Parts, key: string): Parts {
  return new Map([...parts].map(([name, text]) => [name === key ? 'done' : name === 'done' ? 'done:' : name, text]))
}

export const textOf = (value: unknown): string =>
  ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : ''
