import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { CallOutput } from '@shared/contract'
import { DAY_MS } from '@shared/format'
import type { DiskUse } from '@shared/model/review'
import type { Slot } from '../storage/documents'
import { HistoryQueries } from '../storage/history-queries'
import { TRANSCRIPT_FILES } from '../terminal/transcript'
import type { ReviewHost } from './host'
import { folderOf, nameOf, reposIn } from './lookup'
import { compressStored, removeStored } from './transcripts/stored-file'

type Chore = 'compressed' | 'pruned'

/** Iterations that began before this time have been dealt with. */
export const doneUntil = (host: ReviewHost, chore: Chore): Slot<string> => host.store.documents.slot(`transcripts-${chore}-until`)

/** Touches transcripts only: verdicts, evidence and prompts stay. */
export async function applyRetention(host: ReviewHost, signal: AbortSignal): Promise<CallOutput<'retention.run'>> {
  const { pruneAfterDays, compressAfterDays } = host.settings()
  const sweep = async (chore: Chore, days: number | null, treat: (file: string) => Promise<boolean>): Promise<number> => {
    if (days === null || signal.aborted) return 0
    const [slot, from] = [doneUntil(host, chore), doneUntil(host, chore).load() ?? '']
    let until = new Date(Date.now() - days * DAY_MS).toISOString()
    let count = 0
    for (const row of new HistoryQueries(host.store).startedBetween(from, until)) {
      if (row.verdict === null) {
        until = row.startedAt < until ? row.startedAt : until
        continue
      }
      const dir = folderOf(host, row)
      const treated = await Promise.all(Object.values(TRANSCRIPT_FILES).map((name) => treat(join(dir, name))))
      if (treated.includes(true)) count++
      if (signal.aborted) return count
    }
    if (until > from) slot.save(until)
    return count
  }
  const pruned = await sweep('pruned', pruneAfterDays, removeStored)
  return { pruned, compressed: await sweep('compressed', compressAfterDays, compressStored) }
}

export async function measureDiskUse(host: ReviewHost, searchIndex: string): Promise<DiskUse> {
  const databaseBytes = async (file: string): Promise<number> => (await bytesIn(file)) + (await bytesIn(`${file}-wal`))
  const repos = reposIn(host).map(async (repo) => ({
    repoId: repo.id,
    name: nameOf(repo),
    transcriptBytes: await bytesIn(host.iterationsDir(repo.id)),
  }))
  return {
    repos: await Promise.all(repos),
    databaseBytes: await databaseBytes(host.store.db.name),
    searchBytes: await databaseBytes(searchIndex),
  }
}

async function bytesIn(path: string): Promise<number> {
  const stats = await stat(path).catch(() => null)
  if (!stats?.isDirectory()) return stats?.size ?? 0
  let bytes = 0
  for (const name of await readdir(path)) bytes += await bytesIn(join(path, name))
  return bytes
}
