import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { NightloopError } from '@shared/errors'
import type { Plan } from '@shared/model/plan'
import {
  NO_FILES,
  overlayFiles,
  planPaths,
  readPlan,
  recordFiles,
  type PlanFiles,
  type Texts,
} from '@main/adapters/plans'
import type { Slot } from '@main/adapters/storage/documents'
import type { Checkout } from '../checkout/checkout'
import { readProjectPlan } from '../plan/plan-reading'
import { isLarge, runJob } from '../plan/plan-worker'

// The project's plan is the one in the folder that the user added. A worktree works on a copy, and the two are merged by
// task and field from what they last had in common: into the worktree before each iteration, and back with its commits.

/** Every file of a plan, its documents included. */
export interface PlanCopy {
  plan: Plan
  texts: Texts
}

export const filesOf = (texts: Texts): PlanFiles => overlayFiles(NO_FILES, texts)

/** Null where it is missing or cannot be read. Ticks that an agent has made and not had accepted are left out. */
export function copyPlan(checkout: Checkout, file: string | null): PlanCopy | null {
  const accepted = checkout.plan.accepted.value
  const unsettled = checkout.state.value.kind !== 'clean' && accepted.plan?.file === file
  return unsettled ? withDocuments(checkout.plan.files(), accepted) : copyOnDisk(checkout, file)
}

/** As `copyPlan`, with whatever an agent has written. */
export function copyOnDisk(checkout: Checkout, file: string | null): PlanCopy | null {
  const shown = checkout.plan.reading
  return withDocuments(checkout.plan.files(), shown.plan?.file === file ? shown : readProjectPlan(checkout.path, file))
}

/** The plan that these texts hold. Its tasks keep the ids that they have in `earlier`. */
export function copyWith(earlier: Plan, texts: Texts): PlanCopy {
  const read = recordFiles(filesOf(texts))
  const result = readPlan(read.files, earlier, earlier.tasks)
  const copy = 'plan' in result && withDocuments(read.files, { plan: result.plan, texts: read.texts })
  if (!copy)
    throw new NightloopError(
      'plan-error',
      'problem' in result ? result.problem.message : `${earlier.file} cannot be read.`,
    )
  return copy
}

/** All the files of `ours`, once the changes from `base` to `theirs` have been made on it. */
export async function mergeCopies(base: Texts, { plan, texts }: PlanCopy, theirs: Texts): Promise<Texts> {
  const merged = await runJob('merge', { plan, base, ours: texts, theirs }, isLarge(plan))
  return Object.fromEntries(Object.entries({ ...texts, ...merged }).filter(([, text]) => text !== null))
}

function withDocuments(files: PlanFiles, { plan, texts }: { plan: Plan | null; texts: Texts }): PlanCopy | null {
  if (!plan) return null
  try {
    const documents = plan.documents.map(({ file }) => [file, files.read(file)] as const)
    return {
      plan,
      texts: Object.fromEntries([...documents, ...Object.entries(texts)].filter(([, text]) => text !== null)),
    }
  } catch (error) {
    if (error instanceof NightloopError) return null
    throw error
  }
}

/** The plan's files as a commit or a snapshot holds them. */
export async function planTextsAt(
  { reader, location: { prefix } }: Checkout,
  tree: string,
  plan: Plan,
): Promise<Texts> {
  const roots = planPaths(plan).map((path) => prefix + path)
  const found = await reader.readUnder(tree, roots, (path) => !path.slice(prefix.length).includes('/history/'))
  return Object.fromEntries([...found].map(([path, text]) => [path.slice(prefix.length), text]))
}

/** What the worktree's copy and the project's plan last had in common. */
export function commonPlanOf({ id, services }: Checkout): Slot<Texts> {
  return services.store.documents.slot(`common-plan:${id}`, z.record(z.string(), z.string().nullable()))
}

/** A worktree from format 1 has none saved. Its first checkpoint holds the copy that it was given. */
export async function commonTexts(worktree: Checkout, own: PlanCopy): Promise<Texts> {
  const saved = commonPlanOf(worktree).load()
  if (saved) return saved
  const first = worktree.services.store.iterations.first(worktree.id)?.base.tree
  return first && (await worktree.reader.hasObject(first)) ? planTextsAt(worktree, first, own.plan) : own.texts
}

/** Brings a worktree's copy up to the project's plan. To the loop these are the user's edits. */
export async function syncPlan(worktree: Checkout): Promise<void> {
  const { parent } = worktree
  const { plan } = worktree.plan.reading
  // A lane gets its plan with the tip that it starts from.
  if (!parent || !plan || worktree.lane) return
  await parent.plan.refresh()
  const [theirs, own] = [copyPlan(parent, plan.file), copyPlan(worktree, plan.file)]
  // A file that names another branch now holds the next feature's plan.
  if (!theirs || !own || theirs.plan.branch !== plan.branch) return
  const common = await commonTexts(worktree, own)
  if (isDeepStrictEqual(common, theirs.texts)) return
  await worktree.plan.change({ kind: 'merge', base: common, theirs: theirs.texts })
  commonPlanOf(worktree).save(theirs.texts)
}
