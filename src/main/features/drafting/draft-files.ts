import { posix } from 'node:path'
import { NightloopError } from '@shared/errors'
import type { DraftFormat, DraftTask, Proposal } from '@shared/model/draft'
import type { Plan, PlanDocument, PlanLocation } from '@shared/model/plan'
import { editedForm, storedForm } from '../documents/stored-text'
import {
  type Edited,
  editPlan,
  findPlans,
  makeEdit,
  NO_FILES,
  overlayFiles,
  type PlanFiles,
  readPlan,
  startingFiles,
  type Texts,
} from '@main/adapters/plans'

const MAX_NAME_CHARS = 50

function planAt(files: PlanFiles, location: PlanLocation | undefined): Plan {
  const result = location && readPlan(files, location)
  if (result && 'plan' in result) return result.plan
  throw new NightloopError('plan-error', result?.problem.message ?? 'The starting files hold no plan.')
}

function withTasks(files: PlanFiles, plan: Plan, tasks: DraftTask[]): Edited {
  if (tasks.length === 0) throw new NightloopError('usage', 'The draft has no tasks. Add one.')
  const add = (idOf: (key: string) => string[]): Edited =>
    makeEdit(files, plan, {
      type: 'add',
      before: null,
      tasks: tasks.map(({ title, description, criteria, dependsOn }) => ({
        title,
        description,
        criteria: criteria.filter((criterion) => criterion.trim() !== ''),
        dependsOn: dependsOn.flatMap(idOf),
      })),
    })
  // A first pass tells which ids the plan gives them.
  const earlier = new Set(plan.tasks.map(({ id }) => id))
  const added = add(() => []).tasks.filter(({ id }) => !earlier.has(id))
  return add((key) => added.filter((_, index) => tasks[index]?.key === key).map(({ id }) => id))
}

/** A free name, at which the plan will list one more PRD. */
function besidePrd(files: PlanFiles, plan: Plan, title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['feature']
  const name = `prd-${[...words.join('-')].slice(0, MAX_NAME_CHARS).join('')}`
  const home = posix.dirname(plan.file)
  const folder = plan.format === 'prd' ? 'tasks' : posix.join(home, plan.format === 'agent' ? 'prd' : 'specs')
  let file = `${folder}/${name}.md`
  for (let n = 2; files.read(file) !== null; n++) file = `${folder}/${name}-${n}.md`
  return file
}

function withDocuments(files: PlanFiles, plan: Plan, { title, summary, prd }: Proposal): Texts {
  const starting = startingFiles(plan.format)
  const fileOf = (role: PlanDocument['role']): string | undefined =>
    plan.documents.find((document) => document.role === role)?.file
  const isUnwritten = (file: string): boolean => [null, '', starting[file]].includes(files.read(file))
  const [prdFile, summaryFile] = [fileOf('prd'), fileOf('summary')]
  const texts: Texts = {}
  if (summaryFile && summary && isUnwritten(summaryFile)) texts[summaryFile] = `# Project summary\n\n${summary}\n`
  if (prd.trim() === '') return texts
  if (prdFile && isUnwritten(prdFile)) return { ...texts, [prdFile]: prd }
  if (!prdFile || plan.format !== 'features') return { ...texts, [besidePrd(files, plan, title)]: prd }
  // A feature list has one spec, so that one grows.
  const spec = files.read(prdFile) ?? ''
  return { ...texts, [prdFile]: storedForm(`${editedForm(spec)}\n${prd}`, spec) }
}

/** The files that add a draft to a plan. Whatever someone has written stays. */
export function addedToPlan(files: PlanFiles, plan: Plan, proposal: Proposal): Edited {
  const { texts, tasks } = withTasks(files, plan, proposal.tasks)
  return { texts: { ...withDocuments(files, plan, proposal), ...texts }, tasks }
}

/** The starting files of a format, without their sample task. */
function emptyPlan(format: DraftFormat): { location: PlanLocation; texts: Texts } {
  const starting = startingFiles(format)
  const files = overlayFiles(NO_FILES, starting)
  const plan = planAt(files, findPlans(files)[0])
  const ids = plan.tasks.map(({ id }) => id)
  return {
    location: plan,
    texts: { ...starting, ...(ids.length > 0 && editPlan(files, plan, { type: 'delete', ids })) },
  }
}

/** The files of a new plan that holds a draft. Those of its documents that the project has already are kept. */
export function asNewPlan(files: PlanFiles, format: DraftFormat, proposal: Proposal): Edited & { file: string } {
  const { location, texts: empty } = emptyPlan(format)
  if (files.read(location.file) !== null) {
    throw new NightloopError('conflict', `${location.file} exists already. Add to that plan, or choose another format.`)
  }
  const missing = Object.entries(empty).filter(([file, text]) => text !== null && files.read(file) === null)
  const started = overlayFiles(files, Object.fromEntries(missing))
  const { texts, tasks } = addedToPlan(started, planAt(started, location), proposal)
  // The plan's own file comes last, so that nothing reads it before its specs are there.
  const { [location.file]: list = null, ...rest } = { ...Object.fromEntries(missing), ...texts }
  return { file: location.file, texts: { ...rest, [location.file]: list }, tasks }
}
