import type { CallInput, CallOutput } from '@shared/contract'
import { NightloopError } from '@shared/errors'
import type { Engine } from '@main/engine'
import { listHistory } from '../history'
import { folderOf, iterationOf } from '../lookup'
import { asText } from './as-text'
import { readPage } from './entries'

/** A page of a transcript for a terminal or a pipe. That of a running iteration ends where it has got to. */
export async function readLog(
  engine: Engine,
  { repoId, from, ...input }: CallInput<'transcript.text'>,
): Promise<CallOutput<'transcript.text'>> {
  const iteration = input.iteration ?? listHistory(engine, { repoId, withWorktrees: true, limit: 1 }).rows[0]?.iteration
  if (iteration === undefined) throw new NightloopError('not-found', 'No iteration has run here yet.')
  const page = await readPage(folderOf(engine, iterationOf(engine, { repoId, iteration })), { from }, false)
  if (page.missing) throw new NightloopError('not-found', page.missing)
  return { iteration, text: page.entries.map(asText).join(''), next: page.next }
}
