import { readdir, readFile, stat } from 'node:fs/promises'
import { join, posix } from 'node:path'
import { NightloopError } from '@shared/errors'
import type { Image } from '@shared/model/diff'
import type { Iteration } from '@shared/model/iteration'
import type { Engine } from '@main/engine'
import type { IterationKey } from '@main/adapters/storage/history-queries'
import { hasAll, iterationOf, readerOf, repoOf } from '../lookup'
import { isImage, MAX_IMAGE_BYTES, toImage } from './images'
import { workTreeFile } from './work-tree-file'

const MAX_SCREENSHOTS = 100
/** From the project folder. These are often ignored by git, and so in no checkpoint. */
const SCREENSHOT_FOLDERS = ['.agent/screenshots', 'screenshots', 'verification', '.playwright-mcp']
const SCREENSHOT_PATH = /screenshot|(^|\/)(verification|\.playwright-mcp)\//i

export async function listScreenshots(engine: Engine, iteration: Iteration): Promise<string[]> {
  const [saved, loose] = await Promise.all([inCheckpoint(engine, iteration), onDisk(engine, iteration)])
  return [...new Set([...saved, ...loose])].sort().slice(0, MAX_SCREENSHOTS)
}

export async function readScreenshot(engine: Engine, key: IterationKey, path: string): Promise<Image> {
  const iteration = iterationOf(engine, key)
  const reader = readerOf(engine, iteration.repoId)
  if (reader && iteration.after && (await inCheckpoint(engine, iteration)).includes(path)) {
    const [entry] = await reader.entries(iteration.after.tree, [path])
    const content = entry && entry.bytes <= MAX_IMAGE_BYTES && (await reader.readBlobs([entry.id])).get(entry.id)
    if (content) return toImage(path, content)
  } else if ((await onDisk(engine, iteration)).includes(path)) {
    const file = await workTreeFile(repoOf(engine, iteration.repoId).location, path)
    if (file && (await stat(file)).size <= MAX_IMAGE_BYTES) return toImage(path, await readFile(file))
  }
  throw new NightloopError('not-found', `${path} cannot be shown: it was replaced or removed, or is over 8 MB.`)
}

async function inCheckpoint(engine: Engine, { repoId, before, after }: Iteration): Promise<string[]> {
  const reader = readerOf(engine, repoId)
  if (!reader || !after || !(await hasAll(reader, [before.tree, after.tree]))) return []
  return (await reader.changes(before.tree, after.tree))
    .filter(({ status, path }) => status !== 'deleted' && isImage(path) && SCREENSHOT_PATH.test(path))
    .map(({ path }) => path)
}

/** Images last written while the iteration ran. */
async function onDisk(engine: Engine, { repoId, startedAt, endedAt }: Iteration): Promise<string[]> {
  const { location } = repoOf(engine, repoId)
  const [from, to] = [Date.parse(startedAt), endedAt ? Date.parse(endedAt) : Infinity]
  const found: string[] = []
  for (const folder of SCREENSHOT_FOLDERS.map((name) => location.prefix + name)) {
    const names = await readdir(join(location.topDir, folder)).catch(() => [])
    await Promise.all(
      names.filter(isImage).map(async (name) => {
        const path = posix.join(folder, name)
        const file = await workTreeFile(location, path)
        const modified = file ? (await stat(file)).mtimeMs : NaN
        if (modified >= from && modified <= to) found.push(path)
      }),
    )
  }
  return found
}
