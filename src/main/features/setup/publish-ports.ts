import { NightloopError } from '@shared/errors'
import { parsePorts } from '@main/adapters/sandboxes/ports'
import { type Target, withSession } from './target'

const DEFAULT_DEV_PORT = '3000'

/** A session publishes its ports as it opens, and only a Docker Sandbox keeps them once the session has closed. */
export async function publishPorts(target: Target): Promise<string[]> {
  const { sandbox, ports: given } = target.settings
  if (sandbox === 'none') throw new NightloopError('usage', 'With no sandbox, a dev server is on the host already.')
  if (sandbox !== 'sbx') {
    throw new NightloopError(
      'usage',
      `The ${sandbox} sandbox publishes ports only while a run or a shell is open. Name them with: nightloop config ports 3000`,
    )
  }
  const ports = given.length > 0 ? given : [DEFAULT_DEV_PORT]
  const warnings: string[] = []
  const listeners = { onHostRefused: () => {}, onWarning: (message: string) => void warnings.push(message) }
  await withSession({ ...target, settings: { ...target.settings, ports } }, listeners, () => Promise.resolve())
  if (warnings.length > 0) throw new NightloopError('sandbox-error', warnings.join('\n'))
  return parsePorts(ports).map(({ host }) => `http://127.0.0.1:${host}`)
}
