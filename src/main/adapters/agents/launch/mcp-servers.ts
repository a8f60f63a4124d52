import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import type { AgentRequest } from '../agent'
import { type Fields, fields } from '../output/fields'

/** Only the servers are taken from the user's `file`: the rest of it can hold a key, hooks or other projects' history. */
export async function usersMcpServers({ userHome, readOnly }: AgentRequest, file: string): Promise<Fields> {
  if (!userHome || readOnly) return {}
  const settings = await readFile(join(userHome, file), 'utf8').catch(() => '')
  return fields(fields(parse(settings)).mcpServers)
}
