import { join, posix } from 'node:path'
import type { TopicEvent } from '@shared/contract'
import { NightloopError } from '@shared/errors'
import { mergedText, mergeTexts } from '@shared/merge-text'
import type { PlanDocument } from '@shared/model/plan'
import type { Checkout } from '@main/engine'
import { exists, overlayFiles, readPlan } from '@main/adapters/plans'
import { editedForm, storedForm } from './stored-text'

/** A prompt file that the settings name stands in for the plan's own, as it does in a run. */
export function documentsOf(checkout: Checkout): PlanDocument[] {
  const plan = checkout.plan.shown
  const { prompt } = checkout.settings()
  if (!plan || prompt === null) return plan?.documents ?? []
  const others = plan.documents.filter(({ role, file }) => file !== prompt && (role !== 'prompt' || file === plan.file))
  return [...others, { role: 'prompt', file: prompt, exists: exists(checkout.plan.files(), prompt) }]
}

/** One that would be listed if it existed counts too, so that unsaved text can bring back a spec that was deleted. */
export function requireDocument(checkout: Checkout, file: string): void {
  const holds = (documents: PlanDocument[]): boolean => documents.some((document) => document.file === file)
  if (holds(documentsOf(checkout))) return
  const plan = checkout.plan.shown
  const created = plan && readPlan(overlayFiles(checkout.plan.files(), { [file]: '' }), plan)
  if (created && 'plan' in created && holds(created.plan.documents)) return
  throw new NightloopError('not-found', `${file} is not one of this plan’s documents.`)
}

export function readDocument(checkout: Checkout, file: string): TopicEvent<'document'> {
  try {
    const stored = checkout.plan.files().read(file)
    return { text: stored && editedForm(stored), problem: null }
  } catch (error) {
    if (error instanceof NightloopError) return { text: null, problem: error.message }
    throw error
  }
}

/** The document's folder and those above it, since any of them may be made or replaced. */
export function foldersAbove(checkout: Checkout, file: string): string[] {
  const names = posix.dirname(file).split('/')
  return [...new Set([checkout.path, ...names.map((_, depth) => join(checkout.path, ...names.slice(0, depth + 1)))])]
}

export async function saveDocument(checkout: Checkout, file: string, base: string, text: string): Promise<void> {
  requireDocument(checkout, file)
  const texts: Record<string, string> = {}
  // The merge waits for its turn among the plan's writes, so that it sees the file as the write will find it.
  await checkout.plan.save(texts, (files) => {
    const stored = files.read(file)
    const merge = mergeTexts(text, base, stored === null ? base : editedForm(stored))
    if (merge.conflicts.length > 0) {
      throw new NightloopError('conflict', `${file} changed in the lines that you edited. Choose what to keep.`)
    }
    texts[file] = storedForm(mergedText(merge), stored ?? '')
  })
}
