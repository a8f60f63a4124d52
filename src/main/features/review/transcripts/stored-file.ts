import { open, readFile, rename, rm, writeFile, type FileHandle } from 'node:fs/promises'
import { promisify } from 'node:util'
import { gunzip, gzip } from 'node:zlib'

/** A compressed file is a row of gzip members, each of this much text, so that any part can be read by itself. */
const BLOCK_BYTES = 1024 * 1024

/** `starts` holds where each member begins, and last the compressed size. */
interface BlockIndex {
  size: number
  starts: number[]
}

/** A transcript's file as it stood when opened, whether plain or compressed. */
export interface StoredFile {
  size: number
  read(start: number, end: number): Promise<Buffer>
  close(): Promise<void>
}

const packedName = (file: string): string => `${file}.gz`
const indexName = (file: string): string => `${file}.gz.index`

export async function openStored(file: string): Promise<StoredFile | null> {
  const plain = await openIfPresent(file)
  if (plain) {
    const { size } = await plain.stat()
    return { size, read: (start, end) => readRange(plain, start, Math.min(end, size)), close: () => plain.close() }
  }
  const index = await readFile(indexName(file), 'utf8').then((text) => JSON.parse(text) as BlockIndex, orNull)
  const packed = index && (await openIfPresent(packedName(file)))
  return packed && unpacking(packed, index)
}

/** The plain file goes last, so a death at any point loses nothing. False when there was nothing to do. */
export async function compressStored(file: string): Promise<boolean> {
  const plain = await openIfPresent(file)
  if (!plain) return false
  const draft = `${packedName(file)}.part`
  try {
    const { size } = await plain.stat()
    const starts = [0]
    const packed = await open(draft, 'w', 0o600)
    try {
      for (let start = 0; start < size; start += BLOCK_BYTES) {
        const member = await promisify(gzip)(await readRange(plain, start, Math.min(size, start + BLOCK_BYTES)))
        await packed.writeFile(member)
        starts.push((starts.at(-1) ?? 0) + member.length)
      }
      await packed.sync()
    } finally {
      await packed.close()
    }
    await writeFile(indexName(file), JSON.stringify({ size, starts } satisfies BlockIndex))
    await rename(draft, packedName(file))
  } finally {
    await plain.close()
    await rm(draft, { force: true })
  }
  await rm(file)
  return true
}

/** False when there was nothing to remove. */
export async function removeStored(file: string): Promise<boolean> {
  const removed = [file, indexName(file), packedName(file)].map((name) => rm(name).then(() => true, orNull))
  return (await Promise.all(removed)).includes(true)
}

function unpacking(packed: FileHandle, { size, starts }: BlockIndex): StoredFile {
  let latest: { number: number; text: Buffer } | undefined
  const block = async (number: number): Promise<Buffer> => {
    if (latest?.number !== number) {
      latest = {
        number,
        text: await promisify(gunzip)(await readRange(packed, starts[number] ?? 0, starts[number + 1] ?? 0)),
      }
    }
    return latest.text
  }
  return {
    size,
    async read(start, end) {
      const pieces: Buffer[] = []
      for (let number = Math.floor(start / BLOCK_BYTES); number * BLOCK_BYTES < Math.min(end, size); number++) {
        const base = number * BLOCK_BYTES
        pieces.push((await block(number)).subarray(Math.max(0, start - base), end - base))
      }
      return Buffer.concat(pieces)
    },
    close: () => packed.close(),
  }
}

async function readRange(handle: FileHandle, start: number, end: number): Promise<Buffer> {
  const { buffer, bytesRead } = await handle.read({
    buffer: Buffer.allocUnsafe(Math.max(0, end - start)),
    position: start,
  })
  return buffer.subarray(0, bytesRead)
}

function openIfPresent(file: string): Promise<FileHandle | null> {
  return open(file).catch(orNull)
}

function orNull(error: NodeJS.ErrnoException): null {
  if (error.code === 'ENOENT') return null
  throw error
}
