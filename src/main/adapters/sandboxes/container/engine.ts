import { messageOf, NightloopError } from '@shared/errors'
import type { Environment } from '../../process/command'
import { ask, findClient, type Client } from '../guest/client'

export interface ContainerEngine {
  client: Client
  /** For `run`, so that the files that a container makes are the user's. */
  userFlags: string[]
}

/** Docker if it answers, or else Podman. */
export async function requireEngine(hostEnv: Environment): Promise<ContainerEngine> {
  const problems: string[] = []
  for (const name of ['docker', 'podman']) {
    const client = await findClient(name, [], hostEnv)
    if (!client) continue
    try {
      const info = await ask(client, ['info', '--format', '{{json .}}'], { fix: `Start ${name}, then try again.` })
      return { client, userFlags: userFlags(info, process.getuid?.(), process.getgid?.()) }
    } catch (error) {
      problems.push(messageOf(error))
    }
  }
  throw new NightloopError(
    'sandbox-error',
    problems.join('\n') || 'Neither Docker nor Podman is installed. Install one.',
  )
}

/** `info` decides, since a program named docker may be Podman. */
export function userFlags(info: string, uid: number | undefined, gid: number | undefined): string[] {
  if (uid === undefined) return []
  // Rootless Docker maps the container's root to the user, and cannot keep the user's own id.
  if (info.includes('name=rootless')) return ['--user', '0:0']
  return [...(/"rootless":\s*true/.test(info) ? ['--userns=keep-id'] : []), '--user', `${uid}:${gid}`]
}
