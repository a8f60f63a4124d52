import { UnsavedEntry } from '@shared/contract/forms'

/** A key for each entry, so that tabs never write over each other's. */
const PREFIX = 'nightloop.unsaved.'

/** Holds an entry in the browser until the engine has it, which covers a reload in mid-word and an outage. */
export function journal(entry: UnsavedEntry): void {
  try {
    localStorage.setItem(PREFIX + entry.key, JSON.stringify(entry))
  } catch {
    // The browser's storage is full. The entry is still sent, and an older one must not come back in its place.
    localStorage.removeItem(PREFIX + entry.key)
  }
}

export function clearJournal(key: string): void {
  localStorage.removeItem(PREFIX + key)
}

export function readJournal(): UnsavedEntry[] {
  adoptOlderStorage()
  return Object.keys(localStorage)
    .filter((name) => name.startsWith(PREFIX))
    .map((name) => JSON.parse(localStorage.getItem(name) ?? '') as UnsavedEntry)
}

export const documentKey = (repoId: string, file: string): string => `document ${repoId} ${file}`

/** Version 0.1.0 kept unsaved text in the browser alone, under two keys. */
function adoptOlderStorage(): void {
  const take = <T>(name: string): [string, T][] => {
    const stored = JSON.parse(localStorage.getItem(name) ?? '{}') as { state?: Record<string, T> }
    localStorage.removeItem(name)
    return Object.entries(stored.state ?? {})
  }
  const documents = take<Record<string, unknown>>('nightloop.documents').flatMap(([repoId, files]) =>
    Object.entries(files).map(([file, edit]) => [documentKey(repoId, file), edit] as const),
  )
  for (const [key, value] of [...take('nightloop.drafts'), ...documents])
    journal({ key, json: JSON.stringify(value), at: 0 })
}
