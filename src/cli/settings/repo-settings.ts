import { AgentId } from '@shared/model/agent'
import { DEFAULT_REPO_SETTINGS, Mode, RepoSettings, SandboxKind } from '@shared/model/settings'
import { settingsOf, type SettingsTable } from './setting'
import {
  agentChoice,
  argument,
  choice,
  clockTime,
  decimal,
  dollars,
  duration,
  schedule,
  text,
  toggle,
  tokens,
  whole,
} from './value-kinds'

// prettier-ignore
const TABLE: SettingsTable<RepoSettings> = {
  agent: { name: 'agent', short: 'a', one: choice(AgentId.options), help: `The agent: ${AgentId.options.join(', ')}` },
  model: { name: 'model', one: text('M'), help: "The model, in place of the agent's own choice" },
  agentArgs: { name: 'agent-args', each: argument, savedOnly: true, help: "Arguments for the agent's CLI; for acp and custom, the whole command" },
  fallbacks: { name: 'fallback', each: agentChoice, help: 'The next agent at a usage limit or outage' },
  stopHookRounds: { name: 'stop-hook-rounds', one: whole, help: 'How often the agent is sent back while checks fail' },
  keepContext: { name: 'keep-context', one: toggle, help: "Continue the agent's conversation from one iteration to the next" },
  secondOpinion: { name: 'second-opinion', one: agentChoice, help: 'An agent that reviews the work, read-only' },
  shareAgentConfig: { name: 'share-agent-config', one: toggle, help: 'Bring your skills and MCP settings into the sandbox' },

  sandbox: { name: 'sandbox', one: choice(SandboxKind.options), help: 'What confines the agent' },
  allowHosts: { name: 'allow-host', each: text('HOST'), help: 'A host that the sandbox may reach' },
  allowRead: { name: 'allow-read', each: text('PATH'), help: 'A folder or file that the sandbox may read' },
  env: { name: 'env', each: text('NAME'), help: 'A variable that is passed to the agent' },
  ports: { name: 'ports', each: text('[HOST:]PORT'), savedOnly: true, help: 'The dev ports to publish' },
  allowLocalBinding: { name: 'allow-local-binding', one: toggle, help: 'On macOS, let tests reach servers that they start; this opens every local port' },
  image: { name: 'image', one: text('IMAGE'), help: "The container's image, or the sbx template" },
  cpus: { name: 'cpus', one: decimal, help: "The processors of the container or VM" },
  memoryMb: { name: 'memory', one: { ...whole, placeholder: 'MB' }, help: "The memory of the container or VM, in megabytes" },

  checks: { name: 'check', each: text('CMD'), help: 'A check, in place of the detected ones' },
  checkTimeoutMs: { name: 'check-timeout', one: duration, help: 'The longest that a check may take' },
  protect: { name: 'protect', each: text('GLOB'), help: 'Paths that the agent must not change' },
  allowTestChanges: { name: 'allow-test-changes', one: toggle, help: 'Let the agent delete or skip existing tests' },
  proveTests: { name: 'prove-tests', one: toggle, help: 'Run new tests on the old code, to see that they can fail' },
  testReports: { name: 'test-report', each: text('GLOB'), help: 'JUnit XML that a check writes' },
  heldOut: { name: 'held-out', one: text('DIR'), help: 'Tests that no agent can read, laid out as the project is' },

  plan: { name: 'plan', one: text('FILE'), help: 'The plan, in place of the detected one' },
  issues: { name: 'issues', one: text('LABEL'), help: 'The tasks are the open issues with this label' },
  pullRequests: { name: 'pull-requests', one: toggle, help: 'Push each finished issue and open a draft pull request' },
  forge: { name: 'forge', one: text('URL'), help: "The repository's page, where origin does not give it" },
  prompt: { name: 'prompt', one: text('FILE'), help: "The prompt, in place of the plan's own" },
  mode: { name: 'mode', one: choice(Mode.options), help: 'The kind of work' },
  bySection: { name: 'by-section', one: toggle, help: 'Do a whole section of the plan in each iteration' },
  completionPromise: { name: 'completion-promise', one: text('TEXT'), help: 'Your own phrase for COMPLETE' },
  onBlock: { name: 'on-block', one: choice(RepoSettings.shape.onBlock.options), help: 'Whether a question ends the run or only parks its task' },
  parallel: { name: 'parallel', one: whole, help: 'How many tasks run at once, each in a lane' },
  serialChecks: { name: 'serial-checks', one: toggle, help: 'Checks in lanes take turns' },
  worktree: { name: 'worktree', one: toggle, help: 'Work in a separate git worktree' },
  setupCommand: { name: 'setup-command', one: text('CMD'), help: 'Prepares a worktree; if unset, proposed from the lockfiles' },
  copy: { name: 'copy', each: text('GLOB'), help: 'Ignored files that a worktree gets' },

  maxIterations: { name: 'max-iterations', short: 'n', one: whole, help: 'The cap on iterations; if unset, 10 for run' },
  maxAttempts: { name: 'max-attempts', one: whole, help: 'Attempts at a task before it is parked' },
  timeoutMs: { name: 'timeout', one: duration, help: 'The longest that an agent may work in one iteration' },
  idleTimeoutMs: { name: 'idle-timeout', one: duration, help: 'The longest that an agent may be silent' },
  resultGraceMs: { name: 'result-grace', one: duration, help: 'How long an agent may linger after its final result' },
  stopGraceMs: { name: 'stop-grace', one: duration, help: 'The time between TERM and KILL' },
  maxCostUsd: { name: 'max-cost', one: dollars, help: "A run's budget in dollars" },
  maxTokens: { name: 'max-tokens', one: tokens, help: "A run's budget in tokens" },
  maxCallsPerHour: { name: 'max-calls-per-hour', one: whole, help: 'Agents started in any one hour' },
  maxSubagents: { name: 'max-subagents', one: whole, help: 'Subagents in one iteration, at all depths together' },
  until: { name: 'until', one: clockTime, help: 'The time of day after which nothing starts' },
  breakerNoProgress: { name: 'breaker-no-progress', one: whole, help: 'Iterations in a row without progress that stall the run' },
  breakerSameError: { name: 'breaker-same-error', one: whole, help: 'Iterations in a row with one error that stall the run' },
  cooldownMs: { name: 'cooldown', one: duration, help: 'The wait before the app tries a stalled run once more' },
  limitWaitMs: { name: 'limit-wait', one: duration, help: 'The wait at a usage limit whose end is unknown' },
  backoffMs: { name: 'backoff', one: duration, help: 'The first wait after an overload; later ones grow' },

  priority: { name: 'priority', one: whole, help: 'Higher goes first in the queue, from -100 to 100' },
  schedule: { name: 'schedule', one: schedule, savedOnly: true, help: 'When it runs by itself, such as "mon-fri 22:00-06:30"' },
}

export const REPO_SETTINGS = settingsOf(TABLE, RepoSettings, DEFAULT_REPO_SETTINGS)
