import { create } from 'zustand'
import type { TopicEvent } from '@shared/contract'
import { UnsavedEntry } from '@shared/contract/forms'
import { failureOf } from '@shared/errors'
import { client, follow } from './client'
import { clearJournal, journal, readJournal } from './unsaved-journal'

/** The least time between two writes, so that typing in a long document does not flood the connection. */
const PAUSE_MS = 200

/** By key, what is typed and not yet saved: the data folder's entries, with this page's unsent ones on top. */
export const useUnsavedValues = create<Record<string, unknown>>(() => ({}))
/** No form opens before this, since it would start from nothing and write over what is kept. */
export const useUnsavedLoaded = create<boolean>(() => false)

const unsent = new Map<string, UnsavedEntry>()
let isSending = false
let lastProblem: string | null = null
let report: (problem: string) => void

function valuesOf(entries: UnsavedEntry[]): Record<string, unknown> {
  return Object.fromEntries(entries.map(({ key, json }) => [key, json === null ? undefined : JSON.parse(json)]))
}

async function send(): Promise<void> {
  if (isSending) return
  isSending = true
  try {
    while (unsent.size > 0) {
      // Removals first: they may be what makes room for the rest.
      for (const entry of [...unsent.values()].sort((a, b) => (a.json?.length ?? 0) - (b.json?.length ?? 0))) {
        await client.call('unsaved.set', entry)
        if (unsent.get(entry.key) !== entry) continue
        unsent.delete(entry.key)
        clearJournal(entry.key)
      }
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS))
    }
    lastProblem = null
  } catch (error) {
    // What is left goes with the next change, or the next snapshot.
    const { code, message } = failureOf(error)
    if (code !== 'disconnected' && message !== lastProblem)
      report(`Your unsaved text is kept in this window only. ${message}`)
    lastProblem = message
  } finally {
    isSending = false
  }
}

/** `undefined` discards it. */
export function setUnsaved(key: string, value: unknown): void {
  if (useUnsavedValues.getState()[key] === value) return
  const entry = { key, json: value === undefined ? null : JSON.stringify(value), at: Date.now() }
  useUnsavedValues.setState({ [key]: value })
  unsent.set(key, entry)
  journal(entry)
  void send()
}

function receive({ isSnapshot, entries }: TopicEvent<'unsaved'>): void {
  if (!isSnapshot) return useUnsavedValues.setState(valuesOf(entries.filter(({ key }) => !unsent.has(key))))
  for (const { key, at } of entries) {
    // It was typed again elsewhere while this page was away.
    if (at > (unsent.get(key)?.at ?? Infinity) && unsent.delete(key)) clearJournal(key)
  }
  useUnsavedValues.setState(valuesOf([...entries, ...unsent.values()]), true)
  useUnsavedLoaded.setState(true, true)
  void send()
}

/** Follows the data folder's unsaved text for the life of the page. */
export function watchUnsaved(onProblem: (problem: string) => void): void {
  report = onProblem
  for (const entry of readJournal()) unsent.set(entry.key, entry)
  follow('unsaved', {}, receive, ({ code }) => {
    // An older engine has no such topic, and the journal is then all there is.
    if (code !== 'disconnected') receive({ isSnapshot: true, entries: [] })
  })
}
