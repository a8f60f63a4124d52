import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs'
import { lstatOf } from './paths'

export interface PlainFile {
  content: Buffer
  modified: Date
}

/** Reads a file that the agent could have replaced with a link to a secret, or with a pipe. Null unless it is plain. */
export function readPlainFile(file: string, maxBytes = Infinity): PlainFile | null {
  // Windows has no O_NOFOLLOW.
  if (!lstatOf(file)?.isFile()) return null
  let descriptor: number
  try {
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  } catch {
    return null
  }
  try {
    const stats = fstatSync(descriptor)
    if (!stats.isFile() || stats.size > maxBytes) return null
    return { content: readFileSync(descriptor), modified: new Date(Math.floor(stats.mtimeMs)) }
  } finally {
    closeSync(descriptor)
  }
}
