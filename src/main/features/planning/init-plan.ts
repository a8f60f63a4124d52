import { statSync } from 'node:fs'
import type { CallOutput } from '@shared/contract'
import { NightloopError } from '@shared/errors'
import type { PlanFormat } from '@shared/model/plan'
import { diskFiles, exists, findPlans, readPlan, startingFiles, writePlanFiles } from '@main/adapters/plans'

/** Writes those starting files of a format that the folder lacks. */
export async function initPlan(dir: string, format: PlanFormat): Promise<CallOutput<'plan.init'>> {
  if (statSync(dir, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new NightloopError('usage', `${dir} is a file. Name a folder for the plan.`)
  }
  const files = diskFiles(dir)
  const starting = startingFiles(format)
  // Beside a plan that exists, wherever it is, a second one or a stray spec would only confuse.
  const existing = findPlans(files).find((location) => location.format === format)
  if (existing) {
    const result = readPlan(files, existing)
    const documents = 'plan' in result ? result.plan.documents.filter((doc) => doc.exists) : []
    const kept = [existing.file, ...documents.map((doc) => doc.file)].filter((file) => exists(files, file))
    return { written: [], kept: [...new Set(kept)] }
  }
  // Reading as well as listing, because on macOS and Windows prompt.md would replace PROMPT.md.
  const kept = Object.keys(starting).filter((file) => exists(files, file) || files.read(file) !== null)
  const missing = Object.entries(starting).filter(([file]) => !kept.includes(file))
  await writePlanFiles(dir, Object.fromEntries(missing))
  return { written: missing.map(([file]) => file), kept }
}
