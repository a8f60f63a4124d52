import { z } from 'zod'

/** The formats in which Nightloop can start a plan. */
export const StartingFormat = z.enum(['agent', 'prd', 'features', 'checklist', 'prompt'])
export type StartingFormat = z.infer<typeof StartingFormat>

/** Plans that another tool starts, and Nightloop works on where they are. */
export const ToolFormat = z.enum([
  'spec-kit',
  'kiro',
  'openspec',
  'task-master',
  'backlog',
  'beads',
  'ralphex',
  'ralphy',
])
export type ToolFormat = z.infer<typeof ToolFormat>

/** In order of preference when a repository has several plans and no choice is saved. */
export const PlanFormat = z.enum([
  ...StartingFormat.exclude(['prompt']).options,
  ...ToolFormat.options,
  'prompt',
  'issues',
])
export type PlanFormat = z.infer<typeof PlanFormat>

export const Task = z.object({
  id: z.string(),
  title: z.string(),
  description: z.string(),
  criteria: z.array(z.string()),
  steps: z.array(z.string()),
  /** Lower runs first; words such as "high" and "P0" are mapped to numbers. */
  priority: z.number().nullable(),
  dependsOn: z.array(z.string()),
  done: z.boolean(),
  /** Optional tasks are never picked and do not block completion. */
  optional: z.boolean(),
  /** The heading or category that the task stands under. */
  section: z.string().nullable(),
  specFile: z.string().nullable(),
  line: z.number(),
  /** The task that this one is nested in. */
  parent: z.string().nullable().default(null),
  /** A phase or group. It starts when the required tasks of every lower stage are done. */
  stage: z.number().nullable().default(null),
  /** Whether it may run beside other tasks. Null where the plan does not say. */
  parallel: z.boolean().nullable().default(null),
  /** More that the plan says about how to do it, for the agent to read. */
  details: z.string().default(''),
  /** The page of an issue. */
  url: z.string().optional(),
})
export type Task = z.infer<typeof Task>

export const TaskFields = Task.pick({
  title: true,
  description: true,
  criteria: true,
  steps: true,
  priority: true,
  dependsOn: true,
})
export type TaskFields = z.infer<typeof TaskFields>

/** Every path of a plan is relative to the project folder and uses forward slashes. */
export const PlanLocation = z.object({ format: PlanFormat, file: z.string() })
export type PlanLocation = z.infer<typeof PlanLocation>

export const PlanDocument = z.object({
  role: z.enum(['prd', 'summary', 'spec', 'prompt', 'steering', 'log', 'guide']),
  file: z.string(),
  exists: z.boolean(),
})
export type PlanDocument = z.infer<typeof PlanDocument>

export const Plan = PlanLocation.extend({
  /** In file order. */
  tasks: z.array(Task),
  /** The task fields that this plan can store. */
  fields: z.array(TaskFields.keyof()),
  documents: z.array(PlanDocument),
  /** The branch that the plan asks to be worked on. */
  branch: z.string().nullable(),
  /** A feature list that does not exist yet: the first iteration builds it from the spec. */
  needsInitializer: z.boolean(),
  /** The first line of a merge conflict that was left in the file. */
  conflictLine: z.number().nullable().default(null),
})
export type Plan = z.infer<typeof Plan>

export const PlanProblem = z.object({
  kind: z.enum(['missing', 'invalid', 'too-large']),
  file: z.string().nullable(),
  line: z.number().nullable(),
  /** Complete in itself: names the file, the line and the fix. */
  message: z.string(),
})
export type PlanProblem = z.infer<typeof PlanProblem>

export const PlanWarning = z.object({
  kind: z.enum(['cycle', 'missing-dependency', 'nothing-checkable', 'too-big', 'duplicate-id', 'conflict-markers']),
  taskId: z.string(),
  message: z.string(),
})
export type PlanWarning = z.infer<typeof PlanWarning>

/** Dependencies to add to a task. */
export const TaskLink = Task.pick({ id: true, dependsOn: true })
export type TaskLink = z.infer<typeof TaskLink>

const TaskDraft = TaskFields.partial().required({ title: true })
const taskIds = z.array(z.string())

/** Edits name tasks, not positions in a file, so that they apply to whatever the agent has written meanwhile. */
export const PlanEdit = z.discriminatedUnion('type', [
  /** `before: null` appends. */
  z.object({ type: z.literal('add'), tasks: z.array(TaskDraft).min(1), before: z.string().nullable() }),
  /** `seen` holds the values that the user started from; a field that has changed since is a conflict. */
  z.object({ type: z.literal('update'), id: z.string(), fields: TaskFields.partial(), seen: TaskFields.partial() }),
  z.object({ type: z.literal('add-dependencies'), links: z.array(TaskLink) }),
  z.object({ type: z.literal('set-done'), ids: taskIds, done: z.boolean() }),
  z.object({ type: z.literal('move'), ids: taskIds, before: z.string().nullable() }),
  z.object({ type: z.literal('duplicate'), id: z.string() }),
  z.object({ type: z.literal('split'), id: z.string(), parts: z.array(TaskDraft).min(2) }),
  z.object({ type: z.literal('delete'), ids: taskIds }),
  z.object({ type: z.literal('reset') }),
])
export type PlanEdit = z.infer<typeof PlanEdit>
