import { NightloopError } from '@shared/errors'
import type { DraftFile, DraftTarget, Proposal } from '@shared/model/draft'
import type { Checkout } from '@main/engine'
import type { Edited } from '@main/adapters/plans'
import { addedToPlan, asNewPlan } from './draft-files'

function placed(checkout: Checkout, proposal: Proposal, target: DraftTarget): Edited & { file: string } {
  const files = checkout.plan.files()
  if (target === 'existing') {
    const plan = checkout.plan.lastRead()
    return { ...addedToPlan(files, plan, proposal), file: plan.file }
  }
  const { plan, problem } = checkout.plan.reading
  if (problem && problem.kind !== 'missing') throw new NightloopError('plan-error', problem.message)
  if (plan?.fields.length) {
    throw new NightloopError('conflict', `This repository has a plan, ${plan.file}. Add the draft to that one.`)
  }
  return asNewPlan(files, target, proposal)
}

export async function previewDraft(checkout: Checkout, proposal: Proposal, target: DraftTarget): Promise<DraftFile[]> {
  await checkout.plan.refresh()
  const files = checkout.plan.files()
  return Object.keys(placed(checkout, proposal, target).texts).map((file) => ({
    file,
    isNew: files.read(file) === null,
  }))
}

export async function writeDraft(checkout: Checkout, proposal: Proposal, target: DraftTarget): Promise<DraftFile[]> {
  const written = await previewDraft(checkout, proposal, target)
  const earlier = new Set(target === 'existing' ? checkout.plan.lastRead().tasks.map(({ id }) => id) : [])
  const { file, texts, tasks } = placed(checkout, proposal, target)
  if (target === 'existing') {
    await checkout.plan.edit((files, plan) => addedToPlan(files, plan, proposal))
  } else {
    // Placing it again refuses a plan that has appeared meanwhile.
    await checkout.plan.save(texts, () => placed(checkout, proposal, target))
    const chosen = checkout.savedSettings().plan !== null || checkout.plan.reading.candidates.length > 1
    if (chosen) await checkout.update({ settings: { ...checkout.record.settings, plan: file } })
  }
  // A new task inherits nothing from a deleted one that had its id.
  for (const { id } of tasks) {
    if (!earlier.has(id)) checkout.project.tasks.forget({ file, branch: checkout.plan.shown?.branch ?? null }, id)
  }
  return written
}
