import type { InboxItem, Notice } from '@shared/model/inbox'
import type { RepoStatus } from '@shared/model/status'

const REMOTE_ID = /^ssh:([^:]+):([^]*)$/
/** Fields that hold an id which only the engine that made it knows. */
const ID_FIELDS = ['repoId', 'inboxId', 'consoleId']

/** Another machine's id, made unique among all machines. */
export function remoteId(host: string, id: string): string {
  return `ssh:${encodeURIComponent(host)}:${id}`
}

/** The machine that a request is for, and its input in that machine's own ids; null for one with no remote id. */
export function addressee<T>(input: T): { host: string; input: T } | null {
  let host: string | undefined
  const stripped = mapIds(input, [...ID_FIELDS, 'id'], (id) => {
    const [, encodedHost, ownId = id] = REMOTE_ID.exec(id) ?? []
    host ??= encodedHost && decodeURIComponent(encodedHost)
    return ownId
  })
  return host === undefined ? null : { host, input: stripped }
}

export function withRemoteIds<T>(host: string, value: T): T {
  return mapIds(value, ID_FIELDS, (id) => remoteId(host, id))
}

export function remoteRepo(host: string, repo: RepoStatus): RepoStatus {
  const parentId = repo.parentId && remoteId(host, repo.parentId)
  return { ...repo, id: remoteId(host, repo.id), parentId, machine: host }
}

/** A lost login is given one of the machine's repositories, so that logging in happens there and not here. */
export function remoteItem(host: string, item: InboxItem, repos: RepoStatus[]): InboxItem {
  const repoId = item.repoId ?? (repos.find(({ agent }) => agent === item.agent) ?? repos[0])?.id ?? null
  return { ...withRemoteIds(host, { ...item, repoId }), id: remoteId(host, item.id) }
}

export function remoteNotice(host: string, notice: Notice): Notice {
  const route = notice.route.replace(/^\/repo\//, `$&${encodeURIComponent(remoteId(host, ''))}`)
  return { ...withRemoteIds(host, notice), id: remoteId(host, notice.id), title: `${notice.title} (on ${host})`, route }
}

function mapIds<T>(value: T, fields: string[], map: (id: string) => string): T {
  if (Array.isArray(value)) return value.map((item: unknown) => mapIds(item, fields, map)) as T
  if (typeof value !== 'object' || value === null) return value
  const entries = Object.entries(value).map(([field, item]: [string, unknown]) => [
    field,
    typeof item === 'string' && fields.includes(field) ? map(item) : mapIds(item, fields, map),
  ])
  return Object.fromEntries(entries) as T
}
