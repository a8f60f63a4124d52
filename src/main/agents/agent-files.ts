import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs'
import { type Fields, parseFields } from './fields'

const MAX_FILE_BYTES = 2 ** 20

/** Reads JSON from a place that the agent can write, so a link, a pipe or a huge file counts as no file. */
export function readAgentJson(path: string): Fields {
  let file: number | undefined
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
    const stats = fstatSync(file)
    return (stats.isFile() && stats.size <= MAX_FILE_BYTES && parseFields(readFileSync(file, 'utf8').trim())) || {}
  } catch {
    return {}
  } finally {
    if (file !== undefined) closeSync(file)
  }
}
