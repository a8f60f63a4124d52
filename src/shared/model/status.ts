import { z } from 'zod'
import { AgentId, Usage } from './agent'
import { InboxItem } from './inbox'
import { Verdict } from './iteration'
import { Plan, PlanFormat, PlanLocation, PlanProblem, PlanWarning } from './plan'
import { RunEnding, WaitReason } from './run'
import { GlobalSettings, SandboxKind } from './settings'

export const RepoState = z.enum(['idle', 'queued', 'running', 'waiting', 'paused', 'needs-you'])
export type RepoState = z.infer<typeof RepoState>

const CurrentIteration = z.object({
  iteration: z.number(),
  taskId: z.string().nullable(),
  title: z.string(),
  attempt: z.number(),
  startedAt: z.string(),
  lastOutputAt: z.string(),
})

export const LaneStatus = z.object({
  lane: z.number(),
  activity: z.string(),
  /** Its work has passed in the lane, and is in the landing queue. */
  landing: z.boolean(),
  current: CurrentIteration.nullable(),
})
export type LaneStatus = z.infer<typeof LaneStatus>

export const ActiveRun = z.object({
  id: z.number(),
  startedAt: z.string(),
  /** Iterations used so far, the running one included. */
  used: z.number(),
  maxIterations: z.number(),
  /** Asked to pause or stop, and not there yet. */
  pausing: z.boolean(),
  stopping: z.boolean(),
  wait: z.object({ reason: WaitReason, until: z.string().nullable() }).nullable(),
  /** With lanes, that of the first lane that has one. */
  current: CurrentIteration.nullable(),
  /** Empty for a run of one task at a time. */
  lanes: z.array(LaneStatus).default([]),
})
export type ActiveRun = z.infer<typeof ActiveRun>

export const RepoStatus = z.object({
  id: z.string(),
  name: z.string(),
  path: z.string(),
  /** The repository that this is a worktree of. */
  parentId: z.string().nullable(),
  /** The ssh host it lives on; null for this machine. */
  machine: z.string().nullable(),
  /** A sample repository worked by the scripted agent. */
  demo: z.boolean(),
  state: RepoState,
  /** The state in a few words: "Running checks", "Waiting for quota", "Needs a decision". */
  activity: z.string(),
  /** Why it cannot run as it is: the folder is gone, or the plan is unreadable. */
  problem: z.string().nullable(),
  /** The folder is gone. */
  missing: z.boolean(),
  format: PlanFormat.nullable(),
  /** Required tasks only. */
  done: z.number(),
  verified: z.number(),
  total: z.number(),
  /** Of the open ones: those that the user holds, and those that wait for an answer or were parked. */
  held: z.number().optional(),
  waiting: z.number().optional(),
  /** Open tasks that are optional. They are in none of the other counts. */
  optional: z.number().optional(),
  /** For a worktree: what it adds to its project's counts, so that a sum over repositories has each task once. */
  adds: z.object({ done: z.number(), verified: z.number(), total: z.number() }).optional(),
  /** The project's steering notes that no accepted iteration has had. `sent`: an agent has it now. */
  steering: z.array(z.object({ id: z.string(), text: z.string(), sent: z.boolean() })).optional(),
  /** When the run that is going stops starting iterations. */
  deadline: z.string().optional(),
  /** Its schedule will not start it until the user confirms that it may run without a sandbox. */
  unconfirmed: z.boolean().optional(),
  /** Its agents that report no cost, so that no dollar budget can count them. */
  unpriced: z.array(z.string()).optional(),
  /** Where a limit ended the last run: what `runs.extend` would allow. */
  extension: z.string().optional(),
  branch: z.string().nullable(),
  /** Those of the active run, or else of the saved settings. */
  agent: AgentId,
  sandbox: SandboxKind,
  run: ActiveRun.nullable(),
  lastEnding: RunEnding.extend({ at: z.string() }).nullable(),
  nextScheduledAt: z.string().nullable(),
  /** Spent tonight. */
  usage: Usage,
  /** The mean working time per finished task tonight. */
  msPerTask: z.number().nullable(),
  /** Grows whenever the repository's history or settings change, so that views know to fetch again. */
  revision: z.number(),
})
export type RepoStatus = z.infer<typeof RepoStatus>

export const Overview = z.object({
  repos: z.array(RepoStatus),
  inbox: z.array(InboxItem),
  settings: GlobalSettings,
  /** When the current night began; null before the first run. */
  nightStartedAt: z.string().nullable(),
  usage: Usage,
  /** Only agents that have reported their quota are listed. */
  quotas: z.array(z.object({ agent: AgentId, used: z.number(), resetsAt: z.string().nullable() })),
  unreviewed: z.number(),
  machines: z.array(z.object({ host: z.string(), connected: z.boolean(), problem: z.string().nullable() })),
})
export type Overview = z.infer<typeof Overview>

/** What Nightloop knows about a task beyond what the plan says. */
export const TaskRecord = z.object({
  attempts: z.number(),
  /** Held by the user, or parked by the loop; neither is picked. */
  held: z.boolean(),
  parked: z.string().nullable(),
  allowTestChanges: z.boolean(),
  model: z.string().nullable(),
  /** Answers and review notes, sent to every later attempt. */
  notes: z.array(z.object({ question: z.string().nullable(), text: z.string(), at: z.string() })),
  /** Why the last attempt was refused, for the next one. */
  feedback: z.string().nullable(),
  last: z
    .object({
      iteration: z.number(),
      verdict: Verdict,
      attempt: z.number(),
      linesAdded: z.number(),
      linesRemoved: z.number(),
    })
    .nullable(),
  /** Its tick was backed by real changes and passing checks. */
  verified: z.boolean(),
  usage: Usage,
})
export type TaskRecord = z.infer<typeof TaskRecord>

export const Board = z.object({
  /** The last plan that could be read: it stays while the file is broken or half written. */
  plan: Plan.nullable(),
  problem: PlanProblem.nullable(),
  /** Every plan found. With several and `chosen` false, the app asks. */
  candidates: z.array(PlanLocation),
  chosen: z.boolean(),
  warnings: z.array(PlanWarning),
  /** By task id, for tasks that have one. */
  records: z.record(z.string(), TaskRecord),
  next: z.string().nullable(),
})
export type Board = z.infer<typeof Board>
