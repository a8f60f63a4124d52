import { readPlainFile } from '../process/plain-file'

const MAX_FILE_BYTES = 2 ** 20

/** Reads text from a place that the agent can write, so a link, a pipe or a huge file reads as empty. */
export function readAgentFile(path: string): string {
  return readPlainFile(path, MAX_FILE_BYTES)?.content.toString().trim() ?? ''
}
