import type { Client, TopicEvent, TopicInput, TopicName } from '@shared/contract'
import { NightloopError } from '@shared/errors'
import type { RepoStatus } from '@shared/model/status'
import { dataFolder } from '@main/api/host/data-folder'
import { reachEngine } from '@main/api/host/start-engine'
import { checkoutOf, existingFolder } from './folders'

/** Starts a background engine if none runs. */
export async function withEngine<T>(use: (client: Client) => Promise<T>): Promise<T> {
  const engine = await reachEngine(dataFolder())
  try {
    return await use(engine.client)
  } finally {
    await engine.close()
  }
}

/** The registered repository at or above `path` in the same checkout; null for one that has not been added. */
export async function findRepo(client: Client, path: string): Promise<RepoStatus | null> {
  const repo = await client.call('repos.find', { path })
  // Its folder may be gone.
  if (repo?.path === path) return repo
  const checkout = checkoutOf(existingFolder(path))
  if (checkout) return repo && checkoutOf(repo.path) === checkout ? repo : null
  throw new NightloopError(
    'usage',
    `${path} is not in a git repository. Name a folder that is, or run "git init" there.`,
  )
}

export async function registeredRepo(client: Client, path: string): Promise<RepoStatus> {
  const repo = await findRepo(client, path)
  if (repo) return repo
  throw new NightloopError('not-found', `${path} has not been added to Nightloop. Add it with "nightloop add".`)
}

/** Follows a topic until `onEvent` returns a value. */
export function follow<N extends TopicName, T>(
  client: Client,
  name: N,
  input: TopicInput<N>,
  onEvent: (event: TopicEvent<N>) => T | undefined,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const unsubscribe = client.subscribe(
      name,
      input,
      (event) => {
        const result = onEvent(event)
        if (result === undefined) return
        unsubscribe()
        resolve(result)
      },
      ({ code, message }) => reject(new NightloopError(code, message)),
    )
  })
}
