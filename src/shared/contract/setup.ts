import { z } from 'zod'
import { AgentId } from '../model/agent'
import { RepoSettings, SandboxKind } from '../model/settings'
import { FilePath, Nothing, OfRepo, Variables } from './define'

export const AgentStatus = z.object({
  id: AgentId,
  label: z.string(),
  /** Null when it is not installed. */
  path: z.string().nullable(),
  version: z.string().nullable(),
  /** Whether a login is stored for use inside the sandbox; null where the CLI cannot tell. */
  loggedIn: z.boolean().nullable(),
  reportsCost: z.boolean(),
  installCommand: z.string().nullable(),
  /** Names of API keys that the login shell holds for it. They are passed only when the user names them. */
  apiKeys: z.array(z.string()),
  /** For `acp`: the agents on PATH that are known to speak it, each with the command that starts it so. */
  commands: z.array(z.object({ label: z.string(), command: z.array(z.string()) })).optional(),
})
export type AgentStatus = z.infer<typeof AgentStatus>

export const SandboxStatus = z.object({
  kind: SandboxKind,
  /** What is missing and the command that fixes it; null when it is ready. */
  problem: z.string().nullable(),
  /** What it confines and what it cannot, in a sentence. */
  confines: z.string(),
})
export type SandboxStatus = z.infer<typeof SandboxStatus>

export const PreflightFinding = z.object({
  topic: z.string(),
  level: z.enum(['ok', 'warning', 'error']),
  message: z.string(),
  fix: z.string().nullable(),
  /** For a login: whose. */
  agent: AgentId.optional(),
  /** Where the fix is a setting: the words of its button, and what to pass to `settings.set`. */
  remedy: z.object({ label: z.string(), settings: RepoSettings.partial() }).optional(),
})
export type PreflightFinding = z.infer<typeof PreflightFinding>

/** A registered repository, or any folder by `path`, which registers nothing. `env` is the calling command's. */
export const SetupTarget = OfRepo.extend({
  path: FilePath,
  overrides: RepoSettings.partial(),
  env: Variables,
}).partial()
export type SetupTarget = z.infer<typeof SetupTarget>

export const setupCalls = {
  /** Publishes the dev ports of a sandbox that outlives its runs, and returns their addresses. */
  'setup.publishPorts': { input: SetupTarget, output: z.array(z.string()) },
  'setup.tools': {
    input: Nothing,
    output: z.object({ agents: z.array(AgentStatus), sandboxes: z.array(SandboxStatus) }),
  },
}

export const setupTopics = {
  /** Streams all findings so far, ending with `doing: null`. Unsubscribing cancels. `quick` leaves out the baseline checks. */
  preflight: {
    input: SetupTarget.extend({ quick: z.boolean() }),
    event: z.object({ findings: z.array(PreflightFinding), doing: z.string().nullable() }),
  },
}
