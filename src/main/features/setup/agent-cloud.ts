import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import picomatch from 'picomatch'
import type { PreflightFinding } from '@shared/contract/setup'
import type { RepoSettings } from '@shared/model/settings'
import { readAgentFile } from '@main/adapters/agents/agent-files'
import { fields, parseFields, text } from '@main/adapters/agents/output/fields'
import type { Environment } from '@main/adapters/process/command'
import { error, ok, warning } from './findings'

/** A cloud that serves Claude in Anthropic's place, and needs no Claude login. */
interface Cloud {
  name: string
  switch: string
  /** Those that it cannot do without in a sandbox, given what the user has set. */
  required(env: Environment): string[]
  /** Those that are passed on if they are set. */
  optional: RegExp
  hosts(env: Environment): string[]
  /** How to get credentials into variables, since the sandbox hides the files that hold them. */
  credentialAdvice: string
}

const CLOUDS: Cloud[] = [
  {
    name: 'Amazon Bedrock',
    switch: 'CLAUDE_CODE_USE_BEDROCK',
    required: (env) => [
      'AWS_REGION',
      ...(env.AWS_BEARER_TOKEN_BEDROCK ? ['AWS_BEARER_TOKEN_BEDROCK'] : ['AWS_ACCESS_KEY_ID', 'AWS_SECRET_ACCESS_KEY']),
    ],
    optional: /^(AWS_SESSION_TOKEN|ANTHROPIC_BEDROCK_\w+)$/,
    hosts: ({ AWS_REGION = 'us-east-1' }) =>
      ['bedrock-runtime', 'bedrock'].map((name) => `${name}.${AWS_REGION}.amazonaws.com`),
    credentialAdvice:
      'The sandbox cannot read ~/.aws: use a Bedrock API key in AWS_BEARER_TOKEN_BEDROCK, or "aws configure export-credentials --format env".',
  },
  {
    name: 'Google Vertex AI',
    switch: 'CLAUDE_CODE_USE_VERTEX',
    required: () => ['CLOUD_ML_REGION', 'ANTHROPIC_VERTEX_PROJECT_ID', 'GOOGLE_APPLICATION_CREDENTIALS'],
    optional: /^(VERTEX_REGION_\w+|ANTHROPIC_VERTEX_\w+)$/,
    hosts: ({ CLOUD_ML_REGION: region = 'global' }) => [
      region === 'global'
        ? 'aiplatform.googleapis.com'
        : region.includes('-')
          ? `${region}-aiplatform.googleapis.com`
          : `aiplatform.${region}.rep.googleapis.com`,
      'oauth2.googleapis.com',
    ],
    credentialAdvice: "The sandbox cannot read gcloud's login: name a key file in GOOGLE_APPLICATION_CREDENTIALS.",
  },
]
const MODEL_VARIABLES = /^ANTHROPIC_(\w+_)?MODEL$/

const cloudIn = (env: Environment): Cloud | undefined =>
  CLOUDS.find((cloud) => /^(1|true|yes|on)$/i.test(env[cloud.switch] ?? ''))

/** The variables in the user's own Claude settings, where its set-up wizard puts them. */
function savedVariables(env: Environment): Environment {
  const saved = parseFields(readAgentFile(join(env.HOME ?? homedir(), '.claude', 'settings.json')))?.env
  return Object.fromEntries(Object.entries(fields(saved)).map(([name, value]) => [name, text(value)]))
}

/** The cloud that the user's own Claude Code is set up for. */
export function usersCloud(env: Environment): string | null {
  return cloudIn({ ...env, ...savedVariables(env) })?.name ?? null
}

/** The cloud that a run with these settings would be billed to. */
export function cloudOfRun(settings: RepoSettings, env: Environment): string | null {
  const passed = Object.fromEntries(Object.entries(env).filter(([name]) => settings.env.includes(name)))
  return cloudIn({ ...passed, ...(settings.sandbox === 'none' && savedVariables(env)) })?.name ?? null
}

/** Takes the place of the login's finding; null where no cloud is set up. It names variables, and never shows one. */
export function cloudFinding(settings: RepoSettings, env: Environment, hasLogin: boolean): PreflightFinding | null {
  const saved = savedVariables(env)
  const known = { ...env, ...saved }
  const cloud = cloudIn(known)
  if (!cloud) return null
  const sandboxed = settings.sandbox !== 'none'

  const extras = Object.keys(known).filter((name) => cloud.optional.test(name) || MODEL_VARIABLES.test(name))
  // With no sandbox, Claude Code reads its own settings and the cloud's files.
  const wanted = [
    ...new Set([cloud.switch, ...cloud.required(known), ...extras, ...(sandboxed ? [] : ['AWS_PROFILE'])]),
  ].filter((name) => sandboxed || (env[name] && !saved[name]))
  const unset = wanted.filter((name) => !env[name])
  const names = wanted.filter((name) => !settings.env.includes(name))
  const isAllowed = (host: string): boolean => picomatch.isMatch(host, settings.allowHosts)
  const hosts = sandboxed ? cloud.hosts(known).filter((host) => !isAllowed(host)) : []
  const keyFile = sandboxed && wanted.includes('GOOGLE_APPLICATION_CREDENTIALS') && known.GOOGLE_APPLICATION_CREDENTIALS
  const files =
    keyFile && !settings.allowRead.some((path) => [keyFile, dirname(keyFile)].includes(path)) ? [keyFile] : []

  const flags = [
    ...names.map((name) => `--env ${name}`),
    ...hosts.map((host) => `--allow-host ${host}`),
    ...files.map((file) => `--allow-read ${file}`),
  ]
  if (flags.length + unset.length === 0) return ok('Login', `Claude Code uses ${cloud.name}, and needs no login.`)
  const fix = [
    unset.length > 0 && `Export ${unset.join(', ')} in your shell.`,
    unset.some((name) => /KEY|CREDENTIALS/.test(name) && !saved[name]) && cloud.credentialAdvice,
    flags.length > 0 && `Add: ${flags.join(' ')}`,
  ]
  const usesLogin = hasLogin && cloudOfRun(settings, env) === null
  const message = `Your Claude Code is set up for ${cloud.name}, but a run ${usesLogin ? 'would use your Claude login instead' : 'lacks what that needs'}.`
  const change = {
    env: [...settings.env, ...names],
    allowHosts: [...settings.allowHosts, ...hosts],
    allowRead: [...settings.allowRead, ...files],
  }
  // Credentials can also come in ways that are not seen here, so only a run without the switch is sure to fail.
  const isCertain = !hasLogin && cloudOfRun(settings, env) === null
  return {
    ...(isCertain ? error : warning)('Login', message, fix.filter(Boolean).join(' ')),
    ...(flags.length > 0 && { remedy: { label: `Pass on what ${cloud.name} needs`, settings: change } }),
  }
}
