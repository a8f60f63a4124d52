import type { AgentId } from './model/agent'
import type { InboxItem } from './model/inbox'
import type { IterationRow, Verdict } from './model/iteration'
import type { PlanFormat } from './model/plan'
import type { Outcome, RunEnding, WaitReason } from './model/run'
import type { NoticeKind, SandboxKind } from './model/settings'
import type { RepoState } from './model/status'

export const VERDICT_LABELS: Record<Verdict, string> = {
  verified: 'Verified',
  unverified: 'Unverified',
  rejected: 'Rejected',
  blocked: 'Blocked',
  failed: 'Failed',
  interrupted: 'Interrupted',
  'no-progress': 'No progress',
}

/** A null verdict is an iteration that still runs. A DECIDE has the verdict `blocked`, and the name that the Inbox gives it. */
export function verdictLabel({ verdict, asks }: Pick<IterationRow, 'verdict' | 'asks'>): string {
  if (verdict === null) return STATE_LABELS.running
  return asks === 'decide' ? INBOX_LABELS.decide : VERDICT_LABELS[verdict]
}

export const OUTCOME_LABELS: Record<Outcome, string> = {
  complete: 'Complete',
  'max-iterations': 'Reached the iteration cap',
  blocked: 'Blocked',
  decide: 'Needs a decision',
  'sandbox-error': 'The sandbox could not start',
  'login-needed': 'Needs a login',
  stalled: 'Stalled',
  budget: 'Reached a budget',
  usage: 'Could not start',
  'plan-error': 'The plan cannot be used',
  busy: 'Another loop has this checkout',
  stopped: 'Stopped',
  internal: 'Nightloop hit an error',
}

/** The outcome `budget` stands for deadlines too. */
export function endingLabel({ outcome, limit }: Pick<RunEnding, 'outcome' | 'limit'>): string {
  return limit === 'deadline' || limit === 'shared-deadline' ? 'Reached its deadline' : OUTCOME_LABELS[outcome]
}

export const WAIT_LABELS: Record<WaitReason, string> = {
  queue: 'Queued',
  limit: 'Waiting for quota',
  reserve: 'Leaving quota unused',
  login: 'Waiting for a login or credit',
  backoff: 'Waiting for the provider',
  cooldown: 'Cooling down',
  rate: 'At the hourly call limit',
  paused: 'Paused',
  sleep: 'Machine asleep',
}

export const STATE_LABELS: Record<RepoState, string> = {
  idle: 'Idle',
  queued: 'Queued',
  running: 'Running',
  waiting: 'Waiting',
  paused: 'Paused',
  'needs-you': 'Needs you',
}

export const AGENT_LABELS: Record<AgentId, string> = {
  claude: 'Claude Code',
  codex: 'Codex',
  copilot: 'Copilot',
  cursor: 'Cursor',
  gemini: 'Gemini',
  opencode: 'OpenCode',
  amp: 'Amp',
  acp: 'ACP agent',
  custom: 'Custom command',
}

export const SANDBOX_LABELS: Record<SandboxKind, string> = {
  builtin: 'Built-in sandbox',
  sbx: 'Docker Sandbox',
  container: 'Container',
  none: 'No sandbox',
}

export const PLAN_FORMAT_LABELS: Record<PlanFormat, string> = {
  agent: '.agent folder',
  prd: 'prd.json',
  features: 'Feature list',
  checklist: 'Markdown checklist',
  'spec-kit': 'spec-kit',
  kiro: 'Kiro',
  openspec: 'OpenSpec',
  'task-master': 'Task Master',
  backlog: 'Backlog.md',
  beads: 'Beads',
  ralphex: 'ralphex',
  ralphy: 'ralphy',
  issues: 'Issues',
  prompt: 'Prompt only',
}

export const INBOX_LABELS: Record<InboxItem['kind'], string> = {
  decide: 'Needs a decision',
  blocked: 'Blocked',
  parked: 'Task parked',
  host: 'Host refused',
  login: 'Login lost',
  account: 'Account refused',
  'held-up': 'Held up by git',
  warning: 'Warning',
}

export const NOTICE_LABELS: Record<NoticeKind, string> = {
  complete: 'A plan is complete',
  blocked: 'An agent is blocked',
  decide: 'An agent asks for a decision',
  parked: 'A task is parked',
  ended: 'A run ends early',
  limit: 'A usage limit is reached',
  login: 'A login is lost, or an account refused',
  host: 'A host is refused',
  warning: 'Something looks unsafe',
}
