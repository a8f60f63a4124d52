import { z } from 'zod'
import { HOUR_MS, MINUTE_MS, SECOND_MS } from '../format'
import { AgentChoice, AgentId } from './agent'

const line = z.string().min(1).max(4096)
const lines = z.array(line).max(500)
const count = z.number().int().min(1).max(1_000_000)
/** Bounded by the longest delay that a timer can hold. */
const durationMs = z
  .number()
  .int()
  .min(1)
  .max(2 ** 31 - 1)
const dollars = z.number().positive()
const tokens = z.number().int().positive()

export const MAX_LANES = 32

export const ClockTime = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'use HH:MM, such as 06:30')

export const SandboxKind = z.enum(['builtin', 'sbx', 'container', 'none'])
export type SandboxKind = z.infer<typeof SandboxKind>

export const Mode = z.enum(['implement', 'refactor', 'review', 'test'])
export type Mode = z.infer<typeof Mode>

/** A window in local time that opens on the given days (0 is Sunday) and may run past midnight. */
export const Schedule = z.object({
  days: z.array(z.number().int().min(0).max(6)).min(1).max(7),
  from: ClockTime,
  to: ClockTime,
})
export type Schedule = z.infer<typeof Schedule>

export const RepoSettings = z.strictObject({
  agent: AgentId,
  model: AgentChoice.shape.model,
  /** Extra arguments for the CLI; for `custom`, the whole command. */
  agentArgs: z.array(z.string().max(100_000)).max(500),
  fallbacks: z.array(AgentChoice).max(10),
  /** How often the agent is sent back while checks fail; 0 turns the stop hook off. */
  stopHookRounds: z.number().int().min(0).max(20),
  keepContext: z.boolean(),
  secondOpinion: AgentChoice.nullable(),
  /** Brings the user's own skills and MCP settings into the sandbox, read-only. */
  shareAgentConfig: z.boolean(),

  sandbox: SandboxKind,
  allowHosts: lines,
  /** Files and folders shown read-only: absolute, under ~, or relative to the project. */
  allowRead: lines,
  /** Names of variables passed to the agent. Values are never stored. */
  env: z.array(z.string().regex(/^[A-Za-z_]\w*$/, 'give the name of a variable, without a value')).max(200),
  /** Dev ports to publish, as PORT or HOST:SANDBOX. */
  ports: z.array(z.string().regex(/^(\d{1,5}:)?\d{1,5}$/, 'use PORT or HOST:SANDBOX, such as 3000:3000')).max(20),
  allowLocalBinding: z.boolean(),
  image: line.nullable(),
  cpus: z.number().positive().nullable(),
  memoryMb: count.nullable(),

  /** Null detects them; an empty list runs none. */
  checks: lines.nullable(),
  checkTimeoutMs: durationMs,
  protect: lines,
  allowTestChanges: z.boolean(),
  /** Runs an iteration's new tests on the code from before it. */
  proveTests: z.boolean(),
  /** JUnit XML that the checks write, as paths or globs from the project folder. */
  testReports: lines,
  /** A folder of tests that no agent may read: absolute, under ~, or relative to the project. */
  heldOut: line.nullable(),

  plan: line.nullable(),
  /** The label of the open issues that are the tasks, in place of a plan. */
  issues: z
    .string()
    .max(100)
    .regex(/^[^,\s]([^,\n]*[^,\s])?$/, 'give one label, without a comma')
    .nullable(),
  pullRequests: z.boolean(),
  /** The repository's page, where origin's address does not give it. */
  forge: z
    .string()
    .max(2048)
    .regex(
      /^https?:\/\/\w[\w.-]*(:\d{1,5})?(\/[\w.-]+){2,}\/?$/,
      'give the repository’s page, such as https://HOST/OWNER/NAME',
    )
    .nullable(),
  prompt: line.nullable(),
  mode: Mode,
  /** An iteration takes the open tasks of a whole section. */
  bySection: z.boolean(),
  completionPromise: line.nullable(),
  onBlock: z.enum(['stop', 'continue']),
  worktree: z.boolean(),
  /** How many tasks run at once, each in a lane. */
  parallel: z.number().int().min(1).max(MAX_LANES),
  /** One lane's checks run at a time, for checks that share a port or a database. */
  serialChecks: z.boolean(),
  /** Null takes the one that the lockfiles suggest. */
  setupCommand: line.nullable(),
  /** Ignored files that a worktree gets, as patterns of a .gitignore. */
  copy: lines,

  /** Null means 10 on the command line, and the open tasks plus a quarter in the app. */
  maxIterations: count.nullable(),
  maxAttempts: count,
  timeoutMs: durationMs,
  idleTimeoutMs: durationMs,
  resultGraceMs: durationMs,
  stopGraceMs: durationMs,
  maxCostUsd: dollars.nullable(),
  maxTokens: tokens.nullable(),
  maxCallsPerHour: count.nullable(),
  maxSubagents: z.number().int().min(0).max(10_000),
  until: ClockTime.nullable(),
  breakerNoProgress: count,
  breakerSameError: count,
  cooldownMs: durationMs,
  /** The wait after a usage limit whose reset time is unknown. */
  limitWaitMs: durationMs,
  /** The first wait after an overload; each further one is three times as long. */
  backoffMs: durationMs,

  /** Higher goes first in the queue. */
  priority: z.number().int().min(-100).max(100),
  schedule: Schedule.nullable(),
})
export type RepoSettings = z.infer<typeof RepoSettings>

/** Windows has no built-in sandbox. A page has no `process`, and gets its settings from the engine. */
const ON_WINDOWS = (globalThis as { process?: { platform: string } }).process?.platform === 'win32'

export const DEFAULT_REPO_SETTINGS: RepoSettings = {
  agent: 'claude',
  model: null,
  agentArgs: [],
  fallbacks: [],
  stopHookRounds: 0,
  keepContext: false,
  secondOpinion: null,
  shareAgentConfig: false,
  sandbox: ON_WINDOWS ? 'sbx' : 'builtin',
  allowHosts: [],
  allowRead: [],
  env: [],
  ports: [],
  allowLocalBinding: false,
  image: null,
  cpus: null,
  memoryMb: null,
  checks: null,
  checkTimeoutMs: 10 * MINUTE_MS,
  protect: [],
  allowTestChanges: false,
  proveTests: false,
  testReports: [],
  heldOut: null,
  plan: null,
  issues: null,
  pullRequests: false,
  forge: null,
  prompt: null,
  mode: 'implement',
  bySection: false,
  completionPromise: null,
  onBlock: 'stop',
  worktree: false,
  parallel: 1,
  serialChecks: false,
  setupCommand: null,
  copy: [],
  maxIterations: null,
  maxAttempts: 3,
  timeoutMs: HOUR_MS,
  idleTimeoutMs: 15 * MINUTE_MS,
  resultGraceMs: 10 * SECOND_MS,
  stopGraceMs: 5 * SECOND_MS,
  maxCostUsd: null,
  maxTokens: null,
  maxCallsPerHour: null,
  maxSubagents: 12,
  until: null,
  breakerNoProgress: 3,
  breakerSameError: 5,
  cooldownMs: 30 * MINUTE_MS,
  limitWaitMs: 30 * MINUTE_MS,
  backoffMs: 2 * SECOND_MS,
  priority: 0,
  schedule: null,
}

/** The saved model and arguments were written for the saved agent, so another agent gets neither. A named plan outranks saved issues. */
export function completeOverrides(saved: RepoSettings, overrides: Partial<RepoSettings>): Partial<RepoSettings> {
  const otherAgent = (overrides.agent ?? saved.agent) !== saved.agent
  const otherTasks = !!overrides.plan && saved.issues !== null && overrides.issues === undefined
  return {
    ...(otherAgent && { model: null, agentArgs: [] }),
    ...(otherTasks && { issues: null, pullRequests: false }),
    ...overrides,
  }
}

export function withOverrides(saved: RepoSettings, overrides: Partial<RepoSettings>): RepoSettings {
  return { ...saved, ...completeOverrides(saved, overrides) }
}

export const NoticeKind = z.enum([
  'complete',
  'blocked',
  'decide',
  'parked',
  'ended',
  'limit',
  'login',
  'host',
  'warning',
])
export type NoticeKind = z.infer<typeof NoticeKind>

export const Webhook = z.object({
  kind: z.enum(['json', 'ntfy', 'slack', 'discord']),
  url: z.url({ protocol: /^https?$/ }).max(2048),
})
export type Webhook = z.infer<typeof Webhook>

export const GlobalSettings = z.strictObject({
  concurrency: z.number().int().min(1).max(100),
  /** Budgets shared by every repository, counted over one night. */
  maxCostUsd: dollars.nullable(),
  maxTokens: tokens.nullable(),
  until: ClockTime.nullable(),
  /** The share of a subscription's quota to leave unused. */
  quotaReservePercent: z.number().int().min(0).max(99),
  /** The gap between loops that resume after a usage limit. */
  staggerMs: z.number().int().min(0).max(HOUR_MS),
  schedule: Schedule.nullable(),
  keepAwake: z.boolean(),
  launchAtLogin: z.boolean(),
  theme: z.enum(['system', 'light', 'dark']),
  /** Which events make a desktop notification, and which a webhook call. */
  notify: z.array(NoticeKind),
  notifyWebhooks: z.array(NoticeKind),
  quietHours: z.object({ from: ClockTime, to: ClockTime }).nullable(),
  webhooks: z.array(Webhook).max(20),
  /** Questions can be answered from the ntfy or Telegram message. */
  replies: z.boolean(),
  heartbeatUrl: Webhook.shape.url.nullable(),
  /** The command that opens a file; {file} and {line} are filled in. */
  editor: line.nullable(),
  compressAfterDays: count.nullable(),
  pruneAfterDays: count.nullable(),
  /** Hosts, as given to ssh, whose engines are shown beside this one. */
  machines: lines,
})
export type GlobalSettings = z.infer<typeof GlobalSettings>

const WORTH_WAKING: NoticeKind[] = ['complete', 'blocked', 'decide', 'parked', 'ended', 'login', 'warning']

export const DEFAULT_GLOBAL_SETTINGS: GlobalSettings = {
  concurrency: 3,
  maxCostUsd: null,
  maxTokens: null,
  until: null,
  quotaReservePercent: 0,
  staggerMs: 20 * SECOND_MS,
  schedule: null,
  keepAwake: true,
  launchAtLogin: false,
  theme: 'system',
  notify: WORTH_WAKING,
  notifyWebhooks: WORTH_WAKING,
  quietHours: null,
  webhooks: [],
  replies: false,
  heartbeatUrl: null,
  editor: null,
  compressAfterDays: 7,
  pruneAfterDays: null,
  machines: [],
}
