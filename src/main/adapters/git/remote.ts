import { NightloopError } from '@shared/errors'
import type { Exec } from '../process/command'
import { NO } from './git'
import { hostGit } from './host-git'
import type { RepoLocation } from './types'

/** A folder is refused: pushing to one runs its hooks, and the agent can name a folder of its own making. */
const HOSTED =
  /^(?:(?:https?|ssh):\/\/(?:[^/\s\\?#]+@)?(\w[\w.-]*)(?::\d+)?\/|(?:\w[\w.-]*@)?(\w[\w.-]+):\/?)(\w[\w./-]*?)(?:\.git)?\/?$/

const SSH_TIMEOUT_MS = 10_000
/** Forges take ssh on port 443 under a second name, which has no API. */
const SSH_ONLY_NAME = /^(?:alt)?ssh\.(?=(?:github\.com|gitlab\.com|bitbucket\.org)$)/

export interface Remote {
  name: string
  url: string
  /** The address without any user name or password. */
  shown: string
  /** HOST/OWNER/NAME, as the address spells it. A forge needs `forgeProject`. */
  project: string
  defaultBranch: string | null
}

/** The branch's own remote, or else origin, or else the first. */
export async function findRemote(location: RepoLocation, branch: string): Promise<Remote> {
  const settings = await ownSettings(location)
  const names = [...settings.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? [])
  const preferred = [
    settings.get(`branch.${branch}.pushremote`),
    settings.get('remote.pushdefault'),
    settings.get(`branch.${branch}.remote`),
    'origin',
  ]
  const name = preferred.find((candidate) => candidate && names.includes(candidate)) ?? names[0]
  if (!name) throw noRemote('no remote')
  const url = settings.get(`remote.${name}.pushurl`) ?? settings.get(`remote.${name}.url`) ?? ''
  return describeRemote(location, name, url)
}

export async function findOrigin(location: RepoLocation, use: 'fetch' | 'push'): Promise<Remote> {
  const settings = await ownSettings(location)
  const url = (use === 'push' && settings.get('remote.origin.pushurl')) || settings.get('remote.origin.url')
  if (!url) throw noRemote('no remote named origin')
  return describeRemote(location, 'origin', url)
}

/** Every address of every remote, without user names and passwords. */
export async function remoteAddresses(location: RepoLocation): Promise<string[]> {
  const settings = [...(await ownSettings(location))]
  return settings.flatMap(([key, url]) => (/^remote\..+\.(?:push)?url$/.test(key) ? withoutLogin(url) : []))
}

const withoutLogin = (url: string): string => url.replace(/\/\/[^/]+@/, '//')

const noRemote = (lack: string): NightloopError =>
  new NightloopError('usage', `This repository has ${lack}. Add one with "git remote add origin ADDRESS".`)

async function ownSettings(location: RepoLocation): Promise<Map<string, string>> {
  const entries = await hostGit(location).fields(['config', '--local', '--list', '-z'])
  return new Map(entries.map((entry) => entry.split('\n', 2) as [string, string]))
}

async function describeRemote(location: RepoLocation, name: string, url: string): Promise<Remote> {
  const hosted = HOSTED.exec(url)
  if (!hosted)
    throw new NightloopError(
      'usage',
      `The remote ${name} is not an https or ssh address, so it has no issues or pull requests. Push with git.`,
    )
  const head = await hostGit(location).attempt(['symbolic-ref', '--quiet', `refs/remotes/${name}/HEAD`], [NO])
  return {
    name,
    url,
    shown: withoutLogin(url),
    project: `${hosted[1] ?? hosted[2]}/${hosted[3]}`,
    defaultBranch: head.code === 0 ? head.stdout.toString().trim().slice(`refs/remotes/${name}/`.length) : null,
  }
}

/** HOST/OWNER/NAME as the forge knows it: an ssh address may name an alias from the user's ssh configuration. */
export async function forgeProject({ url, project }: Pick<Remote, 'url' | 'project'>, exec: Exec): Promise<string> {
  const [alias = '', ...path] = project.split('/')
  // Some users send github.com itself through a tunnel, whose address is no forge.
  if (/^https?:/.test(url) || alias === 'github.com') return project
  const { code, stdout } = await exec({ argv: ['ssh', '-G', '--', alias] }, { timeoutMs: SSH_TIMEOUT_MS })
  const host = (code === 0 && /^hostname (\S+)/m.exec(stdout.toString())?.[1]) || alias
  return [host.replace(SSH_ONLY_NAME, ''), ...path].join('/')
}

/** The repository's page. An ssh address says nothing of the port, so the usual one is assumed. */
export async function webAddress(remote: Remote, exec: Exec): Promise<string> {
  if (!/^https?:/.test(remote.url)) return `https://${await forgeProject(remote, exec)}`
  return new URL(remote.shown).origin + remote.project.slice(remote.project.indexOf('/'))
}
