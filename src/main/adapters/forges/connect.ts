import { z } from 'zod'
import { SECOND_MS } from '@shared/format'
import type { Environment, Exec } from '../process/command'
import { ForgeError, nullOn } from './errors'
import type { Forge, ForgeKind } from './forge'
import { gitea } from './gitea'
import { github } from './github'
import { ForgeHttp, type Token } from './http'
import { Repository } from './shapes'

const GH_LIMIT_MS = 15 * SECOND_MS
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/
/** GitHub's own hosts, whose API is on a host beside them. */
const GITHUB_CLOUD = /^(?:github\.com|[\w-]+\.ghe\.com)$/
const TOKEN = /^[\w.~+/=-]+$/

export interface ForgeAccess {
  /** The repository's page. The caller answers for it: tokens are sent there. */
  address: string
  /** The user's own. */
  env: Environment
  exec: Exec
  signal?: AbortSignal
}

export type Tokens = Record<ForgeKind, Token | null>

/** The tokens that could be meant for this address. It asks nothing of the network. */
export async function findTokens({ address, env, exec }: ForgeAccess): Promise<Tokens> {
  const { host, hostname } = new URL(address)
  const named = (...names: string[]): Token | null =>
    names.map((source) => ({ source, value: env[source]?.trim() ?? '' })).find(({ value }) => TOKEN.test(value)) ?? null
  const fromGh = async (): Promise<Token | null> => {
    const { code, stdout } = await exec(
      { argv: ['gh', 'auth', 'token', `--hostname=${host}`] },
      { timeoutMs: GH_LIMIT_MS },
    )
    const value = stdout.toString().trim()
    return code === 0 && TOKEN.test(value) ? { source: 'gh', value } : null
  }
  const general = named('GH_TOKEN', 'GITHUB_TOKEN')
  if (GITHUB_CLOUD.test(host)) return { github: general ?? (await fromGh()), gitea: null }
  // GH_TOKEN is github.com's, and is not for just any server that answers as GitHub does.
  const meant = env.GH_HOST === host || LOOPBACK.test(hostname) ? general : null
  return {
    github: named('GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN') ?? meant ?? (await fromGh()),
    gitea: named('GITEA_TOKEN', 'FORGEJO_TOKEN'),
  }
}

export async function connectForge({ address, signal }: ForgeAccess, tokens: Tokens): Promise<Forge> {
  const { protocol, host, hostname, origin, pathname } = new URL(address)
  if (protocol !== 'https:' && !LOOPBACK.test(hostname))
    throw new ForgeError('no-token', `${origin} is plain http, over which no token is sent. Use its https address.`)
  const cloud = GITHUB_CLOUD.test(host)
  if (!tokens.github && !tokens.gitea) throw noToken(host, cloud ? ['github'] : ['github', 'gitea'])

  // A server may live under a path of its host.
  const parts = pathname.split('/').filter(Boolean)
  const site = [origin, ...parts.slice(0, -2)].join('/')
  const kind = cloud ? 'github' : await kindOf(site, signal)
  const token = tokens[kind]
  if (!token) throw noToken(host, [kind])
  const root = cloud ? `https://api.${host}/` : `${site}/api/${kind === 'github' ? 'v3' : 'v1'}/`
  const http = new ForgeHttp(root, token, signal)
  const repository = await http.get(`repos/${parts.slice(-2).join('/')}`, Repository)
  return (kind === 'github' ? github : gitea)(http, repository)
}

/** Asked without a token, so that neither kind is sent the other's. A server that wants one has the path all the same. */
async function kindOf(site: string, signal?: AbortSignal): Promise<ForgeKind> {
  const http = new ForgeHttp(`${site}/`, null, signal)
  const has = (path: string, schema: z.ZodType): Promise<boolean | null> =>
    http.get(path, schema).then(
      () => true,
      (error: unknown) =>
        (error instanceof ForgeError && ['bad-token', 'forbidden'].includes(error.trouble)) ||
        nullOn('not-found', 'refused')(error),
    )
  if (await has('api/v3/meta', z.object({}))) return 'github'
  if (await has('api/v1/version', z.object({ version: z.string() }))) return 'gitea'
  throw new ForgeError(
    'not-found',
    `${site} is not GitHub, Gitea or Forgejo. If the repository’s page is elsewhere, give its address with --forge.`,
  )
}

function noToken(host: string, kinds: ForgeKind[]): ForgeError {
  const variable = GITHUB_CLOUD.test(host) ? 'GH_TOKEN' : 'GH_ENTERPRISE_TOKEN'
  const ways = {
    github: `For GitHub, run "gh auth login" or set ${variable}.`,
    gitea: 'For Gitea or Forgejo, set GITEA_TOKEN.',
  }
  return new ForgeError('no-token', `There is no token for ${host}. ${kinds.map((kind) => ways[kind]).join(' ')}`)
}
