import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import type { CallOutput } from '@shared/contract'
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@shared/format'
import type { DiskUse } from '@shared/model/review'
import { SerialQueue, type Engine } from '@main/engine'
import type { Slot } from '@main/adapters/storage/documents'
import { HistoryQueries } from '@main/adapters/storage/history-queries'
import { TRANSCRIPT_FILES } from '@main/adapters/terminal/transcript'
import { folderOf, nameOf, reposIn } from '../lookup'
import { compressStored, removeStored } from './stored-file'

type Chore = 'compressed' | 'pruned'

/** Iterations that began before this time have been dealt with. */
export const doneUntil = (engine: Engine, chore: Chore): Slot<string> =>
  engine.store.documents.slot(`transcripts-${chore}-until`, z.string())

/** Applies the settings soon after the start and then every hour. Returns the way to apply them at once. */
export function keepTidy(engine: Engine): () => Promise<CallOutput<'retention.run'>> {
  const queue = new SerialQueue()
  const tidy = (): Promise<CallOutput<'retention.run'>> => queue.run(() => applyRetention(engine))
  const quietly = (): void =>
    void tidy().catch((err: unknown) => engine.log.warn({ err }, 'Old transcripts could not be tidied'))
  const timers = [setTimeout(quietly, MINUTE_MS).unref(), setInterval(quietly, HOUR_MS).unref()]
  engine.closers.push(() => queue.run(() => timers.forEach(clearTimeout)))
  return tidy
}

/** Touches transcripts only: verdicts, evidence and prompts stay. */
async function applyRetention(engine: Engine): Promise<CallOutput<'retention.run'>> {
  const signal = engine.closing
  const { pruneAfterDays, compressAfterDays } = engine.settings.value
  const sweep = async (
    chore: Chore,
    days: number | null,
    treat: (file: string) => Promise<boolean>,
  ): Promise<number> => {
    if (days === null || signal.aborted) return 0
    const [slot, from] = [doneUntil(engine, chore), doneUntil(engine, chore).load() ?? '']
    let until = new Date(Date.now() - days * DAY_MS).toISOString()
    let count = 0
    for (const row of new HistoryQueries(engine.store).startedBetween(from, until)) {
      if (row.verdict === null) {
        until = row.startedAt < until ? row.startedAt : until
        continue
      }
      const dir = folderOf(engine, row)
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

export async function measureDiskUse(engine: Engine, searchIndex: string): Promise<DiskUse> {
  const databaseBytes = async (file: string): Promise<number> => (await bytesIn(file)) + (await bytesIn(`${file}-wal`))
  const repos = reposIn(engine).map(async (repo) => ({
    repoId: repo.id,
    name: nameOf(repo),
    transcriptBytes: await bytesIn(join(engine.folders.transcripts, repo.id)),
  }))
  return {
    repos: await Promise.all(repos),
    databaseBytes: await databaseBytes(engine.folders.database),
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
