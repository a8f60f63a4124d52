import { NightloopError } from '@shared/errors'
import type { DraftFile, DraftTarget, Proposal } from '@shared/model/draft'
import type { Repo } from '../engine/repo/repo'
import { BLANK_RECORD } from '../engine/repo/task-records'
import type { Edited } from '../plans'
import { addedToPlan, asNewPlan } from './draft-files'

function placed(repo: Repo, proposal: Proposal, target: DraftTarget): Edited & { file: string } {
  const files = repo.plan.files()
  if (target === 'existing') {
    const plan = repo.plan.require()
    return { ...addedToPlan(files, plan, proposal), file: plan.file }
  }
  const { plan, problem } = repo.plan.refresh()
  if (problem && problem.kind !== 'missing') throw new NightloopError('plan-error', problem.message)
  if (plan?.fields.length) {
    throw new NightloopError('conflict', `This repository has a plan, ${plan.file}. Add the draft to that one.`)
  }
  return asNewPlan(files, target, proposal)
}

export function previewDraft(repo: Repo, proposal: Proposal, target: DraftTarget): DraftFile[] {
  const files = repo.plan.files()
  return Object.keys(placed(repo, proposal, target).texts).map((file) => ({ file, isNew: files.read(file) === null }))
}

export async function writeDraft(repo: Repo, proposal: Proposal, target: DraftTarget): Promise<DraftFile[]> {
  const written = previewDraft(repo, proposal, target)
  const earlier = new Set(target === 'existing' ? repo.plan.require().tasks.map(({ id }) => id) : [])
  const { file, texts, tasks } = placed(repo, proposal, target)
  if (target === 'existing') {
    await repo.plan.edit((files, plan) => addedToPlan(files, plan, proposal))
  } else {
    // Placing it again refuses a plan that has appeared meanwhile.
    await repo.plan.save(texts, () => placed(repo, proposal, target))
    const chosen = repo.savedSettings().plan !== null || repo.plan.reading.candidates.length > 1
    if (chosen) repo.update({ settings: { ...repo.record.settings, plan: file } })
  }
  // A new task inherits nothing from a deleted one that had its id.
  for (const { id } of tasks) {
    if (!earlier.has(id) && repo.tasks.get(file, id) !== BLANK_RECORD) repo.tasks.update(file, id, BLANK_RECORD)
  }
  return written
}
