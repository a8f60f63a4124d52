import type { PreflightFinding } from '@shared/contract/setup'
import type { RepoSettings } from '@shared/model/settings'
import type { Agent } from '@main/adapters/agents/agent'
import { fields, parseFields } from '@main/adapters/agents/output/fields'
import { imageProblem } from '@main/adapters/agents/registry'
import type { Environment } from '@main/adapters/process/command'
import { cloudFinding, cloudOfRun } from './agent-cloud'
import { error, explained, ok, warning } from './findings'

/** One of the agents that a run may use, as it was found. */
export interface AgentInUse {
  agent: Agent
  /** The agent of choice, as opposed to a fallback or the second opinion. */
  isFirst: boolean
  /** The CLI, or a custom agent's program. */
  program: string
  /** Where the program comes from; null when it was not found. */
  source: 'host' | 'image' | null
  version: string | null
  loggedIn: boolean | null
}

const passed = (names: string[], settings: RepoSettings, env: Environment): string[] =>
  names.filter((name) => settings.env.includes(name) && env[name])

export function installFinding({ agent, program, source, version }: AgentInUse): PreflightFinding {
  const name = agent.binary ? agent.label : program
  if (source === 'host') return ok('Agent', `${name}${version ? ` ${version}` : ''} is installed.`)
  const problem = source === 'image' && imageProblem(agent)
  if (problem) return explained('Agent', 'error', problem, '')
  if (source === 'image') return ok('Agent', `${name} is taken from the sandbox's image.`)
  if (!program)
    return error(
      'Agent',
      `The ${agent.id === 'acp' ? 'ACP' : 'custom'} agent has no command.`,
      "Give it as the agent's arguments.",
    )
  const fix = agent.installCommand ? `Run: ${agent.installCommand}` : 'Correct the command, or give its full path.'
  return error('Agent', `${program} was not found on your PATH.`, fix)
}

export function loginFinding(use: AgentInUse, settings: RepoSettings, env: Environment): PreflightFinding {
  const { agent, isFirst, loggedIn } = use
  const [variable] = passed([...agent.apiKeyVariables, ...agent.tokenVariables], settings, env)
  const cloud =
    agent.id === 'claude' && cloudFinding(settings, env, Boolean(variable) || loggedIn !== false || !isFirst)
  if (cloud) return cloud
  if (variable) return ok('Login', `${agent.label} gets ${variable}.`)
  const advice = agent.loginAdvice ? `\n${agent.loginAdvice}` : ''
  if (loggedIn) return ok('Login', `${agent.label} has a stored login.${advice}`)
  const fix = `Log in once, from the app or with: nightloop run --login --agent ${agent.id}${advice}`
  if (loggedIn === null) return warning('Login', `Only a run can tell whether ${agent.label} is logged in.`, fix)
  const where = settings.sandbox === 'none' ? '' : ' inside the sandbox, which cannot see your own login'
  // Other variables, or the user's own configuration, may name a provider that needs no login.
  const isCertain = isFirst && settings.env.length === 0 && !settings.shareAgentConfig && agent.id !== 'opencode'
  return (isCertain ? error : warning)('Login', `${agent.label} is not logged in${where}.`, fix)
}

/** Names keys, and never shows one. */
export function billingFinding({ agent }: AgentInUse, settings: RepoSettings, env: Environment): PreflightFinding {
  const cloud = agent.id === 'claude' && cloudOfRun(settings, env)
  if (cloud)
    return warning('Billing', `Every token is billed to your ${cloud} account.`, 'Set a cap in dollars or tokens.')
  const keys = passed(agent.apiKeyVariables, settings, env).join(' and ')
  if (keys) {
    return warning(
      'Billing',
      `${agent.label} gets ${keys}, so every token may be billed to that key and not to a subscription.`,
      'To use your login, take it off the passed variables. To use the key, set a cap in dollars or tokens.',
    )
  }
  const held = agent.apiKeyVariables.filter((name) => env[name]).join(' and ')
  if (!held) return ok('Billing', `${agent.label} gets no API key: the account of its login pays.`)
  return warning(
    'Billing',
    `Your shell holds ${held}, which is metered. ${agent.label} does not get it: the account of its login pays.`,
    'Nothing, if that is what you want. To bill the key, add its name to the passed variables.',
  )
}

/** Claude Code obeys the repository's own settings, which can bring a key of their own or forbid unattended work. */
export function claudeSettingsFindings(read: (file: string) => string | null, keyNames: string[]): PreflightFinding[] {
  return ['.claude/settings.json', '.claude/settings.local.json'].flatMap((file) => {
    const { env, apiKeyHelper, permissions } = parseFields(read(file)?.trim() ?? '') ?? {}
    const key = apiKeyHelper ? 'apiKeyHelper' : keyNames.find((name) => fields(env)[name])
    const findings: PreflightFinding[] = []
    if (key) {
      const message = `${file} sets ${key}, so every token may be billed to that key and not to a subscription.`
      findings.push(warning('Billing', message, `To use your login, remove ${key} from that file.`))
    }
    if (fields(permissions).disableBypassPermissionsMode === 'disable') {
      const message = `${file} forbids Claude Code to work without asking, and nobody is there to answer.`
      findings.push(error('Agent', message, 'Remove disableBypassPermissionsMode from that file.'))
    }
    return findings
  })
}

/** Settings that the agent cannot honour. */
export function featureFindings({ agent, isFirst }: AgentInUse, settings: RepoSettings): PreflightFinding[] {
  const findings: PreflightFinding[] = []
  const lacks = (what: string, fix: string, level = warning): void =>
    void findings.push(level('Agent', `${agent.label} ${what}.`, fix))
  if (settings.maxCostUsd !== null && !agent.reportsCost) {
    lacks('reports no cost, so a cap in dollars cannot hold', 'Cap tokens or iterations instead.', error)
  }
  if (settings.maxTokens !== null && !agent.reportsTokens) {
    lacks('reports no tokens, so a cap in tokens cannot hold', 'Cap iterations, or set a deadline.', error)
  }
  if (!isFirst) return findings
  const geminiLacksHome = agent.id === 'gemini' && (settings.sandbox === 'none' || settings.sandbox === 'sbx')
  if (settings.stopHookRounds > 0 && (!agent.hasStopHook || geminiLacksHome)) {
    lacks('has no stop hook here; checks run only after its turn', 'Turn the stop hook off, or choose another agent.')
  }
  if (settings.keepContext && !agent.canResume) {
    lacks('cannot resume a conversation, so each iteration starts afresh', 'Turn "Keep context" off.')
  }
  return findings
}

export function unsetVariableFindings(settings: RepoSettings, env: Environment): PreflightFinding[] {
  return settings.env
    .filter((name) => env[name] === undefined)
    .map((name) =>
      warning(
        'Variables',
        `${name} is to be passed, but is not set.`,
        "Export it in your shell's profile, then restart Nightloop.",
      ),
    )
}
