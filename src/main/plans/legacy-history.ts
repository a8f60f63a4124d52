import { createReadStream, createWriteStream } from 'node:fs'
import { mkdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import stripAnsi from 'strip-ansi'
import type { Plan } from '@shared/model/plan'
import { diskFiles, pathInside, writePlanFiles } from './disk'
import { exists } from './files'
import { historyFolder } from './formats/agent'
import { localStamp } from './local-stamp'

/** An escape sequence that starts this close to a chunk's end may go on in the next chunk. */
const MAX_ESCAPE_CHARS = 4096

async function* withoutEscapes(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let held = ''
  for await (const chunk of chunks) {
    const text = held + chunk
    const reach = Math.max(text.lastIndexOf('\n'), text.length - MAX_ESCAPE_CHARS)
    const escape = text.indexOf('\u001b', reach)
    const cut = escape === -1 ? text.length : escape
    held = text.slice(cut)
    yield stripAnsi(text.slice(0, cut))
  }
  yield stripAnsi(held)
}

/** Copies a transcript to where the `.agent` script keeps its own. Other formats keep none. */
export async function writeLegacyHistory(
  projectDir: string,
  plan: Plan,
  runStartedAt: Date,
  n: number,
  rawTranscriptFile: string,
): Promise<void> {
  if (plan.format !== 'agent') return
  const folder = historyFolder(plan.file)
  const dir = pathInside(projectDir, folder)
  await mkdir(dir, { recursive: true })
  const ignoreFile = `${folder}/.gitignore`
  if (!exists(diskFiles(projectDir), ignoreFile)) await writePlanFiles(projectDir, { [ignoreFile]: '*\n' })

  const { date, time } = localStamp(runStartedAt)
  const target = join(dir, `ITERATION-${date.replaceAll('-', '')}-${time}-${n}.txt`)
  // The agent can write here, so whatever has this name is replaced and never written through.
  await rm(target, { force: true })
  await pipeline(
    createReadStream(rawTranscriptFile, 'utf8'),
    withoutEscapes,
    createWriteStream(target, { flags: 'wx' }),
  )
}
