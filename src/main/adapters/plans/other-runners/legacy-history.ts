import { createReadStream, createWriteStream } from 'node:fs'
import { mkdir, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { text as readText } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import stripAnsi from 'strip-ansi'
import type { CallOutput } from '@shared/contract'
import type { OldIteration } from '@shared/contract/planning'
import { NightloopError } from '@shared/errors'
import type { Plan } from '@shared/model/plan'
import { diskFiles, pathInside, writePlanFiles } from '../disk'
import { exists, type PlanFiles } from '../files'
import { historyFolder, isInAgentFolder } from '../formats/agent'
import { localStamp } from './local-stamp'

/** An escape sequence that starts this close to a chunk's end may go on in the next chunk. */
const MAX_ESCAPE_CHARS = 4096
const MAX_SHOWN_BYTES = 512 * 1024
const TRANSCRIPT_NAME = /^ITERATION-(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)-(\d+)\.txt$/

const keepsHistory = (plan: Plan): boolean => plan.format === 'agent' && isInAgentFolder(plan.file)

function runPrefix(runStartedAt: Date): string {
  const { date, time } = localStamp(runStartedAt)
  return `ITERATION-${date.replaceAll('-', '')}-${time}-`
}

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
  if (!keepsHistory(plan)) return
  const folder = historyFolder(plan.file)
  const dir = pathInside(projectDir, folder)
  await mkdir(dir, { recursive: true })
  const ignoreFile = `${folder}/.gitignore`
  if (!exists(diskFiles(projectDir), ignoreFile)) await writePlanFiles(projectDir, { [ignoreFile]: '*\n' })

  const target = join(dir, `${runPrefix(runStartedAt)}${n}.txt`)
  // The agent can write here, so whatever has this name is replaced and never written through.
  await rm(target, { force: true })
  await pipeline(
    createReadStream(rawTranscriptFile, 'utf8'),
    withoutEscapes,
    createWriteStream(target, { flags: 'wx' }),
  )
}

/** The transcripts of runs other than ours, newest first. */
export function listLegacyHistory(files: PlanFiles, plan: Plan, ourRunStarts: Date[]): OldIteration[] {
  if (!keepsHistory(plan)) return []
  const ours = new Set(ourRunStarts.map(runPrefix))
  const transcripts = files.list(historyFolder(plan.file)).flatMap((name) => {
    const started = new Date(name.replace(TRANSCRIPT_NAME, '$1-$2-$3T$4:$5:$6'))
    const iteration = TRANSCRIPT_NAME.exec(name)?.[7]
    if (!iteration || Number.isNaN(started.getTime()) || ours.has(runPrefix(started))) return []
    return [{ name, runStartedAt: started.toISOString(), iteration: Number(iteration) }]
  })
  return transcripts.sort((a, b) => b.runStartedAt.localeCompare(a.runStartedAt) || b.iteration - a.iteration)
}

/** A transcript as plain text; of a long one, the end. */
export async function readLegacyTranscript(
  projectDir: string,
  plan: Plan,
  name: string,
): Promise<CallOutput<'plan.oldTranscript'>> {
  const file = `${historyFolder(plan.file)}/${name}`
  const path = TRANSCRIPT_NAME.test(name) ? pathInside(projectDir, file) : null
  const stats = path === null ? null : await stat(path).catch(() => null)
  if (path === null || !stats?.isFile()) throw new NightloopError('not-found', `There is no transcript at ${file}.`)
  const start = Math.max(0, stats.size - MAX_SHOWN_BYTES)
  return { text: stripAnsi(await readText(createReadStream(path, { start }))), cut: start > 0 }
}
