import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs'

const MAX_FILE_BYTES = 2 ** 20

/** Reads text from a place that the agent can write, so a link, a pipe or a huge file reads as empty. */
export function readAgentFile(path: string): string {
  let file: number | undefined
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
    const stats = fstatSync(file)
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(file, 'utf8').trim() : ''
  } catch {
    return ''
  } finally {
    if (file !== undefined) closeSync(file)
  }
}
